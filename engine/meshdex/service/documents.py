"""The RPCs that put documents in, find them and take them out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from google.protobuf.message import Message

from meshdex.corpus import check_document
from meshdex.index import Index
from meshdex.service.batches import check_size, checked
from meshdex.service.gate import Call, Routes
from meshdex.service.telemetry import RECORDS
from meshdex_client._proto import service_pb2 as api
from meshdex_client._protocol import BATCH_DOCUMENTS, MESSAGE_BYTES, SEARCH_RESULTS
from meshdex_client._wire import decode, encode, pages
from meshdex_client.errors import CancelledError, LimitError, NotFoundError
from meshdex_client.records import BadRecord, Deletion, Document
from meshdex_client.results import IngestResult

_MOST_HEADINGS = 100


class Documents:
    def __init__(self, index: Index) -> None:
        self._index = index
        self.routes: Routes = {
            "Ingest": ("writes", self._ingest),
            "DeleteDocuments": ("writes", self._delete),
            "GetDocuments": ("queries", self._get),
            "ListDocuments": ("listings", self._list),
            "Search": ("queries", self._search),
            "GetInfo": ("queries", self._info),
        }

    async def _ingest(self, call: Call) -> None:
        # Index.ingest reads ahead, so handing it the whole stream would stall a client that
        # waits for each acknowledgement.
        before = 0
        while (request := await call.read_unless_stopping()) is not None:
            check_size(request.records, BATCH_DOCUMENTS, "records")
            results = await call.run(partial(self._store, call, _records(request), before))
            await call.write(api.IngestResponse(results=results))
            if request.strict and results and results[-1].HasField("error"):
                return
            before += len(results)

    async def _delete(self, call: Call) -> Message:
        ids = (await call.request()).ids
        check_size(ids, BATCH_DOCUMENTS, "ids")
        results = await call.run(lambda: self._store(call, map(Deletion, ids), 0))
        return api.DeleteDocumentsResponse(results=results)

    def _store(
        self, call: Call, records: Iterable[Document | Deletion | BadRecord], before: int
    ) -> list[Any]:
        results: list[Any] = []

        def while_wanted() -> Iterator[Document | Deletion | BadRecord]:
            for record in records:
                if call.over:
                    raise CancelledError("The caller has gone.")
                yield record

        def note(result: IngestResult) -> None:
            RECORDS.labels(result.status).inc()
            if result.error:
                position = f"record {before + len(results) + 1}"
                result = replace(result, error=replace(result.error, position=position))
            results.append(encode(result))

        self._index.ingest(while_wanted(), on_result=note)
        return results

    async def _get(self, call: Call) -> Message:
        ids = (await call.request()).ids
        check_size(ids, BATCH_DOCUMENTS, "ids")

        def fetch() -> Message:
            response, size = api.GetDocumentsResponse(), 0
            for document_id in ids:
                try:
                    response.documents.append(encode(self._index.get(document_id)))
                    size += response.documents[-1].ByteSize()
                except NotFoundError:
                    response.absent_ids.append(document_id)
                if size > MESSAGE_BYTES:
                    raise LimitError("Those documents are too large for one answer. Ask for fewer.")
            return response

        return await call.run(fetch)

    async def _list(self, call: Call) -> None:
        await call.request()
        listed = pages(map(encode, self._index.documents()))
        await call.write_all(api.ListDocumentsResponse(documents=page) for page in listed)

    async def _search(self, call: Call) -> Message:
        asked = decode(await call.request())
        if asked.limit is None:
            # One more than may be sent shows that there are too many.
            asked = replace(asked, limit=SEARCH_RESULTS + 1, exact=True)
        elif asked.limit > SEARCH_RESULTS:
            raise LimitError(f"A search gives at most {SEARCH_RESULTS:,} documents.")
        check_size(asked.headings, _MOST_HEADINGS, "headings")

        def search() -> Message:
            matches = self._index.search(**asked.keywords())
            if len(matches) > SEARCH_RESULTS:
                raise LimitError(
                    f"More than {SEARCH_RESULTS:,} documents pass. Raise the threshold, give a "
                    "limit, or re-index with sentmax and list the assignments."
                )
            return api.SearchResponse(matches=map(encode, matches))

        return await call.run(search)

    async def _info(self, call: Call) -> Message:
        await call.request()
        return api.GetInfoResponse(info=encode(await call.run(self._index.info)))


def _records(request: Any) -> Iterator[Document | Deletion | BadRecord]:
    for record in request.records:
        if record.HasField("deletion_id"):
            yield Deletion(record.deletion_id)
            continue
        yield decode(record.document)
        if request.strict and isinstance(checked(record.document, check_document, ""), BadRecord):
            return
