"""Features from the similarity of sentences to a descriptor's terms."""

import numpy as np

from meshdex.arrays import Floats, unit
from meshdex.block import Block
from meshdex.methods.calibrated.background import Background
from meshdex.methods.calibrated.names import Feature
from meshdex.methods.targets import Targets
from meshdex.text.terms import natural_order

# Encoding terms is much of a small re-index's cost, and further ones add little.
_MOST_TERMS_ENCODED = 6
_STRONG_SENTENCE = 3.0


class SemanticFeatures:
    def __init__(self, targets: Targets, background: Background) -> None:
        terms = [terms[:_MOST_TERMS_ENCODED] for terms in targets.terms_by_descriptor]
        vectors = targets.encode([natural_order(term) for own in terms for term in own])
        sizes = np.array([len(own) for own in terms])
        starts = np.cumsum(sizes) - sizes
        self._centres = unit(
            np.add.reduceat(vectors, starts) / sizes[:, None] + vectors[starts] / 2
        )
        self._background = background
        self._mean, self._spread = background.expected(self._centres)

    def similarities(self, block: Block) -> Floats:
        """A row per sentence."""
        return block.vectors @ self._centres.T

    def of(self, block: Block, by_sentence: Floats) -> dict[Feature, Floats]:
        """Each feature has a row per document or a column per descriptor, or both."""
        best = block.reduce(np.maximum, by_sentence)
        mean: Floats = block.reduce(np.add, by_sentence)
        mean /= block.sizes[:, None]
        whole = block.centroids @ self._centres.T
        has_title = np.array([[entry.has_title] for entry in block.entries])
        strong = (by_sentence > self._mean + _STRONG_SENTENCE * self._spread).astype(np.float32)
        return {
            Feature.BEST: best,
            Feature.BEST_Z: self._standardize(best),
            Feature.MEAN_Z: self._standardize(mean),
            Feature.WHOLE: whole,
            Feature.FIRST_Z: self._standardize(by_sentence[block.starts]),
            Feature.TITLE: by_sentence[block.starts] * has_title,
            Feature.LAST_Z: self._standardize(by_sentence[block.starts + block.sizes - 1]),
            Feature.STRONG_SENTENCES: np.log1p(block.reduce(np.add, strong)),
            Feature.ORDINARY: (block.centroids @ self._background.document_mean)[:, None],
        }

    def _standardize(self, similarities: Floats) -> Floats:
        return (similarities - self._mean) / self._spread
