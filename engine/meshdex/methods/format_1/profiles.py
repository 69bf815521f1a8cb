"""Three summaries of a document, by which it is compared with a descriptor's likely ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from meshdex.arrays import Floats, unit
from meshdex.block import Block
from meshdex.methods.calibrated.background import Background
from meshdex.methods.calibrated.word_profiles import by_rarity, word_profiles
from meshdex.text.terms import Lines
from meshdex.text.words import word_hash

WORD_BUCKETS = 4096
HEADING_BUCKETS = 2048


@dataclass(frozen=True)
class Profiles:
    """A row per document: its mean sentence vector, and its words and headings by their hash."""

    meanings: Floats
    words: Any
    headings: Any

    def __len__(self) -> int:
        return len(self.meanings)


class Profiler:
    def __init__(self, background: Background) -> None:
        self._background = background

    def of(self, block: Block, lines: Lines, headings: Sequence[set[str]]) -> Profiles:
        """`headings` has each document's, as `heading_word` gives them."""
        meanings = unit(block.centroids - self._background.document_mean)
        by_word = word_profiles(lines, self._background, WORD_BUCKETS, repeats=False)
        row = np.repeat(np.arange(len(block)), [len(own) for own in headings])
        hashes = np.array([word_hash(word) for own in headings for word in own], dtype=np.int64)
        # Not scaled to length one. In fitting, the length would include the heading that is being
        # predicted, and so give it away.
        by_heading = by_rarity(row, hashes, self._background, (len(block), HEADING_BUCKETS)) / 2
        return Profiles(meanings, by_word, by_heading)


def heading_bucket(word: str) -> int:
    return word_hash(word) % HEADING_BUCKETS
