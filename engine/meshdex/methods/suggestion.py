"""Propose headings from a whole vocabulary: term matches, similarity and neighbours' headings."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from meshdex.arrays import Bools, Floats, Ints
from meshdex.block import Block, Entry
from meshdex.methods.calibrated.background import Background
from meshdex.methods.calibrated.names import CATEGORIES
from meshdex.methods.calibrated.network import Network
from meshdex.methods.targets import Pairs, Targets
from meshdex.text.terms import Occurrence, TermMatcher, occurs_exactly
from meshdex.text.words import loose_words

NEIGHBOURS = 60

_MOST_SIMILAR_NAMES = 12


class Feature(StrEnum):
    """Fit files rely on this order. CATEGORY stands for a column per category of the tree."""

    # Whether and how one of the descriptor's terms occurs.
    MATCHED = auto()
    EXACT = auto()
    NAME_MATCHED = auto()
    IN_TITLE = auto()
    EARLINESS = auto()
    MENTIONS = auto()
    WHOLE_MENTIONS = auto()  # those that are not inside a longer term
    TERM_WORDS = auto()
    TERM_RARITY = auto()

    # The share of neighbours that carry it.
    NEAREST_VOTE = auto()
    NEAR_VOTE = auto()
    WIDE_VOTE = auto()
    LOG_WIDE_VOTE = auto()
    CARRIED_IF_NAMED = auto()  # among the neighbours whose text has one of its terms
    NEIGHBOURS_NAMING = auto()
    CARRIED_IF_UNNAMED = auto()
    NEIGHBOURS = auto()

    FREQUENCY = auto()  # in the index
    # Indexers take the narrowest heading that fits.
    NARROWER_NAMED = auto()
    PARENT_NAMED = auto()
    CATEGORY = auto()
    SENTENCES = auto()

    BEST_COSINE = auto()
    FIRST_COSINE = auto()
    WHOLE_COSINE = auto()
    CARRIER_COSINE = auto()  # of the nearest neighbour that carries it
    NEIGHBOURS_COSINE = auto()


# These mean something only for the encoder that a model was fitted with.
_COSINES = tuple(feature for feature in Feature if feature.endswith("_cosine"))
_MATCH_FEATURES = tuple(takewhile(lambda feature: feature != Feature.NEAREST_VOTE, Feature))
# The nearest few neighbours say what is specific; the many, what is usual in the field.
_VOTE_DECAYS = {Feature.NEAREST_VOTE: 2.0, Feature.NEAR_VOTE: 8.0, Feature.WIDE_VOTE: 40.0}

Features = dict[Feature, NDArray[Any]]


@dataclass(frozen=True)
class SuggestionModel:
    network: Network
    threshold: float
    vectors: bool

    def probabilities(self, features: Features) -> Floats:
        return np.asarray(expit(self.network.logits(model_input(features, vectors=self.vectors))))


@dataclass(frozen=True)
class Neighbour:
    """Positions in the vocabulary: the headings that it carries, and those whose terms it has."""

    headings: frozenset[int]
    matched: frozenset[int]


class SuggestionFeatures:
    """`share` gives the fraction of indexed documents that carry a descriptor, by position."""

    def __init__(self, vocabulary: Targets, background: Background) -> None:
        self._vocabulary = vocabulary
        self._background = background
        self._matcher = TermMatcher(vocabulary.terms_by_descriptor, loose=True)
        trees = [d.tree_numbers for d in vocabulary.descriptors]
        categories = [{number[0] for number in numbers} for numbers in trees]
        self._kinds = np.array([[c in own for c in CATEGORIES] for own in categories], dtype=bool)

    def matched(self, entry: Entry) -> frozenset[int]:
        found = self._matcher.find(self._matcher.lines(Block([entry])))
        return frozenset(occurrence.term.owner for occurrence in found)

    def most_similar(self, block: Block) -> Ints:
        similarities = block.centroids @ self._vocabulary.name_vectors.T
        wanted = min(_MOST_SIMILAR_NAMES, len(self._vocabulary))
        return np.argpartition(-similarities, wanted - 1, axis=1)[:, :wanted]

    def of(
        self,
        entry: Entry,
        similar: Ints,
        neighbours: Sequence[tuple[float, Neighbour]],
        share: Callable[[int], float],
    ) -> tuple[Pairs, Features]:
        """One document's candidates, scored by similarity so far, and their features."""
        occurrences = list(self._matcher.find(self._matcher.lines(Block([entry]))))
        by_descriptor: dict[int, list[Occurrence]] = {}
        for occurrence in occurrences:
            by_descriptor.setdefault(occurrence.term.owner, []).append(occurrence)
        votes = Counter(heading for _, n in neighbours for heading in n.headings)
        near = {heading for _, n in neighbours[:10] for heading in n.headings}
        voted = near | {heading for heading, times in votes.items() if times > 1}
        candidates = np.array(sorted(voted.union(by_descriptor, similar.tolist())))
        row_of = {descriptor: row for row, descriptor in enumerate(candidates.tolist())}

        block = Block([entry])
        names = self._vocabulary.name_vectors[candidates]
        by_sentence = block.vectors @ names.T
        sentence, term = by_sentence.argmax(axis=0), np.full(len(candidates), -1)
        features: Features = {name: np.zeros(len(candidates)) for name in _MATCH_FEATURES}
        longest = _longest_at(occurrences)
        for descriptor, found in by_descriptor.items():
            row = row_of[descriptor]
            for name, value in self._describe(entry, found, longest).items():
                features[name][row] = value
            sentence[row], term[row] = found[0].sentence, found[0].term.number

        carries, mentions = np.zeros((2, len(neighbours), len(candidates)))
        for rank, (_, neighbour) in enumerate(neighbours):
            carries[rank, [row_of[d] for d in neighbour.headings if d in row_of]] = 1
            mentions[rank, [row_of[d] for d in neighbour.matched if d in row_of]] = 1
        closeness = np.array([similarity for similarity, _ in neighbours])
        features |= _vote_features(carries, mentions)
        features |= self._tree_features(candidates, features[Feature.MATCHED] > 0)
        features |= {
            Feature.FREQUENCY: np.log([share(descriptor) + 1e-4 for descriptor in row_of]),
            Feature.CATEGORY: self._kinds[candidates],
            Feature.SENTENCES: np.full(len(candidates), np.log(min(len(entry.spans), 30))),
            Feature.BEST_COSINE: by_sentence.max(axis=0),
            Feature.FIRST_COSINE: by_sentence[0],
            Feature.WHOLE_COSINE: names @ block.centroids[0],
            Feature.CARRIER_COSINE: (carries * closeness[:, None]).max(axis=0, initial=0),
            Feature.NEIGHBOURS_COSINE: np.full(len(candidates), closeness[:10].sum() / 10),
        }
        document, heading = np.zeros_like(candidates), np.full_like(candidates, -1)
        similarity = features[Feature.BEST_COSINE]
        return Pairs(document, candidates, similarity, sentence, term, heading), features

    def _describe(
        self, entry: Entry, found: list[Occurrence], longest: dict[int, int]
    ) -> dict[Feature, float]:
        first = found[0]
        words = loose_words(first.term.text).split()
        unnested = {
            o.end for o in found if max(longest[o.start], longest[-o.end]) == o.end - o.start
        }
        return {
            Feature.MATCHED: True,
            Feature.EXACT: any(
                occurs_exactly(o.term.text, entry.sentences[o.sentence]) for o in found[:3]
            ),
            Feature.NAME_MATCHED: any(o.term.is_name for o in found),
            Feature.IN_TITLE: first.sentence == 0 and entry.has_title,
            Feature.EARLINESS: 1 - first.sentence / len(entry.spans),
            Feature.MENTIONS: np.log1p(len({o.end for o in found})),
            Feature.WHOLE_MENTIONS: np.log1p(len(unnested)),
            Feature.TERM_WORDS: min(len(words), 4),
            Feature.TERM_RARITY: sum(map(self._background.rarity, words)),
        }

    def _tree_features(self, candidates: Ints, matched: Bools) -> Features:
        trees = [self._vocabulary.descriptors[d].tree_numbers for d in candidates.tolist()]
        named = {number for row in np.flatnonzero(matched) for number in trees[row]}
        above = {number[:i] for number in named for i, c in enumerate(number) if c == "."}
        return {
            Feature.NARROWER_NAMED: np.array([not above.isdisjoint(numbers) for numbers in trees]),
            Feature.PARENT_NAMED: np.array(
                [any(n.rpartition(".")[0] in named for n in numbers) for numbers in trees]
            ),
        }


