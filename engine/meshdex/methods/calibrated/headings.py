"""Features from how a document's known headings relate to a descriptor."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from meshdex.arrays import Bools, Floats, Ints
from meshdex.block import Block
from meshdex.methods.calibrated.background import Background, heading_word
from meshdex.methods.calibrated.names import Feature
from meshdex.methods.targets import Targets
from meshdex.text.words import loose_words
from meshdex.vocabulary.names import name_key
from meshdex_client.records import Descriptor

# Each relation, and how much it makes a heading worth showing as evidence.
_WORTH_SHOWING = {
    Feature.PREVIOUS_INDEXING: 4,
    Feature.PARENT: 3,
    Feature.ANCESTOR: 1.5,
    Feature.DESCENDANT: 2,
    Feature.SIBLING: 1,
    Feature.SHARED_DEPTH: 0,
    Feature.COVERS_NAME: 1,
    Feature.WITHIN_NAME: 1,
}
_RELATIONS = tuple(_WORTH_SHOWING)
_COLUMN = {relation: column for column, relation in enumerate(_RELATIONS)}
# A relation's strength is kept in a byte.
_FULL = 255
_MOST_LABELS = 64


class HeadingFeatures:
    """Remembers each heading's relations to all the targets, a byte each."""

    def __init__(self, targets: Targets, background: Background) -> None:
        self._targets = targets
        self._rarity = background.rarity
        self._column_of = {d.id: column for column, d in enumerate(targets.descriptors)}
        self._index: dict[tuple[str, str], list[int]] = defaultdict(list)
        previous = targets.resolve({n for d in targets.descriptors for n in d.previous_indexing})
        for column, descriptor in enumerate(targets.descriptors):
            keys = {("word", word) for word in _words(descriptor)}
            keys |= {
                ("was", _identity(previous[n]))
                for n in descriptor.previous_indexing
                if n in previous
            }
            for number in descriptor.tree_numbers:
                keys |= {("at", number), ("child of", number.rpartition(".")[0])}
                keys |= {("under", prefix) for prefix in _prefixes(number)}
            for key in keys:
                self._index[key].append(column)
        self._name_weights = np.array(
            [sum(map(self._rarity, _words(d))) + 1e-3 for d in targets.descriptors]
        )
        # Row 0 stands for a label that is missing or not understood.
        self._row_of: dict[str, int] = {}
        self._rows = np.zeros((1, len(targets), len(_RELATIONS)), dtype=np.uint8)
        self._filled = 1
        self._word_of: dict[str, str] = {}

    def rows(self, block: Block) -> Ints:
        """For each document, its labels' rows, padded with zeros."""
        labels = [entry.document.labels[:_MOST_LABELS] for entry in block.entries]
        self._learn(sorted({label for own in labels for label in own} - self._row_of.keys()))
        rows = np.zeros((len(block), max(1, *map(len, labels))), dtype=np.int64)
        for document, own in enumerate(labels):
            rows[document, : len(own)] = [self._row_of[label] for label in own]
        return rows

    def words(self, block: Block) -> list[set[str]]:
        """Each document's headings, for its profile. Call `rows` first."""
        labels = (entry.document.labels[:_MOST_LABELS] for entry in block.entries)
        return [set(map(self._word_of.__getitem__, own)) for own in labels]

    def closely_related(self, rows: Ints) -> Bools:
        """Whether each document carries each descriptor's previous indexing or its parent."""
        distinct, inverse = np.unique(rows, return_inverse=True)
        previous = self._rows[distinct, :, _COLUMN[Feature.PREVIOUS_INDEXING]]
        close = previous | self._rows[distinct, :, _COLUMN[Feature.PARENT]]
        related: Bools = close[inverse.reshape(rows.shape)].max(axis=1) > 0
        return related

    def of(
        self, rows: Ints, document: Ints, descriptor: Ints
    ) -> tuple[dict[Feature, Floats], Ints]:
        """Features for these pairs, and the position of the label that is most related, or -1."""
        relations = self._rows[rows[document].T, descriptor]
        strongest = relations.max(axis=0).astype(np.float32) / _FULL
        features = dict(zip(_RELATIONS, strongest.T, strict=True))
        # Only whether there are any. In fitting, their number would count the descriptor that
        # is being predicted, and so give it away.
        features[Feature.HAS_HEADINGS] = np.sign(rows[document].max(axis=1)).astype(np.float32)
        worth = relations @ np.array(list(_WORTH_SHOWING.values()), dtype=np.float32)
        return features, np.where(worth.max(axis=0) >= _FULL / 2, worth.argmax(axis=0), -1)

    def _learn(self, labels: list[str]) -> None:
        known = self._targets.resolve(labels) if labels else {}
        self._row_of |= dict.fromkeys(labels, 0)
        self._word_of |= {label: heading_word(label, known.get(label)) for label in labels}
        if self._filled + len(known) > len(self._rows):
            spare = np.zeros((len(known) + self._filled // 2, *self._rows.shape[1:]), np.uint8)
            self._rows = np.concatenate([self._rows, spare])
        for label, heading in known.items():
            self._relate(heading, self._rows[self._filled])
            self._row_of[label] = self._filled
            self._filled += 1

    def _relate(self, heading: Descriptor, row: Ints) -> None:
        for relation, key, value in sorted(self._lookups(heading), key=lambda lookup: lookup[2]):
            if key in self._index:
                row[self._index[key], _COLUMN[relation]] = value
        words = _words(heading)
        shared = [word for word in words if ("word", word) in self._index]
        if shared:
            overlap = np.zeros(len(row))
            for word in shared:
                overlap[self._index["word", word]] += self._rarity(word)
            row[:, _COLUMN[Feature.COVERS_NAME]] = _FULL * overlap / self._name_weights
            row[:, _COLUMN[Feature.WITHIN_NAME]] = (
                _FULL * overlap / (sum(map(self._rarity, words)) + 1e-3)
            )
        # A descriptor is never evidence for itself, in fitting or in use.
        if heading.id in self._column_of:
            row[self._column_of[heading.id]] = 0

    def _lookups(self, heading: Descriptor) -> Iterator[tuple[Feature, tuple[str, str], int]]:
        yield Feature.PREVIOUS_INDEXING, ("was", _identity(heading)), _FULL
        for number in heading.tree_numbers:
            yield Feature.PARENT, ("child of", number), _FULL
            yield Feature.ANCESTOR, ("under", number), _FULL
            if "." in number:
                yield Feature.SIBLING, ("child of", number.rpartition(".")[0]), _FULL
            for depth, prefix in enumerate(_prefixes(number), 1):
                yield Feature.DESCENDANT, ("at", prefix), _FULL
                yield Feature.SHARED_DEPTH, ("under", prefix), min(depth * 32, _FULL)


def _identity(descriptor: Descriptor) -> str:
    return descriptor.id or name_key(descriptor.name)


def _words(descriptor: Descriptor) -> list[str]:
    return sorted(set(loose_words(descriptor.name).split()) - {","})


def _prefixes(number: str) -> Iterator[str]:
    return accumulate(number.split("."), lambda prefix, part: f"{prefix}.{part}")
