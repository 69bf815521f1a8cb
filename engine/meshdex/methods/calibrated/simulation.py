"""Draw corpora of many sizes and subjects from one training set, to fit the second stage."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from meshdex.arrays import Bools, Floats, Ints
from meshdex.methods.calibrated.corpus import Evidence, Survey
from meshdex.methods.calibrated.examples import Examples, TrainingSet
from meshdex.methods.calibrated.features import own_headings
from meshdex.methods.columns import Columns

_SMALLEST_CORPUS = 20
_LEAST_ARTICLES_FOR_A_TOPIC = 8


@dataclass(frozen=True)
class Drawn:
    """One descriptor's pairs in one corpus."""

    features: Columns
    relevant: Bools
    weights: Floats
    large: bool


def simulate(training: TrainingSet, examples: Examples, carried: Columns) -> Iterator[Drawn]:
    """`carried` is what the first stage gives for each of the `examples`."""
    random = np.random.default_rng(0)
    centroids = np.concatenate([block.centroids for block in training.blocks])
    columns, starts = np.unique(examples.heading, return_index=True)
    weights = examples.weights
    for column, rows in zip(columns, np.split(np.arange(len(carried)), starts[1:]), strict=True):
        own_heading = own_headings([training.descriptors[column]])
        relevant, judged = training.relevant[:, column], training.judged[:, column]
        for members, growth in _corpora(relevant, judged, centroids, random):
            chosen = rows[np.isin(examples.article[rows], members, kind="table")]
            if not len(chosen):
                continue
            profiles = examples.profiles[examples.article[chosen]]
            positions = np.arange(len(chosen))
            evidence = Evidence(
                positions, positions * 0, carried.rows(chosen), examples.candidate[chosen], profiles
            )
            survey = Survey(own_heading, profiles.meanings.shape[1])
            survey.add(evidence, len(members), examples.far[column][members].sum(keepdims=True))
            features = survey.features(evidence, growth)
            yield Drawn(features, examples.relevant[chosen], weights[chosen], len(members) > 1000)


def _corpora(
    relevant: Bools, judged: Bools, centroids: Floats, random: np.random.Generator
) -> Iterator[tuple[Ints, float]]:
    """Documents, and how many times larger a corpus they are to stand for."""
    everything, articles = np.flatnonzero(judged), np.flatnonzero(relevant)
    if not len(articles):
        return

    def between(low: float, high: float) -> float:
        return float(np.exp(random.uniform(np.log(low), np.log(max(low, high)))))

    def sample(documents: Ints, size: float) -> Ints:
        return random.choice(documents, min(len(documents), round(size)), replace=False)

    yield sample(everything, between(len(everything) / 4, len(everything))), 1
    yield sample(everything, between(_SMALLEST_CORPUS, 1000)), 1
    if len(articles) >= _LEAST_ARTICLES_FOR_A_TOPIC:
        # An export on a nearby subject, which the descriptor did not select.
        near = everything[np.argsort(-(centroids @ centroids[random.choice(articles)])[everything])]
        topic = near[1 : round(between(200, 2000))]
        yield sample(topic, between(_SMALLEST_CORPUS, 500)), between(1, 10)
