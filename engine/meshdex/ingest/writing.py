"""Add, replace and delete documents, a durable batch at a time."""

import logging
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from sqlite3 import Connection

from meshdex.block import Entry, content
from meshdex.corpus import check_document, stored_id
from meshdex.encoding.presets import DEFAULT_ENCODER, static_folder
from meshdex.store import documents
from meshdex.workspace import Workspace
from meshdex_client.errors import InputError
from meshdex_client.records import BadRecord, Deletion, Document
from meshdex_client.results import IngestResult, IngestSummary

logger = logging.getLogger(__name__)

Record = Document | Deletion | BadRecord

# Large enough that most sentences find others of their length to be encoded with.
_BATCH_RECORDS = 128
_BATCH_CHARACTERS = 1_000_000
# A static encoder is so quick that a commit for each batch would be much of the time.
_BATCHES_AHEAD_IF_STATIC = 7
_MOST_ERRORS_KEPT = 100
_LARGE_INGEST = 500


def ingest(
    workspace: Workspace, records: Iterable[Record], *, strict: bool
) -> Iterator[IngestResult]:
    """A result per record, in order, each once it is durable."""
    started: deque[_Batch] = deque()
    batches = _batches(records, strict)
    # Starting later batches first keeps the encoder busy while this thread writes.
    ahead = _BATCHES_AHEAD_IF_STATIC if static_folder(workspace.identity.name) else 1
    in_bulk = False
    while True:
        try:
            batch = next(batches, None)
            if batch is None:
                break
            in_bulk |= len(batch) == _BATCH_RECORDS
            started.append(_Batch(workspace, batch, in_bulk))
        except Exception:
            # The records before a failure are good, and are kept.
            yield from _commit(workspace, started, len(started))
            raise
        if len(started) > ahead:
            yield from _commit(workspace, started, (ahead + 1) // 2)
    while started:
        yield from _commit(workspace, started, (ahead + 1) // 2)


def with_advice(workspace: Workspace, results: Iterable[IngestResult]) -> Iterator[IngestResult]:
    """Says once, while changing one's mind is still cheap, that there is a quicker encoder."""
    with workspace.catalog.read() as db:
        is_first = not documents.last_key(db)
    for number, result in enumerate(results, 1):
        if is_first and number == _LARGE_INGEST and workspace.identity.name == DEFAULT_ENCODER:
            logger.info(
                "This index uses the encoder minilm. mesh-static ingests about 25 times as fast: "
                "start a new index with --encoder mesh-static, or switch later with "
                "`meshdex rebuild --encoder mesh-static`."
            )
        yield result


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

    def __init__(self, workspace: Workspace, records: list[_Checked], in_bulk: bool) -> None:
        self.records = records
        given = [record for record in records if isinstance(record, Document)]
        self.entries = workspace.start_encoding(given, bulk=in_bulk)


def _commit(workspace: Workspace, started: deque[_Batch], most: int) -> list[IngestResult]:
    """Take the oldest batches. They share a transaction, and one wait for the disk."""
    taken = [started.popleft() for _ in range(min(most, len(started)))]
    if not taken:
        return []
    entries = iter([entry for batch in taken for entry in batch.entries()])
    with workspace.catalog.write() as db:
        results = [
            _store(db, next(entries))
            if isinstance(record, Document)
            else _delete(db, record.id)
            if isinstance(record, Deletion)
            else record
            for batch in taken
            for record in batch.records
        ]
    if workspace.identity.fingerprint:
        workspace.mirror.sync()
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
