"""Apply a fitted scorer to blocks of documents."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from meshdex.arrays import Bools, Floats
from meshdex.block import Block
from meshdex.methods.calibrated.background import Background
from meshdex.methods.calibrated.corpus import Evidence, Survey
from meshdex.methods.calibrated.features import PairFeatures, own_headings
from meshdex.methods.calibrated.names import CARRIED, CorpusFeature, Feature
from meshdex.methods.calibrated.network import Network
from meshdex.methods.calibrated.prevalence import LOG_RATIOS, count_into, enriched_shares
from meshdex.methods.columns import Columns
from meshdex.methods.targets import Pairs, Targets

# The corpus may be taken to be gathered on a descriptor's subject only in a run of at most this
# many descriptors. Such a run also scores every pair, since choosing candidates would save little.
FEW_DESCRIPTORS = 10

PLAIN_FEATURES = (Feature.MATCHED, Feature.BEST_Z)

_UNLIKELY_LOGIT = -3.0


@dataclass(frozen=True)
class Scorer:
    """One that doesn't use `vectors` reads only words and headings, so it suits any encoder."""

    features: tuple[str, ...]
    pair_network: Network
    corpus_network: Network
    prevalence: float
    plain_ratio: tuple[float, float, float]
    vectors: bool

    def log_ratios(self, carried: Columns) -> Floats:
        """How much likelier each pair's evidence is if it is right than if it is wrong.

        The first stage expects a very specific descriptor to be rare in any corpus, so its ratio
        is averaged with a plain one, from a term match and the best sentence alone.
        """
        *weights, intercept = self.plain_ratio
        plain = carried.select(PLAIN_FEATURES) @ np.array(weights) + intercept
        fitted = carried[CorpusFeature.FIRST_LOGIT] - logit(self.prevalence)
        return np.asarray(np.logaddexp(fitted, plain) - np.log(2))


class Scoring:
    """A scorer, set up for some targets. Survey the corpus before the second stage."""

    def __init__(self, scorer: Scorer, background: Background, targets: Targets) -> None:
        self._scorer = scorer
        self._features = PairFeatures(targets, background, vectors=scorer.vectors)
        dimensions = len(background.mean) if scorer.vectors else 0
        self.survey = Survey(own_headings(targets.descriptors), dimensions)
        self._few = len(targets) <= FEW_DESCRIPTORS

    def first_stage(
        self, block: Block, *, exhaustive: bool, survey: bool
    ) -> tuple[Pairs, Evidence]:
        described = self._features.of(block, also=exhaustive or self._few)
        features = Columns.of(described.columns, self._scorer.features)
        logits = self._scorer.pair_network.logits(features.matrix)
        pairs, carried = described.pairs, carry(logits, described.columns)
        evidence = Evidence(
            pairs.document, pairs.descriptor, carried, described.candidate, described.profiles
        )
        if survey:
            self.survey.add(evidence, len(block), described.far.sum(axis=0))
            ratios = self._scorer.log_ratios(carried)
            count_into(self.survey.log_ratios, pairs.descriptor, ratios, LOG_RATIOS)
        return pairs, evidence

    def second_stage(
        self, pairs: Pairs, evidence: Evidence, surveyed: Bools | None = None
    ) -> Pairs:
        """The first stage's `pairs`, with probabilities in place of their similarities.

        `surveyed` says which documents were added to the survey; by default, all.
        """
        candidate = evidence.counted
        if surveyed is not None:
            evidence = replace(evidence, counted=candidate & surveyed[evidence.document])
        first = evidence.carried[CorpusFeature.FIRST_LOGIT].astype(float)
        correction = (
            self._scorer.corpus_network.logits(self.survey.features(evidence).matrix) - first
        )
        # The corpus orders unlikely pairs well. For likely ones it is trusted only to lower them,
        # since it over-rates the articles of a subject that is merely nearby.
        trust = expit(_UNLIKELY_LOGIT - first)
        correction *= np.where(correction < 0, (1 + trust) / 2, trust)
        if not self._scorer.vectors:
            # Pairs with no words in common score next to nothing, and similarity orders those.
            correction += np.where(candidate, 0, 4 * (pairs.score - 1))
        share = self.enriched_shares()[pairs.descriptor]
        adjusted = self._scorer.log_ratios(evidence.carried) + logit(share.clip(1e-9))
        return replace(pairs, score=expit(np.where(share > 0, adjusted, first + correction)))

    def enriched_shares(self) -> Floats:
        survey = self.survey
        # Without similarity, an unnamed article looks like any other, and the estimate runs away.
        if not (self._few and self._scorer.vectors):
            return np.zeros(len(survey.sums))
        return enriched_shares(survey.log_ratios, survey.documents, survey.far)


def carry(logits: Floats, columns: dict[Feature, Floats]) -> Columns:
    """What the second stage is handed. A scorer without vectors hands it zeros for cosines."""
    values: dict[str, Floats] = dict.fromkeys(CARRIED, np.zeros_like(logits))
    values.update(columns.items())
    return Columns.of(values | {CorpusFeature.FIRST_LOGIT: logits}, CARRIED)
