"""The RPCs on re-index jobs."""

import asyncio
from dataclasses import replace
from functools import partial

from google.protobuf.message import Message

from meshdex.jobs.queue import Jobs
from meshdex.service.batches import check_size
from meshdex.service.gate import Call, Routes
from meshdex_client._proto import service_pb2 as api
from meshdex_client._protocol import BATCH_DESCRIPTORS
from meshdex_client._wire import decode, encode

_SECONDS_BETWEEN_LOOKS = 0.1


class Reindexing:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        # Not among the writes: a busy ingest must not keep a job from being cancelled.
        self.routes: Routes = {
            "StartReindex": ("queries", self._start),
            "GetJob": ("queries", self._get),
            "WatchJob": ("listings", self._watch),
            "CancelJob": ("queries", self._cancel),
            "ListJobs": ("queries", self._list),
        }

    async def _start(self, call: Call) -> Message:
        request = await call.request()
        check_size(request.descriptors, BATCH_DESCRIPTORS, "descriptors")
        job = await call.run(lambda: self._jobs.start(decode(request)))
        return api.StartReindexResponse(job=encode(job))

    async def _get(self, call: Call) -> Message:
        job = self._jobs.get((await call.request()).id)
        return api.GetJobResponse(job=await call.run(lambda: encode(job)))

    async def _watch(self, call: Call) -> None:
        job_id, sent = (await call.request()).id, None
        while True:
            job = self._jobs.get(job_id)
            if job != sent:
                await call.write(api.WatchJobResponse(job=await call.run(partial(encode, job))))
            if job.finished:
                return
            sent = job
            call.check_not_stopping()
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)

    async def _cancel(self, call: Call) -> Message:
        job_id = (await call.request()).id
        return api.CancelJobResponse(job=await call.run(lambda: encode(self._jobs.cancel(job_id))))

    async def _list(self, call: Call) -> Message:
        await call.request()
        return api.ListJobsResponse(
            jobs=(encode(replace(j, summary=None)) for j in self._jobs.all())
        )
