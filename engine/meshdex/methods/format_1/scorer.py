"""Apply a scorer of format 1 to blocks of documents."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from meshdex.arrays import Bools, Floats
from meshdex.block import Block
from meshdex.methods.calibrated.background import Background, Space, heading_word
from meshdex.methods.calibrated.features import PairFeatures, Sight
from meshdex.methods.calibrated.network import Network
from meshdex.methods.columns import Columns
from meshdex.methods.format_1.corpus import Evidence, Survey
from meshdex.methods.format_1.names import CARRIED, CorpusFeature
from meshdex.methods.format_1.profiles import Profiler, heading_bucket
from meshdex.methods.targets import Pairs, Targets

_CANDIDATE_Z, _FAR_Z = 3.25, 1.5
_UNLIKELY_LOGIT = -3.0
_PROBABILITIES = np.arange(0.005, 1, 0.01)
_CUT_PER_F1 = 0.75
_CUTS = (0.12, 0.45)


@dataclass(frozen=True)
class OldScorer:
    """The last three fields are in the files, and are not used."""

    features: tuple[str, ...]
    pair_network: Network
    corpus_network: Network
    prevalence: float
    plain_ratio: tuple[float, float, float]
    vectors: bool


class OldScoring:
    """A scorer, set up for some targets. Survey the corpus before the second stage."""

    def __init__(
        self, scorer: OldScorer, background: Background, targets: Targets, static: Space
    ) -> None:
        self._scorer = scorer
        # Format 1 knows nothing of a descriptor's relatives.
        targets = Targets(targets.descriptors, targets.encode, targets.resolve)
        sight = Sight(static, _CANDIDATE_Z, static_z=None, related_headings=True, of_format_1=True)
        self._features = PairFeatures(targets, background, sight, index_is_static=False)
        self._profiler = Profiler(background)
        buckets = np.array([heading_bucket(heading_word(d.name, d)) for d in targets.descriptors])
        self._survey = Survey(buckets, len(background.mean))
        self._histograms = np.zeros((len(targets), len(_PROBABILITIES)))

    def first_stage(
        self, block: Block, *, exhaustive: bool, survey: bool
    ) -> tuple[Pairs, Evidence]:
        described = self._features.of(block, also=exhaustive)
        features = Columns.of(described.columns, self._scorer.features)
        logits = self._scorer.pair_network.logits(features.matrix)
        carried = Columns.of(described.columns | {CorpusFeature.FIRST_LOGIT: logits}, CARRIED)
        profiles = self._profiler.of(block, described.lines, self._features.headings.words(block))
        pairs, candidate = described.pairs, described.candidate
        evidence = Evidence(pairs.document, pairs.descriptor, carried, candidate, profiles)
        if survey:
            assert described.own_similarities is not None
            near = described.own_similarities.over(_FAR_Z)
            near[pairs.document[candidate], pairs.descriptor[candidate]] = True
            self._survey.add(evidence, len(block), (~near).sum(axis=0))
        return pairs, evidence

    def second_stage(
        self, pairs: Pairs, evidence: Evidence, surveyed: Bools | None = None
    ) -> Pairs:
        """The first stage's `pairs`, with probabilities in place of their similarities.

        `surveyed` says which documents were added to the survey; by default, all.
        """
        if surveyed is not None:
            evidence = replace(evidence, counted=evidence.counted & surveyed[evidence.document])
        first = evidence.carried[CorpusFeature.FIRST_LOGIT].astype(float)
        features = self._survey.features(evidence).matrix
        correction = self._scorer.corpus_network.logits(features) - first
        # The corpus orders unlikely pairs well. For likely ones it is trusted only to lower them,
        # since it over-rates the articles of a subject that is merely nearby.
        trust = expit(_UNLIKELY_LOGIT - first)
        correction *= np.where(correction < 0, (1 + trust) / 2, trust)
        return replace(pairs, score=expit(first + correction))

    def count_for_cuts(self, candidates: Pairs) -> None:
        bins = (candidates.score * len(_PROBABILITIES)).clip(max=len(_PROBABILITIES) - 1)
        np.add.at(self._histograms, (candidates.descriptor, bins.astype(np.int64)), 1)

    def cuts(self) -> Floats:
        """A descriptor with sure articles is cut high, and one with only doubtful ones lower."""
        assigned = self._histograms[:, ::-1].cumsum(axis=1)
        right = (self._histograms * _PROBABILITIES)[:, ::-1].cumsum(axis=1)
        expected_f1 = (2 * right / (assigned + right[:, -1:] + 1)).max(axis=1)
        return np.asarray((_CUT_PER_F1 * expected_f1).clip(*_CUTS).round(2))
