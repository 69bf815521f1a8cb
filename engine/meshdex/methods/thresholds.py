"""Where to cut a descriptor's scores. A score at the threshold passes."""

from dataclasses import dataclass

import numpy as np

from meshdex.arrays import Bools, Floats

# Two Gaussians fitted to one hump end up about this far apart (Ashman's D), or closer.
_LEAST_SEPARATION = 2.5


@dataclass(frozen=True)
class Mixture:
    threshold: float
    separation: float

    @property
    def separated(self) -> bool:
        return self.separation >= _LEAST_SEPARATION


def two_gaussians(scores: Floats) -> Mixture:
    """The midpoint of the medians of the scores that each of two Gaussians takes."""
    from sklearn.mixture import GaussianMixture

    nothing = Mixture(float(np.max(scores, initial=0)) + 1e-6, 0.0)
    if len(np.unique(scores.round(5))) < 2:
        return nothing
    column = scores.astype(float).reshape(-1, 1)
    mixture = GaussianMixture(2, random_state=0).fit(column)
    component = mixture.predict(column)
    if len(set(component)) < 2:
        return nothing
    threshold = float(np.mean([np.median(scores[component == k]) for k in (0, 1)]))
    gap = abs(np.diff(mixture.means_.ravel())[0])
    separation = float(gap / np.sqrt(mixture.covariances_.mean()))
    return Mixture(threshold, separation)


def best_f1(scores: Floats, relevant: Bools, *, unscored_relevant: int = 0) -> tuple[float, float]:
    """The threshold with the best F1, halfway to the next score down, and that F1."""
    order = np.argsort(-scores, kind="stable")
    ranked = scores[order].astype(float)
    hits = np.cumsum(relevant[order])
    f1 = 2 * hits / (np.arange(1, len(ranked) + 1) + hits[-1] + unscored_relevant)
    below = np.append(ranked[1:], ranked[-1] - 2e-6)
    # No threshold can fall between two equal scores.
    best = int(np.where(ranked > below, f1, -1).argmax())
    return float((ranked[best] + below[best]) / 2), float(f1[best])
