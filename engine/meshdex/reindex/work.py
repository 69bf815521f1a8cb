"""One pass over the corpus: what a method is given, and what it gives back."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meshdex.arrays import Floats, Ints, batched
from meshdex.block import Block
from meshdex.methods.settings import Settings
from meshdex.methods.targets import Pairs, Targets
from meshdex.store import documents
from meshdex.workspace import Workspace

# A block's keys, and its pairs. A pair that is left out scored next to nothing.
Scored = tuple[Ints, Pairs]


@dataclass
class Work:
    """The documents with keys past `after`, up to `through`, for targets with the same settings.

    A method sets `thresholds` before its first scores. It leaves in `states` what a later pass
    over newer documents needs in order to treat them alike.
    """

    workspace: Workspace
    targets: Targets
    settings: Settings
    after: int
    through: int
    states: list[Floats | None]
    gold: Mapping[str, set[str]] | None
    exhaustive: bool
    advance: Callable[[int], None]
    thresholds: Floats = field(init=False)
    warnings: list[list[str]] = field(init=False)

    def __post_init__(self) -> None:
        self.thresholds = np.full(len(self.targets), 0.5)
        self.warnings = [[] for _ in self.states]

    def blocks(self) -> Iterator[Block]:
        for block in documents.scan(self.workspace.catalog, after=self.after, through=self.through):
            yield block
            self.advance(len(block))

    def all_keys(self, selection: documents.Selection = documents.EVERYTHING) -> Ints:
        """The whole corpus, in the order of ids, so that samples don't depend on ingest order."""
        with self.workspace.catalog.read() as db:
            return np.array(documents.keys_by_id(db, selection, self.through), dtype=np.int64)

    def blocks_of(self, keys: Ints) -> Iterator[Block]:
        for batch in batched(np.sort(keys).tolist(), documents.BLOCK_DOCUMENTS):
            with self.workspace.catalog.read() as db:
                entries = documents.by_keys(db, batch)
            self.advance(0)
            if entries:
                yield Block(entries)

    def warn_all(self, warning: str) -> None:
        for warnings in self.warnings:
            warnings.append(warning)


class Spill:
    """Groups of arrays, kept on disk beside the index so that memory doesn't grow with it."""

    def __init__(self, workspace: Workspace) -> None:
        self._errors = workspace.catalog.storage_errors
        with self._errors():
            self._file = tempfile.TemporaryFile(buffering=0, dir=workspace.catalog.folder)  # noqa: SIM115
        self._sizes: list[int] = []

    def append(self, arrays: Sequence[NDArray[Any]]) -> None:
        with self._errors():
            for array in arrays:
                np.save(self._file, array)
        self._sizes.append(len(arrays))

    def __iter__(self) -> Iterator[list[NDArray[Any]]]:
        self._file.seek(0)
        for size in self._sizes:
            yield [np.load(self._file) for _ in range(size)]

    def close(self) -> None:
        self._file.close()
