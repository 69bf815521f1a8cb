"""Matches the names of a file's columns or keys to our fields."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

from meshdex.files.cells import Cells


@lru_cache(maxsize=512)
def _fold(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold()) or name.strip()


def _folded(name: str) -> str:
    return _fold(name[:200])


class Fields:
    """Our fields, each with the names it goes by, best first. Case and punctuation don't count.

    One of the `lists` may be spread over numbered columns, such as "Synonym 1" and "Synonym 2".
    One that is `gathered` also takes all the columns that it has names for, not only the best.
    """

    def __init__(
        self,
        names: Mapping[str, Iterable[str]],
        lists: Collection[str] = (),
        gathered: Collection[str] = (),
    ) -> None:
        self._names = {field: tuple(map(_folded, known)) for field, known in names.items()}
        self._lists, self._gathered = {*lists, *gathered}, gathered
        self._locate_keys = lru_cache(maxsize=64)(self.locate)

    def renamed(self, columns: Mapping[str, str]) -> "Fields":
        """The same fields, with some read only from the columns that the user named, if any."""
        named = {field: (name,) if name else () for field, name in columns.items()}
        return Fields(self.without(columns.values())._names | named, self._lists, self._gathered)

    def without(self, names: Iterable[str]) -> "Fields":
        dropped = set(map(_folded, names))
        kept = {f: [n for n in known if n not in dropped] for f, known in self._names.items()}
        return Fields(kept, self._lists, self._gathered)

    def locate(self, header: Iterable[str]) -> dict[str, list[int]]:
        """For each field in the header, the columns that can hold it, best first."""
        places: dict[str, list[int]] = {}
        numbered: dict[str, list[int]] = {}
        for place, name in enumerate(map(_folded, header)):
            places.setdefault(name, []).append(place)
            if name[-1:].isdecimal():
                numbered.setdefault(_unnumbered(name), []).append(place)
        found = {
            field: [
                place
                for name in known
                for among in ((places, numbered) if field in self._lists else (places,))
                for place in among.get(name, ())
            ]
            for field, known in self._names.items()
        }
        return {field: columns for field, columns in found.items() if columns}

    def pick(self, record: Mapping[str, object]) -> dict[str, object]:
        """Each field's value, from a JSON object."""
        names = tuple(map(str, record))
        return self.values(names, self._locate_keys(names), list(record.values()))

    def values(
        self, names: Sequence[str], columns: Mapping[str, list[int]], cells: Sequence[object]
    ) -> dict[str, object]:
        """Each field's first value that is not blank, or `Cells`. `columns` is from `locate`."""
        picked: dict[str, object] = {}
        for field, places in columns.items():
            if len(places) == 1:
                if places[0] < len(cells) and cells[places[0]] not in (None, ""):
                    picked[field] = cells[places[0]]
                continue
            filled = [p for p in places if p < len(cells) and cells[p] not in (None, "")]
            if len(filled) > 1 and field in self._lists:
                best = _unnumbered(_folded(names[filled[0]]))
                alike = [p for p in filled if _unnumbered(_folded(names[p])) == best]
                taken = filled if field in self._gathered else alike
                picked[field] = Cells(cells[place] for place in taken)
            elif filled:
                picked[field] = cells[filled[0]]
        return picked


def _unnumbered(name: str) -> str:
    return name.rstrip("0123456789")
