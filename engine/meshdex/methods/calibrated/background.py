"""What ordinary literature looks like.

Scores are judged against this and not against the corpus at hand, where a descriptor that is on
a quarter of the articles would look unremarkable, and which may be a single article.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from meshdex.arrays import Floats, Ints
from meshdex.block import Block
from meshdex.methods.targets import Resolve
from meshdex.text.terms import words_of
from meshdex.text.words import word_hash
from meshdex.vocabulary.names import name_key
from meshdex_client.records import Descriptor

_BUCKETS = 1 << 17
_COMPONENTS = 96


@dataclass(frozen=True)
class Space:
    """The mean and main axes of one encoder's sentence vectors, and the mean document."""

    mean: Floats
    axes: Floats
    document_mean: Floats

    def expected(self, vectors: Floats) -> tuple[Floats, Floats]:
        """The mean and spread of each vector's similarity to an ordinary sentence."""
        # In double precision, so that the result is the same in any batch.
        exact = vectors.astype(float)
        spread = np.linalg.norm(exact @ self.axes, axis=1) + 1e-3
        return (exact @ self.mean).astype(np.float32), spread.astype(np.float32)


@dataclass(frozen=True)
class Background(Space):
    """With the rarity of words and headings, by their hash."""

    rarities: Floats

    def rarity(self, word: str) -> float:
        """From 0 for a word in every document to 1 for one in none."""
        return float(self.rarities[_bucket(word)])

    def rarities_of(self, hashes: Ints) -> Floats:
        return self.rarities[hashes % _BUCKETS].astype(np.float32)


def measure_space(blocks: Iterable[Block]) -> Space:
    sums, products, centroids = [], 0.0, []
    sentences = documents = 0
    for block in blocks:
        sums.append(block.vectors.sum(axis=0, dtype=float))
        centroids.append(block.centroids.sum(axis=0, dtype=float))
        products = products + (block.vectors.T @ block.vectors).astype(float)
        sentences += len(block.vectors)
        documents += len(block)
    mean = np.sum(sums, axis=0) / sentences
    variances, directions = np.linalg.eigh(products / sentences - np.outer(mean, mean))
    axes = (directions * np.sqrt(variances.clip(0)))[:, -_COMPONENTS:]
    document_mean = np.sum(centroids, axis=0) / documents
    return Space(mean.astype(np.float32), axes.astype(np.float32), document_mean.astype(np.float32))


def measure_background(blocks: Sequence[Block], resolve: Resolve) -> Background:
    entries = [entry for block in blocks for entry in block.entries]
    known = resolve({label for entry in entries for label in entry.document.labels})
    frequencies = np.zeros(_BUCKETS)
    for entry in entries:
        words = words_of(entry).split()
        words += [heading_word(label, known.get(label)) for label in entry.document.labels]
        frequencies[list(set(map(_bucket, words)))] += 1
    rarities = 1 - np.log1p(frequencies) / np.log1p(len(entries))
    space = measure_space(blocks)
    return Background(
        space.mean, space.axes, space.document_mean, rarities.round(2).astype(np.float16)
    )


def heading_word(label: str, descriptor: Descriptor | None) -> str:
    """A heading as one more word. An id counts even without a vocabulary to explain it."""
    return "#" + name_key((descriptor and descriptor.id) or label)


def _bucket(word: str) -> int:
    return word_hash(word) % _BUCKETS
