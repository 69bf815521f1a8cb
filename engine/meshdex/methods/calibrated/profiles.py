"""Three summaries of a document, by which it is compared with a descriptor's likely ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from meshdex.arrays import Floats, Ints, batched, unit
from meshdex.block import Block
from meshdex.methods.calibrated.background import Background
from meshdex.text.terms import Lines
from meshdex.text.words import word_hash

WORD_BUCKETS = 4096
HEADING_BUCKETS = 2048

_COMMON_WORD = 0.2
_NOT_WORDS = [word_hash(""), word_hash("\n")]


@dataclass(frozen=True)
class Profiles:
    """A row per document: its mean sentence vector, and its words and headings by their hash."""

    meanings: Floats
    words: Any
    headings: Any

    def __len__(self) -> int:
        return len(self.meanings)

    def __getitem__(self, rows: Ints) -> "Profiles":
        return Profiles(self.meanings[rows], self.words[rows], self.headings[rows])

    @classmethod
    def joined(cls, parts: Sequence["Profiles"]) -> "Profiles":
        return cls(
            np.concatenate([part.meanings for part in parts]),
            sparse.vstack([part.words for part in parts], format="csr"),
            sparse.vstack([part.headings for part in parts], format="csr"),
        )

    def arrays(self) -> list[NDArray[Any]]:
        words, headings = ((m.data, m.indices, m.indptr) for m in (self.words, self.headings))
        return [self.meanings.astype(np.float16), *words, *headings]

    @classmethod
    def from_arrays(cls, arrays: Sequence[NDArray[Any]]) -> "Profiles":
        meanings, *parts = arrays
        words, headings = map(tuple, batched(parts, 3))
        return cls(
            meanings.astype(np.float32),
            sparse.csr_array(words, (len(meanings), WORD_BUCKETS)),
            sparse.csr_array(headings, (len(meanings), HEADING_BUCKETS)),
        )


class Profiler:
    def __init__(self, background: Background, *, vectors: bool) -> None:
        self._background = background
        self._vectors = vectors

    def of(self, block: Block, lines: Lines, headings: Sequence[set[str]]) -> Profiles:
        """`headings` has each document's, as `heading_word` gives them."""
        meanings: Floats = np.zeros((len(block), 0), dtype=np.float32)
        if self._vectors:
            meanings = unit(block.centroids - self._background.document_mean)
        hashes, sentence = lines.hashed
        hashes = np.where(np.isin(hashes, _NOT_WORDS), -1, hashes)
        by_word = self._matrix(block.owners[sentence], hashes, (len(block), WORD_BUCKETS))
        lengths = np.sqrt(by_word.power(2).sum(axis=1)) + 1e-6
        by_word.data /= np.repeat(lengths, np.diff(by_word.indptr))
        row = np.repeat(np.arange(len(block)), [len(own) for own in headings])
        hashes = np.array([word_hash(word) for own in headings for word in own], dtype=np.int64)
        # Not scaled to length one. In fitting, the length would include the heading that is being
        # predicted, and so give it away.
        by_heading = self._matrix(row, hashes, (len(block), HEADING_BUCKETS)) / 2
        return Profiles(meanings, by_word, by_heading)

    def _matrix(self, row: Ints, hashes: Ints, shape: tuple[int, int]) -> Any:
        """Each row's distinct rare words, weighted by rarity. A negative hash is passed over."""
        rare = (hashes >= 0) & (self._background.rarities_of(hashes) > _COMMON_WORD)
        both = np.sort(row[rare] << 32 | hashes[rare])
        both = both[np.diff(both, prepend=-1) > 0]
        row, hashes = both >> 32, both & 0xFFFFFFFF
        starts = np.searchsorted(row, np.arange(shape[0] + 1))
        matrix = sparse.csr_array(
            (self._background.rarities_of(hashes), hashes % shape[1], starts), shape
        )
        matrix.sum_duplicates()
        return matrix


def heading_bucket(word: str) -> int:
    return word_hash(word) % HEADING_BUCKETS
