"""Take assignments and candidates along when an article is revised, joined or split."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any

from meshdex.block import Entry

_TABLES = ("assignments", "candidates")
# Where both tables have the document's id, and the position of the sentence.
_DOCUMENT, _SENTENCE = 1, 3
_SAME_SENTENCE = 70


class Evidence:
    """What a document's assignments and candidates were, before it was removed."""

    def __init__(self, db: Connection, old: Entry) -> None:
        self._old = old
        self._rows: dict[str, list[Sequence[Any]]] = {
            table: db.execute(
                f"SELECT * FROM {table} WHERE document_id = ?", [old.document.id]
            ).fetchall()
            for table in _TABLES
        }

    def give_to(self, db: Connection, new: Entry, *, only_if_supported: bool) -> None:
        """Each points to the most similar sentence. Those that `new` has already stay."""
        from rapidfuzz import fuzz, process, utils

        for table, rows in self._rows.items():
            for row in map(list, rows):
                sentence = "".join(self._old.sentences[row[_SENTENCE] :][:1])
                best = process.extractOne(
                    sentence,
                    new.sentences,
                    scorer=fuzz.token_set_ratio,
                    processor=utils.default_process,
                )
                if best and (best[1] >= _SAME_SENTENCE or not only_if_supported):
                    row[_DOCUMENT], row[_SENTENCE] = new.document.id, best[2]
                    places = ", ".join("?" * len(row))
                    db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({places})", row)
