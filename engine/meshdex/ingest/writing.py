"""Add, replace and delete documents, a durable batch at a time."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from sqlite3 import Connection

from meshdex.block import Entry, content
from meshdex.corpus import check_document, stored_id
from meshdex.store import documents
from meshdex.workspace import Workspace
from meshdex_client.errors import InputError
from meshdex_client.records import BadRecord, Deletion, Document
from meshdex_client.results import IngestResult, IngestSummary

Record = Document | Deletion | BadRecord

# Large enough that most sentences find others of their length to be encoded with.
_BATCH_RECORDS = 128
_BATCH_CHARACTERS = 1_000_000
_MOST_ERRORS_KEPT = 100


def ingest(
    workspace: Workspace, records: Iterable[Record], *, strict: bool
) -> Iterator[IngestResult]:
    """A result per record, in order, each once it is durable."""
    previous: _Batch | None = None
    batches = _batches(records, strict)
    while True:
        try:
            batch = next(batches, None)
        except Exception:
            # The records before a failure are good, and are kept.
            yield from previous.commit() if previous else ()
            raise
        # Starting the next batch first keeps the encoder busy while this thread writes.
        started = _Batch(workspace, batch) if batch else None
        yield from previous.commit() if previous else ()
        if started is None:
            return
        previous = started


def summarize(
    results: Iterable[IngestResult], on_result: Callable[[IngestResult], None] | None
) -> IngestSummary:
    counts: Counter[str] = Counter()
    errors: list[BadRecord] = []
    for result in results:
        counts[result.status] += 1
        if result.error and len(errors) < _MOST_ERRORS_KEPT:
            errors.append(result.error)
        if on_result:
            on_result(result)
    return IngestSummary(**counts, errors=tuple(errors))


_Checked = Document | Deletion | IngestResult


def _batches(records: Iterable[Record], strict: bool) -> Iterator[list[_Checked]]:
    batch: list[_Checked] = []
    characters = 0
    try:
        for number, record in enumerate(records, 1):
            checked = _check(record, number)
            if strict and isinstance(checked, IngestResult):
                raise InputError(str(checked.error))
            batch.append(checked)
            characters += len(checked.text) if isinstance(checked, Document) else 0
            if len(batch) == _BATCH_RECORDS or characters > _BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def _check(record: Record, number: int) -> _Checked:
    if isinstance(record, BadRecord):
        return IngestResult("", "failed", record)
    try:
        if isinstance(record, Deletion):
            return Deletion(stored_id(record.id))
        return check_document(record)
    except InputError as error:
        bad = BadRecord("", f"record {number}", str(error))
        return IngestResult(str(getattr(record, "id", "")), "failed", bad)


class _Batch:
    """Encoded in the background from the moment it is made."""

    def __init__(self, workspace: Workspace, records: list[_Checked]) -> None:
        self._workspace = workspace
        self._records = records
        self._collect = workspace.start_encoding([r for r in records if isinstance(r, Document)])

    def commit(self) -> list[IngestResult]:
        entries = iter(self._collect())
        with self._workspace.catalog.write() as db:
            results = [
                _store(db, next(entries))
                if isinstance(record, Document)
                else _delete(db, record.id)
                if isinstance(record, Deletion)
                else record
                for record in self._records
            ]
        if self._workspace.identity.fingerprint:
            self._workspace.mirror.sync()
        return results


def _store(db: Connection, entry: Entry) -> IngestResult:
    document = entry.document
    old = documents.by_ids(db, [document.id]).get(document.id)
    if old and old.document == document:
        return IngestResult(document.id, "unchanged")
    same_text = old is not None and content(old.document) == content(document)
    if old:
        documents.remove(db, old, keep_assignments=same_text)
    documents.insert(db, entry)
    return IngestResult(document.id, "updated" if same_text else "replaced" if old else "added")


def _delete(db: Connection, document_id: str) -> IngestResult:
    old = documents.by_ids(db, [document_id]).get(document_id)
    if old:
        documents.remove(db, old)
    return IngestResult(document_id, "deleted" if old else "absent")
