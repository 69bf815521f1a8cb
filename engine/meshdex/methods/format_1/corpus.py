"""The second stage: correct a pair's score by what the rest of the corpus says of its descriptor.

Where a descriptor is common, weaker evidence is enough, and a document that resembles its
surest articles is likelier to be one.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from meshdex.arrays import Bools, Floats, Ints
from meshdex.methods.calibrated.names import Feature
from meshdex.methods.columns import Columns
from meshdex.methods.format_1.names import SECOND_STAGE, CorpusFeature
from meshdex.methods.format_1.profiles import HEADING_BUCKETS, WORD_BUCKETS, Profiles

# Each step of similarity, with the two features that count the documents over it.
_Z_STEPS = (
    (3.25, CorpusFeature.RATE_OVER_Z1, CorpusFeature.CANDIDATES_OVER_Z1),
    (4.0, CorpusFeature.RATE_OVER_Z2, CorpusFeature.CANDIDATES_OVER_Z2),
    (4.75, CorpusFeature.RATE_OVER_Z3, CorpusFeature.CANDIDATES_OVER_Z3),
    (5.5, CorpusFeature.RATE_OVER_Z4, CorpusFeature.CANDIDATES_OVER_Z4),
    (6.5, CorpusFeature.RATE_OVER_Z5, CorpusFeature.CANDIDATES_OVER_Z5),
)
# Each field of Profiles, with its two features.
_PROFILES = {
    "meanings": (CorpusFeature.MEANING_RESEMBLANCE, CorpusFeature.MEANING_COHERENCE),
    "words": (CorpusFeature.WORD_RESEMBLANCE, CorpusFeature.WORD_COHERENCE),
    "headings": (CorpusFeature.HEADING_RESEMBLANCE, CorpusFeature.HEADING_COHERENCE),
}


@dataclass(frozen=True)
class Evidence:
    """Pairs after the first stage, with the features in CARRIED.

    `document` is a position in `profiles`. Only candidates are `counted` in the sums, so that an
    exhaustive pass scores them the same.
    """

    document: Ints
    descriptor: Ints
    carried: Columns
    counted: Bools
    profiles: Profiles


class _Tallies(NamedTuple):
    """What is added up over a descriptor's candidates."""

    support: Floats
    expected: Floats
    matched: Floats
    expected_matched: Floats
    candidates: Floats
    over_z: Floats | Bools

    @classmethod
    def of_pairs(cls, carried: Columns) -> Floats:
        """A row per pair."""
        probability = expit(carried[CorpusFeature.FIRST_LOGIT]).astype(float)
        matched = carried[Feature.MATCHED]
        tallies = cls(
            support=probability**2,
            expected=probability,
            matched=matched,
            expected_matched=probability * matched,
            candidates=np.ones(len(carried)),
            over_z=carried[Feature.BEST_Z][:, None] >= np.array([z for z, _, _ in _Z_STEPS]),
        )
        return np.column_stack(tallies)

    @classmethod
    def named(cls, rows: Floats) -> "_Tallies":
        single = len(cls._fields) - 1
        columns: list[Any] = [*rows.T[:single], rows.T[single:]]
        return cls(*columns)


