"""Choose the pairs worth scoring, and gather their features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from meshdex.arrays import Bools, Floats, Ints
from meshdex.block import Block
from meshdex.methods.calibrated.background import Background, heading_word
from meshdex.methods.calibrated.headings import HeadingFeatures
from meshdex.methods.calibrated.lexical import LexicalFeatures
from meshdex.methods.calibrated.names import CATEGORIES, Feature
from meshdex.methods.calibrated.profiles import Profiler, Profiles, heading_bucket
from meshdex.methods.calibrated.semantic import SemanticFeatures
from meshdex.methods.targets import Pairs, Targets
from meshdex_client.records import Descriptor

_CANDIDATE_Z = 3.25
_FAR_Z = 1.5
_CANDIDATE_WORDS = 0.75


@dataclass(frozen=True)
class Described:
    """`pairs` are scored by similarity alone so far. `columns` has a value per pair.

    `far` marks, by document and descriptor, those that have nothing to do with each other.
    """

    pairs: Pairs
    columns: dict[Feature, Floats]
    candidate: Bools
    profiles: Profiles
    far: Bools


class PairFeatures:
    """Features depend only on the document, the descriptor and the vocabulary."""

    def __init__(self, targets: Targets, background: Background, *, vectors: bool) -> None:
        self._targets = targets
        self._lexical = LexicalFeatures(targets, background)
        self._semantic = SemanticFeatures(targets, background) if vectors else None
        self._headings = HeadingFeatures(targets, background)
        self._profiler = Profiler(background, vectors=vectors)
        self._own = _descriptor_features(targets)

    def of(self, block: Block, also: Bools | bool = False) -> Described:
        """The candidate pairs, and those that `also` marks."""
        matches = self._lexical.of(block)
        label_rows = self._headings.rows(block)
        matrices = matches.features | self._own | _document_features(block)
        candidate = (
            (matches.term >= 0)
            | (matrices[Feature.TERM_WORDS_PRESENT] >= _CANDIDATE_WORDS)
            | self._headings.closely_related(label_rows)
        )
        if self._semantic:
            by_sentence = self._semantic.similarities(block)
            matrices |= self._semantic.of(block, by_sentence)
            candidate |= matrices[Feature.BEST_Z] >= _CANDIDATE_Z
            similarity, nearest = matrices[Feature.BEST], block.best_sentences(by_sentence)
        else:
            similarity, nearest = self._targets.sentmax(block)

        chosen = candidate | also
        sentence = np.where(matches.sentence >= 0, matches.sentence, nearest)
        pairs = Pairs.of(chosen, similarity, sentence, matches.term)
        columns = {
            name: np.broadcast_to(matrix, chosen.shape)[pairs.document, pairs.descriptor]
            for name, matrix in matrices.items()
        }
        related, pairs.heading = self._headings.of(label_rows, pairs.document, pairs.descriptor)
        profiles = self._profiler.of(block, matches.lines, self._headings.words(block))
        far = ~candidate & (matrices.get(Feature.BEST_Z, 0.0) < _FAR_Z)
        return Described(pairs, columns | related, candidate[chosen], profiles, far)


def own_headings(descriptors: Sequence[Descriptor]) -> Ints:
    """Where each descriptor would stand in a profile's headings."""
    return np.array([heading_bucket(heading_word(d.name, d)) for d in descriptors])


def _document_features(block: Block) -> dict[Feature, Floats]:
    titled = [[entry.has_title] for entry in block.entries]
    return {
        Feature.HAS_TITLE: np.array(titled, dtype=np.float32),
        Feature.SENTENCES: np.log(block.sizes.clip(max=30).astype(np.float32))[:, None],
    }


def _descriptor_features(targets: Targets) -> dict[Feature, Floats]:
    def facts(descriptor: Descriptor) -> dict[Feature, float]:
        numbers = descriptor.tree_numbers
        return {
            Feature.HAS_PREVIOUS_INDEXING: bool(descriptor.previous_indexing),
            **{name: any(n.startswith(c) for n in numbers) for c, name in CATEGORIES.items()},
        }

    rows = list(map(facts, targets.descriptors))
    return {name: np.array([[row[name] for row in rows]], dtype=np.float32) for name in rows[0]}