def model_input(features: Features, *, vectors: bool) -> Floats:
    names = [name for name in Feature if vectors or name not in _COSINES]
    return np.column_stack([features[name] for name in names]).astype(np.float32)


def _longest_at(occurrences: list[Occurrence]) -> dict[int, int]:
    """The longest match at each start, and at each end (negated)."""
    longest: dict[int, int] = {}
    for occurrence in occurrences:
        for place in (occurrence.start, -occurrence.end):
            longest[place] = max(longest.get(place, 0), occurrence.end - occurrence.start)
    return longest


def _vote_features(carries: Floats, mentions: Floats) -> Features:
    """Both have a row per neighbour, nearest first, and a column per candidate."""
    ranks = np.arange(len(carries))
    weights = {name: np.exp(-ranks / decay) for name, decay in _VOTE_DECAYS.items()}
    votes = {name: weight @ carries / (weight.sum() + 0.5) for name, weight in weights.items()}
    both, mentioned, carried = (m.sum(axis=0) for m in (carries * mentions, mentions, carries))
    return votes | {
        Feature.LOG_WIDE_VOTE: np.log(votes[Feature.WIDE_VOTE] + 0.005),
        Feature.CARRIED_IF_NAMED: (both + 0.3) / (mentioned + 1),
        Feature.NEIGHBOURS_NAMING: np.log1p(mentioned),
        Feature.CARRIED_IF_UNNAMED: (carried - both + 0.05) / (len(carries) - mentioned + 2),
        Feature.NEIGHBOURS: np.full(carries.shape[1], np.log1p(len(carries))),
    }
