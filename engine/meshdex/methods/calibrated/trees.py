"""Boosted trees that ask the same question all along each level, so that NumPy can run them fast.

They err differently from a network, and the mean of the two is better than either.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from meshdex.arrays import Bools, Floats, Ints

_TREES, _DEPTH, _RATE, _PENALTY = 300, 6, 0.1, 10.0
_BINS = 32
# Each question is the best about this many features, on this share of the pairs.
_FEATURES_TRIED, _SHARE_SEEN = 16, 0.4
_ROWS_AT_ONCE = 128


@dataclass(frozen=True)
class Trees:
    """By tree and level: the feature asked about, and the value that it may be over.

    The answers, as the bits of a number, choose one of the tree's `leaves`.
    """

    features: Ints
    values: Floats
    leaves: Floats

    @classmethod
    def mean_of(cls, several: Sequence["Trees"]) -> "Trees":
        return cls(
            np.concatenate([one.features for one in several]),
            np.concatenate([one.values for one in several]),
            np.concatenate([one.leaves for one in several]) / len(several),
        )

    def logits(self, features: Floats) -> Floats:
        result, trees = np.empty(len(features), dtype=np.float32), np.arange(len(self.leaves))
        # The values were chosen among features that were kept at half precision.
        by_feature = features.T.astype(np.float16).astype(np.float32)
        for start in range(0, len(features), _ROWS_AT_ONCE):
            some = np.ascontiguousarray(by_feature[:, start : start + _ROWS_AT_ONCE])
            leaf = np.zeros((len(trees), some.shape[1]), dtype=np.uint8)
            for asked, values in zip(self.features.T, self.values.T, strict=True):
                leaf += leaf
                leaf += (some[asked] > values[:, None]).view(np.uint8)
            chosen = self.leaves.take(leaf + trees[:, None] * self.leaves.shape[1])
            result[start : start + _ROWS_AT_ONCE] = chosen.sum(axis=0, dtype=float)
        return result


def fit_trees(features: Floats, relevant: Bools, seed: int) -> Trees:
    random, shares = np.random.default_rng(seed), np.linspace(0, 1, _BINS + 1)[1:-1]
    columns = features.T.astype(np.float32)
    edges = np.array([_edges(column, shares) for column in columns])
    bins = np.array(
        [own.searchsorted(column) for own, column in zip(edges, columns, strict=True)], np.uint8
    )
    usual = logit((relevant.sum() + 0.5) / (len(relevant) + 1))
    logits, leaves = np.full(len(relevant), usual), np.zeros((_TREES, 1 << _DEPTH), np.float32)
    questions = np.zeros((_TREES, _DEPTH, 2), dtype=np.int64)
    for tree in range(_TREES):
        chance = expit(logits)
        slope, curve = relevant - chance, chance * (1 - chance)
        seen = np.flatnonzero(random.random(len(logits)) < _SHARE_SEEN)
        leaf = np.zeros(len(logits), dtype=np.int64)
        for level in range(_DEPTH):
            tried = random.permutation(len(bins))[:_FEATURES_TRIED]
            cells = bins[tried].take(seen, axis=1) + leaf[seen] * _BINS
            gains = _gains(cells, slope[seen], curve[seen], 1 << level)
            best, edge = np.unravel_index(gains.argmax(), gains.shape)
            questions[tree, level] = tried[best], edge
            leaf = 2 * leaf + (bins[tried[best]] > edge)
        total, weight = (np.bincount(leaf, values, 1 << _DEPTH) for values in (slope, curve))
        leaves[tree] = _RATE * total / (weight + _PENALTY)
        logits += leaves[tree, leaf]
    leaves[0] += usual
    return Trees(questions[..., 0], edges[questions[..., 0], questions[..., 1]], leaves)


def _edges(column: Floats, shares: Floats) -> Floats:
    """Quantiles of the values over the lowest, which many features nearly always have."""
    lowest = column.min()
    others = column[column > lowest] if (column > lowest).any() else column
    return np.append(lowest, np.quantile(others, shares[1:] - shares[0] / 2, method="lower"))


def _gains(cells: Ints, slope: Floats, curve: Floats, leaves: int) -> Floats:
    """By feature and edge. `cells` has each pair's leaf and bin as one number, by feature."""
    total, weight = (
        np.array([np.bincount(own, values, leaves * _BINS) for own in cells])
        .reshape(len(cells), leaves, _BINS)
        .cumsum(axis=2)
        for values in (slope, curve)
    )
    under = total**2 / (weight + _PENALTY)
    over = (total[..., -1:] - total) ** 2 / (weight[..., -1:] - weight + _PENALTY)
    return np.asarray((under + over).sum(axis=1)[:, :-1])
