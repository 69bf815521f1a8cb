"""Let a path stand wherever documents or descriptors are taken."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from meshdex.corpus import read_documents
from meshdex.vocabulary import read_descriptors
from meshdex_client.errors import InputError
from meshdex_client.records import BadRecord, Deletion, Descriptor, Document

T = TypeVar("T")

PathLike = str | os.PathLike[str]
Records = PathLike | Iterable[Document | Deletion | BadRecord]
Descriptors = PathLike | Iterable[Descriptor | BadRecord | str]


def records(source: Records) -> Iterable[Document | Deletion | BadRecord]:
    if isinstance(source, str | os.PathLike):
        return read_documents(source)
    return [source] if isinstance(source, Document) else source


def documents(source: Records) -> Iterator[Document]:
    return (record for record in _good(records(source)) if not isinstance(record, Deletion))


def descriptors(source: Descriptors) -> Iterator[Descriptor]:
    """A string in a list is a name or an id."""
    given = read_descriptors(source) if isinstance(source, str | os.PathLike) else source
    return (Descriptor(item) if isinstance(item, str) else item for item in _good(given))


def path_of(source: object) -> Path | None:
    return Path(source) if isinstance(source, str | os.PathLike) else None


def _good(items: Iterable[T | BadRecord]) -> Iterator[T]:
    for item in items:
        if isinstance(item, BadRecord):
            raise InputError(str(item))
        yield item