class Survey:
    """Sums over the corpus, with a row per descriptor."""

    def __init__(self, own_headings: Ints, dimensions: int) -> None:
        """`own_headings` is each descriptor's own bucket, which is never evidence for it."""
        self._own_headings = own_headings
        descriptors = len(own_headings)
        self.documents, self.far = np.zeros((2, descriptors))
        self._tallies = np.zeros((descriptors, len(_Tallies._fields) - 1 + len(_Z_STEPS)))
        widths = {"meanings": dimensions, "words": WORD_BUCKETS, "headings": HEADING_BUCKETS}
        self._profile_sums = {kind: np.zeros((descriptors, widths[kind])) for kind in _PROFILES}
        # For each kind of profile, its sums turned for multiplying, and their squared lengths.
        self._centres: dict[str, tuple[Floats, Floats]] = {}

    def add(self, evidence: Evidence, documents: int, far: Ints) -> None:
        """`far` says, by descriptor, how many of the `documents` have nothing to do with it."""
        counted = evidence.counted
        descriptor, own = evidence.descriptor[counted], _Tallies.of_pairs(evidence.carried)[counted]
        self.documents += documents
        self.far += far
        for total, values in zip(self._tallies.T, own.T, strict=True):
            total += np.bincount(descriptor, values, len(total))
        shape = (len(self.far), len(evidence.profiles))
        cells = (descriptor, evidence.document[counted])
        weights = sparse.csr_array((_Tallies.named(own).support, cells), shape)
        for kind, centre in self._profile_sums.items():
            profile = getattr(evidence.profiles, kind)
            if sparse.issparse(profile):
                more = (weights @ profile).tocoo()
                centre[more.row, more.col] += more.data
            else:
                centre += weights @ profile
        self._profile_sums["headings"][np.arange(len(self.far)), self._own_headings] = 0
        self._centres = {}

    def features(self, evidence: Evidence) -> Columns:
        """A counted pair is taken out of the sums, so that it can't support itself."""
        descriptor = evidence.descriptor
        own = _Tallies.of_pairs(evidence.carried) * evidence.counted[:, None]
        others = _Tallies.named((self._tallies[descriptor] - own).clip(0))
        documents = (self.documents[descriptor] - 1).clip(0)

        def rate(tally: Any, usual: float) -> Floats:
            # The floor is the lowest rate in fitting. Under it the network would be guessing.
            return np.asarray(np.log((tally + 10 * usual) / (documents + 10)).clip(-9))

        values = evidence.carried.by_name() | {
            CorpusFeature.SUPPORT: np.log(others.support.clip(max=30) + 0.01),
            CorpusFeature.CORPUS_SIZE: np.log(documents.clip(max=3000) + 1),
            CorpusFeature.EXPECTED_RATE: rate(others.expected, 0.002),
            CorpusFeature.MATCHED_RATE: rate(others.matched, 0.004),
            CorpusFeature.CANDIDATE_RATE: rate(others.candidates, 0.04),
            CorpusFeature.CANDIDATE_SHARE: others.candidates / (documents + 10),
            CorpusFeature.FAR_SHARE: (self.far[descriptor] + 5) / (documents + 10),
            CorpusFeature.SURENESS: (others.support + 0.01) / (others.expected + 0.1),
            CorpusFeature.MATCH_PRECISION: (others.expected_matched + 0.3) / (others.matched + 1),
            CorpusFeature.MATCH_RECALL: (others.expected_matched + 0.05) / (others.expected + 0.1),
        }
        for step, (_, of_all, of_candidates) in enumerate(_Z_STEPS):
            values[of_all] = rate(others.over_z[step], 0.03 / 3**step)
            values[of_candidates] = (others.over_z[step] + 0.2) / (others.candidates + 1)
        for kind, (resemblance, coherence) in _PROFILES.items():
            values[resemblance], length = self._compare(kind, evidence, _Tallies.named(own).support)
            values[coherence] = length / (others.support + 0.01)
        return Columns.of(values, SECOND_STAGE)

    def _compare(self, kind: str, evidence: Evidence, own: Floats) -> tuple[Floats, Floats]:
        """Each profile's cosine to the weighted sum of the other documents', and that sum's length.

        `own` is the weight with which the document is itself in the stored sum.
        """
        if kind not in self._centres:
            sums = self._profile_sums[kind]
            self._centres[kind] = sums.T.astype(np.float32, order="C"), (sums * sums).sum(axis=1)
        document, descriptor = evidence.document, evidence.descriptor
        profile, (centres, squares) = getattr(evidence.profiles, kind), self._centres[kind]
        product = (profile @ centres)[document, descriptor]
        square = (profile * profile).sum(axis=1)[document]
        if kind == "headings" and len(document):
            square = square - profile[document, self._own_headings[descriptor]] ** 2
        length = np.sqrt((squares[descriptor] - 2 * own * product + own**2 * square).clip(0))
        return (product - own * square) / (length + 0.01) / np.sqrt(square.clip(0) + 0.01), length
