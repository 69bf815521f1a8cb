"""A small perceptron, fitted and run with NumPy and stored as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import expit, logit

from meshdex.arrays import Bools, Floats
from meshdex.methods.adam import Adam

_ROWS_AT_ONCE = 1024
_BATCH = 512
_MOST_EPOCHS = 60


@dataclass(frozen=True)
class Network:
    """Several members, averaged. Each layer is (members, inputs + 1, outputs): bias last."""

    layers: Sequence[Floats]

    def logits(self, features: Floats) -> Floats:
        return np.asarray(self.logits_by_member(features).mean(axis=0))

    def logits_by_member(self, features: Floats) -> Floats:
        result = np.empty((len(self.layers[0]), len(features)), dtype=np.float32)
        for start in range(0, len(features), _ROWS_AT_ONCE):
            values: Floats = features[start : start + _ROWS_AT_ONCE].astype(np.float32, copy=False)
            for depth, layer in enumerate(self.layers):
                if depth:
                    np.maximum(values, 0, out=values)
                values = values @ layer[:, :-1]
                values += layer[:, -1:]
            result[:, start : start + _ROWS_AT_ONCE] = values[..., 0]
        return result


def fit_network(
    features: Floats,
    relevant: Bools,
    weights: Floats,
    *,
    hidden: tuple[int, ...] = (64, 32),
    steps: int = 6000,
    decay: float = 0.3,
    offsets: Floats | None = None,
) -> Network:
    """`weights` has a row for each member. Given `offsets`, it learns what to add to them."""
    random, members = np.random.default_rng(0), len(weights)
    mean = features.mean(axis=0, dtype=float).astype(np.float32)
    spread = np.array([column.std(dtype=float) for column in features.T], dtype=np.float32)
    # A feature that never varied here must stay without effect wherever it does vary.
    scale = np.where(spread > 1e-4, 1 / np.maximum(spread, 0.05), 0).astype(np.float32)
    sizes = list(pairwise((features.shape[1], *hidden, 1)))
    matrices = [random.standard_normal((members, i, o), np.float32) / i**0.5 for i, o in sizes]
    biases = [np.zeros((members, 1, o), np.float32) for _, o in sizes]
    if offsets is None:
        biases[-1] += logit(np.average(relevant, weights=weights.sum(axis=0)).clip(1e-3, 0.5))
    else:
        matrices[-1] /= 10
    steps = min(steps, max(_MOST_EPOCHS * len(features) // _BATCH, steps // 10))
    adam = Adam(steps, rate=4e-3)
    for _ in adam:
        rows = random.integers(len(features), size=_BATCH)
        inputs = [(features[rows] - mean) * scale]
        for matrix, bias in zip(matrices[:-1], biases[:-1], strict=True):
            inputs.append(np.maximum(inputs[-1] @ matrix + bias, 0))
        logits = (inputs[-1] @ matrices[-1] + biases[-1])[..., 0]
        errors = expit(logits if offsets is None else logits + offsets[rows]) - relevant[rows]
        gradient = (errors * weights[:, rows]).astype(np.float32)[..., None]
        for depth in reversed(range(len(sizes))):
            of_matrix = inputs[depth].swapaxes(-1, -2) @ gradient
            adam.update(biases[depth], gradient.sum(axis=1, keepdims=True))
            if depth:
                gradient = (gradient @ matrices[depth].swapaxes(1, 2)) * (inputs[depth] > 0)
            adam.update(matrices[depth], of_matrix, decay=decay)
    matrices[0] *= scale[:, None]
    biases[0] -= mean[None] @ matrices[0]
    return Network([np.concatenate(pair, axis=1) for pair in zip(matrices, biases, strict=True)])
