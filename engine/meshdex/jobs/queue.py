"""Re-index jobs: kept in the catalog, and run one at a time by a thread of their own."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Self

from pydantic import TypeAdapter

from meshdex.cores import BULK_NICENESS, lower_priority
from meshdex.index import Index, job_log
from meshdex.jobs.failures import expected, log
from meshdex.progress import Progress
from meshdex.reindex.options import check_options
from meshdex.releases.identifying import all_checked
from meshdex.store.jobs import JobLog
from meshdex.store.rows import decoding
from meshdex_client._arguments import Reindex
from meshdex_client.errors import (
    BusyError,
    CancelledError,
    MeshdexError,
    NotFoundError,
    public_kind,
)
from meshdex_client.results import Job, ReindexSummary

_MOST_UNFINISHED = 8
_MOST_FINISHED = 100
# A job that takes the server down with it, say for lack of memory, must not do so for ever.
_MOST_CRASHES = 5


@dataclass(frozen=True)
class _Entry:
    job: Job
    request: Reindex
    cancelling: bool = False
    crashes: int = 0


_STORED = TypeAdapter(_Entry)


def _to_json(entry: _Entry) -> str:
    return _STORED.dump_json(entry).decode()


def _from_json(job_id: int, stored: str) -> _Entry:
    with decoding(f"job {job_id}"):
        entry = _STORED.validate_json(stored)
    return replace(entry, job=replace(entry.job, id=job_id))


class Jobs:
    """Starts on the unfinished jobs at once. Thread-safe, and `get` and `all` never wait."""

    @classmethod
    def on(cls, index: Index, on_finish: Callable[[Job], None]) -> Self:
        def work(asked: Reindex, progress: Progress) -> ReindexSummary:
            return index.reindex(**asked.keywords(), progress=progress)

        return cls(job_log(index), work, on_finish)

    def __init__(
        self,
        stored: JobLog,
        work: Callable[[Reindex, Progress], ReindexSummary],
        on_finish: Callable[[Job], None] = lambda job: None,
    ) -> None:
        """Doing `work` again after an interruption must finish it."""
        self._stored = stored
        self._work = work
        self._on_finish = on_finish
        self._changed = threading.Condition()
        self._stopping = False
        self._entries = {key: _from_json(key, job) for key, job in stored.everything().items()}
        for entry in self._unfinished():
            if entry.job.state == "running":
                self._recover(replace(entry, crashes=entry.crashes + 1))
        self._thread = threading.Thread(target=self._run_all, name="jobs")
        self._thread.start()

    def get(self, job_id: int) -> Job:
        entry = self._entries.get(job_id)
        if entry is None:
            raise NotFoundError(
                f"There is no job {job_id}. The last {_MOST_FINISHED} finished ones are kept."
            )
        return entry.job

    def all(self) -> list[Job]:
        return [entry.job for entry in list(self._entries.values())]

    def start(self, request: Reindex) -> Job:
        """What is wrong whatever the index holds is refused now, not when the job's turn comes."""
        check_options(request)
        all_checked(request.descriptors or ())
        with self._changed:
            if len(self._unfinished()) >= _MOST_UNFINISHED:
                raise BusyError(
                    f"{_MOST_UNFINISHED} jobs are unfinished, which is the limit. "
                    "Wait for one, or cancel one."
                )
            entry = _Entry(Job(0, "queued", datetime.now(UTC)), request)
            finished = [job.id for job in self.all() if job.finished]
            for old in finished[:-_MOST_FINISHED]:
                self._stored.remove(old)
                del self._entries[old]
            job = replace(entry.job, id=self._stored.insert(_to_json(entry)))
            self._entries[job.id] = replace(entry, job=job)
            self._changed.notify()
            return job

    def cancel(self, job_id: int) -> Job:
        with self._changed:
            state = self.get(job_id).state
            if state == "queued":
                self._finish(job_id, state="cancelled")
            elif state == "running":
                self._save(replace(self._entries[job_id], cancelling=True))
            return self.get(job_id)

    def stop(self) -> None:
        """The running job goes back to the queue, for the next server to resume."""
        with self._changed:
            self._stopping = True
            self._changed.notify()
        self._thread.join()

    def _unfinished(self) -> list[_Entry]:
        return [entry for entry in list(self._entries.values()) if not entry.job.finished]

    def _recover(self, entry: _Entry) -> None:
        if entry.cancelling:
            self._finish(entry.job.id, state="cancelled")
        elif entry.crashes >= _MOST_CRASHES:
            reason = f"The server died {entry.crashes} times while it ran this job."
            self._fail(entry.job.id, MeshdexError(reason))
        else:
            self._save(replace(entry, job=replace(entry.job, state="queued", done=0, total=0)))

    def _run_all(self) -> None:
        lower_priority(BULK_NICENESS)
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._stopping or self._unfinished())
                if self._stopping:
                    return
                entry = self._unfinished()[0]
                self._save(replace(entry, job=replace(entry.job, state="running")))
            self._run(entry.job.id, entry.request)

    def _run(self, job_id: int, request: Reindex) -> None:
        def progress(done: int, total: int | None) -> None:
            with self._changed:
                entry = self._entries[job_id]
                if entry.cancelling or self._stopping:
                    raise CancelledError
                job = replace(entry.job, done=done, total=total or 0)
                self._entries[job_id] = replace(entry, job=job)

        try:
            summary = self._work(request, progress)
        except CancelledError:
            with self._changed:
                self._recover(self._entries[job_id])
        except Exception as error:
            self._fail(job_id, expected(error, job=job_id))
        else:
            self._finish(job_id, state="succeeded", summary=summary)

    def _fail(self, job_id: int, error: MeshdexError) -> None:
        self._finish(
            job_id, state="failed", error=str(error), error_kind=public_kind(error).__name__
        )

    def _finish(self, job_id: int, **outcome: Any) -> None:
        with self._changed:
            job = replace(self.get(job_id), finished=datetime.now(UTC), **outcome)
            self._save(_Entry(job, Reindex()))
        self._on_finish(job)

    def _save(self, entry: _Entry) -> None:
        job = entry.job
        try:
            self._stored.update(job.id, _to_json(entry))
        except MeshdexError as error:
            # On a full disk, watchers still hear of it. After a restart the job runs again.
            log("job not saved", logging.ERROR, job=job.id, error=str(error))
        self._entries[job.id] = entry
        log("job", job=job.id, state=job.state, **({"error": job.error} if job.error else {}))
