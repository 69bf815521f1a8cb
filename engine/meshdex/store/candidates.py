"""The calibrated method's candidates: its assignments, and the likeliest pairs under the cut."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from meshdex.store.assignments import IN_KEYS, ROW_VALUES, Row
from meshdex.store.documents import LAST_KEY
from meshdex.store.rows import DamagedRowError

# What makes a row unusable, besides what would make an assignment so.
DAMAGED = """typeof(logit) != 'real' OR counted NOT IN (0, 1)
             OR typeof(profile) != 'blob' OR length(profile) != 256"""


class Earlier(NamedTuple):
    document_id: str
    score: float
    logit: float
    matched: bool
    counted: bool
    assigned: bool
    profile: bytes


def through_key(db: Connection, descriptor_id: str, through: int) -> list[Earlier]:
    """A descriptor's, among the documents that haven't changed since that key."""
    assigned = """EXISTS (SELECT 1 FROM assignments WHERE descriptor_id = candidates.descriptor_id
                          AND document_id = candidates.document_id)"""
    rows = db.execute(
        f"""SELECT document_id, score, logit, term != '', counted, {assigned}, profile,
                   typeof(score) != 'real' OR {DAMAGED}
            FROM candidates WHERE descriptor_id = ? AND {IN_KEYS}""",
        [descriptor_id, 0, through],
    ).fetchall()
    if any(row[-1] for row in rows):
        raise DamagedRowError(f"the candidates of {descriptor_id}")
    return [Earlier(*row[:-1]) for row in rows]


def clear(db: Connection, descriptor_id: str, after: int) -> None:
    """Those of the documents past a key."""
    query = "DELETE FROM candidates WHERE descriptor_id = ?"
    if after:
        db.execute(f"{query} AND {IN_KEYS}", (descriptor_id, after + 1, LAST_KEY))
    else:
        db.execute(query, [descriptor_id])


def insert(db: Connection, rows: Iterable[tuple[Row, tuple[float, bool, bytes]]]) -> None:
    """After `clear`. Each has its logit, whether it is counted, and its document's profile."""
    db.executemany(
        f"INSERT OR IGNORE INTO candidates VALUES ({ROW_VALUES}, ?7, ?8, ?9)",
        (row + rest for row, rest in rows),
    )


def prune(db: Connection, descriptor_id: str, cut: float, spare: int) -> None:
    """Of those that are neither counted nor assigned, keep the `spare` best."""
    db.execute(
        """DELETE FROM candidates WHERE descriptor_id = ?1 AND document_id IN (
               SELECT document_id FROM candidates
               WHERE descriptor_id = ?1 AND NOT counted AND score < ?2
               ORDER BY score DESC LIMIT -1 OFFSET ?3)""",
        (descriptor_id, cut, spare),
    )


def rescore(
    db: Connection, descriptor_id: str, scores: Iterable[tuple[str, float]], cut: float, run: int
) -> int:
    """Give documents new scores, and assign those that now pass. Returns how many no longer do."""
    rows = [(descriptor_id, document_id, score) for document_id, score in scores]
    pair = "descriptor_id = ?1 AND document_id = ?2"
    for table in ("candidates", "assignments"):
        db.executemany(f"UPDATE {table} SET score = ?3 WHERE {pair}", rows)
    db.executemany(
        f"""INSERT OR IGNORE INTO assignments
            SELECT descriptor_id, document_id, score, sentence, term, heading, 'calibrated', ?3
            FROM candidates WHERE {pair}""",
        ((*row[:2], run) for row in rows if row[2] >= cut),
    )
    fallen = [row[:2] for row in rows if row[2] < cut]
    return max(db.executemany(f"DELETE FROM assignments WHERE {pair}", fallen).rowcount, 0)
