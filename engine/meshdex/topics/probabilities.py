"""From the parts' logits to probabilities that are cut at 0.5."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from meshdex.arrays import Floats

CUT = 0.5
# Rounding before the cut keeps a printed probability on the side that it was judged on.
_DECIMALS = 5
_EPSILON = 1e-7


def sigmoid(logits: Floats) -> Floats:
    """In double precision, whatever the logits' own."""
    return np.asarray(special.expit(logits, dtype=np.float64))


def logit(probabilities: Floats) -> Floats:
    """Finite, even for 0 and 1."""
    return np.asarray(special.logit(np.clip(probabilities, _EPSILON, 1 - _EPSILON)))


def mix(transformer: Floats, ngrams: Floats, ngram_share: float) -> Floats:
    return (1 - ngram_share) * transformer + ngram_share * ngrams


def fold(probabilities: Floats, thresholds: Sequence[float], *, at_least_one: bool) -> Floats:
    """Shift each topic's odds so that its threshold lands on 0.5.

    With `at_least_one`, an article's best topic is lifted just over 0.5 if none is there.
    """
    shifted = logit(probabilities) - logit(np.array(thresholds))
    folded = sigmoid(shifted)
    if at_least_one:
        best = np.arange(len(folded)), shifted.argmax(axis=1)
        folded[best] = np.maximum(folded[best], CUT + 10**-_DECIMALS)
    return folded.round(_DECIMALS)
