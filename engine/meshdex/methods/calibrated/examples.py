"""Turn documents with known headings into training pairs, each descriptor treated as new."""

import logging
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace

import numpy as np

from meshdex.arrays import Bools, Floats, Ints
from meshdex.block import Block, Entry, Span
from meshdex.methods.calibrated.background import Background
from meshdex.methods.calibrated.features import PairFeatures
from meshdex.methods.calibrated.names import Feature
from meshdex.methods.calibrated.profiles import Profiles
from meshdex.methods.targets import Encode, Resolve, Targets
from meshdex_client.errors import InputError
from meshdex_client.records import Descriptor

logger = logging.getLogger(__name__)

_LEAST_ARTICLES = 3
_LEAST_DESCRIPTORS = 24
_MOST_DESCRIPTORS = 3600
# New descriptors are never as common as Humans or Adult.
_HIGHEST_PREVALENCE = 0.04
_OTHER_PAIRS_SAMPLED = 0.005

# The forms in which users have documents and descriptors, and each one's share of the descriptors.
VIEWS = {"whole": 6, "no headings": 2, "abstract only": 3, "title only": 1, "name only": 1}


@dataclass(frozen=True)
class Examples:
    """Training pairs, ordered by `heading`.

    `article` and `heading` are a row and a column of `TrainingSet.relevant`. The wrong pairs that
    are not candidates are only sampled, and `weights` makes up for that.
    """

    article: Ints
    heading: Ints
    columns: dict[Feature, Floats]
    candidate: Bools
    relevant: Bools
    profiles: Profiles
    far: dict[int, Bools]

    @property
    def weights(self) -> Floats:
        return np.where(self.candidate | self.relevant, 1, 1 / _OTHER_PAIRS_SAMPLED)


class TrainingSet:
    """`relevant` and `judged` have a row per document and a column per descriptor."""

    def __init__(
        self, blocks: Sequence[Block], encode: Encode, resolve: Resolve, trained: Set[str]
    ) -> None:
        """`trained` are the ids of the descriptors that the encoder learned to find."""
        self.blocks, self._encode, self._resolve = blocks, encode, resolve
        documents = [entry.document for block in blocks for entry in block.entries]
        known = resolve({label for document in documents for label in document.labels})
        articles: dict[Descriptor, set[int]] = {}
        for position, document in enumerate(documents):
            for label in filter(known.__contains__, document.labels):
                articles.setdefault(known[label], set()).add(position)
        most = max(_HIGHEST_PREVALENCE * len(documents), 25)
        usable = [d for d, found in articles.items() if _LEAST_ARTICLES <= len(found) <= most]
        if len(usable) < _LEAST_DESCRIPTORS:
            raise InputError(
                f"Fitting needs {_LEAST_DESCRIPTORS} descriptors that are each a known heading of "
                f"{_LEAST_ARTICLES} or more documents, and this index has {len(usable)}. Ingest "
                "more indexed articles, and load the vocabulary that their headings come from."
            )
        # Similarity finds those better than a new one, so a fit on them would trust it too much.
        if len(unseen := [d for d in usable if d.id not in trained]) >= _LEAST_DESCRIPTORS:
            usable = unseen
        else:
            logger.warning(
                "The encoder was trained on nearly all of these headings, so the fit may give new "
                "descriptors probabilities that are too sure."
            )
        # Recent descriptors are the most like new ones, and common ones teach the most. Without
        # rare ones, every descriptor near a cluster of articles would seem to belong on them.
        usable.sort(key=lambda d: (d.year is None, -len(articles[d]), d.name))
        first, rest = usable[: _MOST_DESCRIPTORS * 2 // 3], usable[_MOST_DESCRIPTORS * 2 // 3 :]
        self.descriptors = first + rest[:: 1 + len(rest) // (_MOST_DESCRIPTORS // 3)]
        self.relevant = np.zeros((len(documents), len(self.descriptors)), dtype=bool)
        for column, descriptor in enumerate(self.descriptors):
            self.relevant[list(articles[descriptor]), column] = True
        # An article older than a descriptor lacks it, whatever it is about.
        years = np.array([document.year or 0 for document in documents])
        self.judged = years[:, None] >= np.array([d.year or 0 for d in self.descriptors])
        self.relevant &= self.judged

    def examples(self, background: Background, *, vectors: bool) -> Iterator[Examples]:
        turns = np.repeat(list(VIEWS), list(VIEWS.values()))
        views = np.resize(turns, len(self.descriptors))
        for view in VIEWS:
            yield self._examples(view, np.flatnonzero(views == view), background, vectors)

    def _examples(
        self, view: str, columns: Ints, background: Background, vectors: bool
    ) -> Examples:
        chosen = [self.descriptors[column] for column in columns]
        if view == "name only":
            chosen = [Descriptor(d.name, d.id) for d in chosen]
        features = PairFeatures(
            Targets(chosen, self._encode, self._resolve), background, vectors=vectors
        )
        random, offset, parts, articles = np.random.default_rng(0), 0, [], []
        for block in self.blocks:
            relevant = self.relevant[offset : offset + len(block), columns]
            also = relevant | (random.random(relevant.shape) < _OTHER_PAIRS_SAMPLED)
            parts.append(features.of(Block([_seen_as(view, e) for e in block.entries]), also))
            articles.append(parts[-1].pairs.document + offset)
            offset += len(block)
        document = np.concatenate(articles)
        descriptor = columns[np.concatenate([part.pairs.descriptor for part in parts])]
        rows = np.flatnonzero(self.judged[document, descriptor])
        rows = rows[np.argsort(descriptor[rows], kind="stable")]
        return Examples(
            document[rows],
            descriptor[rows],
            {
                name: np.concatenate([part.columns[name] for part in parts])[rows].astype(
                    np.float16
                )
                for name in parts[0].columns
            },
            np.concatenate([part.candidate for part in parts])[rows],
            self.relevant[document, descriptor][rows],
            Profiles.joined([part.profiles for part in parts]),
            dict(
                zip(columns.tolist(), np.concatenate([part.far for part in parts]).T, strict=True)
            ),
        )


def _seen_as(view: str, entry: Entry) -> Entry:
    document = replace(entry.document, labels=())
    splittable = entry.has_title and len(entry.spans) > 1
    if view == "title only" and splittable:
        return Entry(replace(document, abstract=""), entry.spans[:1], entry.codes[:1])
    if view == "abstract only" and splittable:
        shift = len(document.title) + 1
        spans = [Span(s.start - shift, s.end - shift, s.section) for s in entry.spans[1:]]
        return Entry(replace(document, title=""), spans, entry.codes[1:])
    return entry if view in ("whole", "name only") else replace(entry, document=document)
