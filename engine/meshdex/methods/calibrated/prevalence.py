"""Estimate how common a descriptor is, and where to cut it, from histograms of its scores."""

import numpy as np
from scipy.special import expit, logit

from meshdex.arrays import Floats, Ints

LOG_RATIOS = np.arange(-10, 10, 0.25)
PROBABILITIES = np.arange(0.005, 1, 0.01)

# The constants here were chosen on descriptors of the training set.
# Under a tenth, the estimate is mostly the noise of nearby subjects. Over a half, or with few
# unrelated documents, the corpus is more likely to be about something broader.
_ENRICHED = (0.1, 0.5)
_LEAST_FAR_SHARE = 0.3
_LEAST_ARTICLES = 8
# With true probabilities, the best cut is half of the F1 that it gives. Cutting a little higher
# keeps the descriptors that are on no article from costing precision.
_CUT_PER_F1 = 0.75
_CUTS = (0.12, 0.45)


def count_into(histograms: Floats, descriptor: Ints, values: Floats, centres: Floats) -> None:
    bins = np.round((values - centres[0]) / (centres[1] - centres[0])).clip(0, len(centres) - 1)
    cells = descriptor * len(centres) + bins.astype(np.int64)
    histograms += np.bincount(cells, minlength=histograms.size).reshape(histograms.shape)


def enriched_shares(histograms: Floats, documents: Floats, far: Floats) -> Floats:
    """Each descriptor's prevalence if the corpus seems gathered on its subject, else 0.

    Expectation-maximization finds it from a likelihood ratio for every document.
    """
    share = np.full(len(histograms), 0.2)
    for _ in range(40):
        chances = expit(LOG_RATIOS + logit(share)[:, None])
        expected = (histograms * chances).sum(axis=1)
        share = (expected / documents.clip(1)).clip(1e-5, 0.999)
    enriched = (
        (histograms.sum(axis=1) == documents)
        & (_ENRICHED[0] < share)
        & (share < _ENRICHED[1])
        & (expected >= _LEAST_ARTICLES)
        # The estimate must come from clear articles, not from many that are faintly similar.
        & ((histograms * chances**2).sum(axis=1) >= expected / 2)
        & (far >= _LEAST_FAR_SHARE * documents)
    )
    return np.where(enriched, share, 0)


def cuts(histograms: Floats) -> Floats:
    """A descriptor with sure articles is cut high, and one with only doubtful ones lower."""
    assigned = histograms[:, ::-1].cumsum(axis=1)
    right = (histograms * PROBABILITIES)[:, ::-1].cumsum(axis=1)
    expected_f1 = (2 * right / (assigned + right[:, -1:] + 1)).max(axis=1)
    return np.asarray((_CUT_PER_F1 * expected_f1).clip(*_CUTS).round(2))
