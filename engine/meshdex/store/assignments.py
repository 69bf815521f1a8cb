"""The catalog's assignments, and the runs that made them."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from sqlite3 import Connection
from typing import Any, NamedTuple

from msgspec.json import Decoder

from meshdex.block import Span, evidence
from meshdex.store import descriptors
from meshdex.store.catalog import Catalog
from meshdex.store.rows import decoding
from meshdex_client.records import Document
from meshdex_client.results import Assignment

_PAGE = 1000
_decode_span = Decoder(Span).decode

IN_KEYS = "(SELECT key FROM documents WHERE id = document_id) BETWEEN ? AND ?"
# The first columns of `assignments` and `candidates`, from a Row as the first parameters. The id
# is NULL if the document has gone. INSERT ... SELECT would journal each row, at thrice the time.
ROW_VALUES = """?1, (SELECT id FROM documents WHERE key = ?6), ?2, ?3, ?4,
    CASE WHEN ?5 < 0 THEN ''
         ELSE (SELECT json_extract(labels, '$[' || ?5 || ']') FROM documents WHERE key = ?6) END"""


class Row(NamedTuple):
    """`sentence` is a position in the document, and `heading` one in its labels, or -1."""

    descriptor_id: str
    score: float
    sentence: int
    term: str
    heading: int
    document_key: int


def start_run(db: Connection) -> int:
    started = datetime.now(UTC).isoformat(timespec="seconds")
    row = (started, descriptors.release_name(db))
    run = db.execute("INSERT INTO runs VALUES (NULL, ?, ?)", row).lastrowid or 0
    db.execute("INSERT INTO unfinished_runs VALUES (?)", [run])
    return run


def finish_run(db: Connection, run: int, *, earlier_too: bool) -> None:
    db.execute("DELETE FROM unfinished_runs WHERE run = ? OR ?", [run, earlier_too])


def interrupted_runs(db: Connection, before: int) -> tuple[int, ...]:
    """The unfinished runs that still have assignments."""
    query = """SELECT run FROM unfinished_runs WHERE run < ?
               AND EXISTS (SELECT 1 FROM assignments WHERE run = unfinished_runs.run)"""
    return tuple(run for (run,) in db.execute(query, [before]))


def clear_earlier(db: Connection, descriptor_id: str, after: int, through: int, run: int) -> int:
    """Remove what other runs gave the documents in a range of keys. Returns how many."""
    query = f"DELETE FROM assignments WHERE descriptor_id = ? AND run != ? AND {IN_KEYS}"
    return db.execute(query, (descriptor_id, run, after + 1, through)).rowcount


def insert(db: Connection, rows: Iterable[Row], method: str, run: int) -> None:
    """Rows of a document that has been replaced or deleted since it was scored are dropped."""
    db.executemany(
        f"""INSERT OR IGNORE INTO assignments VALUES ({ROW_VALUES}, ?7, ?8)
            ON CONFLICT (descriptor_id, document_id) DO UPDATE
            SET (score, sentence, term, heading, method, run)
                = (?2, ?3, ?4, excluded.heading, ?7, ?8)""",
        ((*row, method, run) for row in rows),
    )


def count(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM assignments").fetchone()[0])


def count_of(db: Connection, descriptor_id: str) -> int:
    query = "SELECT count(*) FROM assignments WHERE descriptor_id = ?"
    return int(db.execute(query, [descriptor_id]).fetchone()[0])


def made_by(db: Connection, descriptor_id: str, run: int) -> tuple[int, float]:
    """How many a run stored for a descriptor, and the sum of their scores."""
    query = "SELECT count(*), total(score) FROM assignments WHERE descriptor_id = ? AND run = ?"
    number, total = db.execute(query, [descriptor_id, run]).fetchone()
    return number, total


def listing(
    catalog: Catalog, descriptor_id: str | None, document_id: str | None, run: int | None
) -> Iterator[Assignment]:
    """By descriptor, then document. Each page is a snapshot of its own."""
    filters = {"descriptor_id": descriptor_id, "document_id": document_id, "run": run}
    given = {column: value for column, value in filters.items() if value is not None}
    # With the descriptor fixed, SQLite seeks only on a plain comparison.
    resume = "document_id > ?2" if descriptor_id else "(descriptor_id, document_id) > (?1, ?2)"
    condition = " AND ".join([resume, *(f"{column} = ?" for column in given)])
    last = ("", "")
    while True:
        with catalog.read() as db:
            page = db.execute(
                f"""SELECT descriptor_id, document_id, name, score, term, heading, method, run,
                        release, retired, title, abstract, year,
                        CASE WHEN json_valid(spans)
                             THEN json_extract(spans, '$[' || sentence || ']') END
                    FROM assignments
                    CROSS JOIN documents ON documents.id = document_id
                    CROSS JOIN descriptors ON descriptors.id = descriptor_id
                    CROSS JOIN runs ON number = run
                    WHERE {condition} ORDER BY descriptor_id, document_id LIMIT {_PAGE}""",
                [*last, *given.values()],
            ).fetchall()
            headings = descriptors.find(db, {row[5] for row in page})
        names = {label: stored.descriptor.name for label, stored in headings.items()}
        yield from (_assignment(row, names) for row in page)
        if len(page) < _PAGE:
            return
        last = page[-1][:2]


def _assignment(row: tuple[Any, ...], heading_names: dict[str, str]) -> Assignment:
    descriptor_id, document_id, name, score, term, heading, method, run, *rest = row
    release, retired, title, abstract, year, span = rest
    with decoding(f"the assignment of {descriptor_id} to the document {document_id!r}"):
        shown = evidence(Document(document_id, title, abstract, year=year), _decode_span(span))
    return Assignment(
        descriptor_id=descriptor_id,
        descriptor=name,
        score=score,
        term=term,
        heading=heading_names.get(heading, heading),
        method=method,
        run=run,
        release=release,
        retired=bool(retired),
        **shown,
    )
