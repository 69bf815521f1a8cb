"""Fit a scorer's two stages."""

from collections.abc import Callable, Sequence

import numpy as np

from meshdex.arrays import Bools, Floats
from meshdex.methods.calibrated.background import Background
from meshdex.methods.calibrated.examples import VIEWS, Examples, TrainingSet
from meshdex.methods.calibrated.names import CorpusFeature, Feature
from meshdex.methods.calibrated.network import Network, fit_network
from meshdex.methods.calibrated.scorer import PLAIN_FEATURES, Scorer, carry
from meshdex.methods.calibrated.simulation import Drawn, simulate
from meshdex.methods.columns import Columns

STEPS = 2 * len(VIEWS) + 2

_EASY_NEGATIVES_KEPT = 0.15
_UNLIKELY_LOGIT = -4.0


def fit_scorer(
    training: TrainingSet, background: Background, *, vectors: bool, step: Callable[[], None]
) -> Scorer:
    """Calls `step` STEPS times."""
    examples = []
    for view in training.examples(background, vectors=vectors):
        examples.append(view)
        step()
    names = tuple(examples[0].columns)
    pair_network = _fit_first_stage(examples, names)
    step()
    drawn: list[Drawn] = []
    for view in examples:
        logits = pair_network.logits(Columns.of(view.columns, names).matrix)
        drawn += simulate(training, view, carry(logits, view.columns))
        step()
    corpus_network = _fit_second_stage(drawn)
    step()
    prevalence = float(training.relevant.sum() / training.judged.sum())
    return Scorer(names, pair_network, corpus_network, prevalence, _plain_ratio(examples), vectors)


def _plain_ratio(examples: Sequence[Examples]) -> tuple[float, float, float]:
    """A logistic regression on a match and the best sentence, with both classes weighing alike."""
    from sklearn.linear_model import LogisticRegression

    features = np.concatenate(
        [carry(np.zeros(len(e.relevant)), e.columns).select(PLAIN_FEATURES) for e in examples],
        dtype=float,
    )
    relevant = np.concatenate([e.relevant for e in examples])
    weights = np.concatenate([e.weights for e in examples])
    weights[~relevant] *= relevant.sum() / weights[~relevant].sum()
    model = LogisticRegression().fit(features, relevant, sample_weight=weights)
    for_match, for_similarity = model.coef_[0].tolist()
    return (for_match, for_similarity, float(model.intercept_[0]))


def _fit_first_stage(examples: Sequence[Examples], names: tuple[str, ...]) -> Network:
    parts = [
        _thinned(
            Columns.of(e.columns, names), e.relevant, e.weights, e.columns[Feature.MATCHED] == 0
        )
        for e in examples
    ]
    return fit_network(*map(np.concatenate, zip(*parts, strict=True)), members=4)


def _fit_second_stage(drawn: Sequence[Drawn]) -> Network:
    parts = [
        _thinned(
            d.features,
            d.relevant,
            d.weights,
            (d.features[CorpusFeature.FIRST_LOGIT] < _UNLIKELY_LOGIT) & d.large,
        )
        for d in drawn
    ]
    return fit_network(*map(np.concatenate, zip(*parts, strict=True)), hidden=(24, 12), steps=4000)


def _thinned(
    features: Columns, relevant: Bools, weights: Floats, easy: Bools
) -> tuple[Floats, Bools, Floats]:
    """Most pairs are `easy` and wrong. Keeping a weighted sample of them makes fitting quick."""
    easy = easy & ~relevant & (weights <= 1)
    keep = ~easy | (np.random.default_rng(len(easy)).random(len(easy)) < _EASY_NEGATIVES_KEPT)
    return (
        features.matrix[keep],
        relevant[keep],
        np.where(easy, weights / _EASY_NEGATIVES_KEPT, weights)[keep],
    )
