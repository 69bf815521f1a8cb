"""A small perceptron: fitted with scikit-learn, run with NumPy, stored as plain arrays."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from meshdex.arrays import Bools, Floats

_ROWS_AT_ONCE = 4096
_BATCH = 512
# Learning rates, and their shares of the epochs. Without the slow ending, it is ill calibrated.
_SCHEDULE = ((2e-3, 0.6), (5e-4, 0.2), (1e-4, 0.2))


@dataclass(frozen=True)
class Network:
    """Several members, averaged. Each layer is (members, inputs + 1, outputs): bias last."""

    layers: Sequence[Floats]

    def logits(self, features: Floats) -> Floats:
        result = np.empty(len(features), dtype=np.float32)
        for start in range(0, len(features), _ROWS_AT_ONCE):
            values: Floats = features[start : start + _ROWS_AT_ONCE].astype(np.float32, copy=False)
            for depth, layer in enumerate(self.layers):
                if depth:
                    np.maximum(values, 0, out=values)
                values = values @ layer[:, :-1]
                values += layer[:, -1:]
            result[start : start + _ROWS_AT_ONCE] = values.mean(axis=0)[:, 0]
        return result


def fit_network(
    features: Floats,
    relevant: Bools,
    weights: Floats | None = None,
    *,
    hidden: tuple[int, ...] = (48, 24),
    members: int = 3,
    steps: int = 8000,
    penalty: float = 0.02,
) -> Network:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    mean, spread = features.mean(axis=0, dtype=float), features.std(axis=0, dtype=float)
    # A feature that never varied here must stay without effect wherever it does vary.
    scale = np.where(spread > 1e-6, 1 / np.maximum(spread, 0.05), 0)
    standard = ((features - mean) * scale).astype(np.float32)
    epochs = int(np.clip(steps * _BATCH / len(features), 2, 40))
    fitted = []
    for seed in range(members):
        batch = min(_BATCH, len(features))
        member = MLPClassifier(
            hidden, alpha=penalty, batch_size=batch, warm_start=True, random_state=seed
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            for rate, share in _SCHEDULE:
                member.set_params(learning_rate_init=rate, max_iter=max(1, round(share * epochs)))
                member.fit(standard, relevant, sample_weight=weights)
        layers = [np.vstack(pair) for pair in zip(member.coefs_, member.intercepts_, strict=True)]
        layers[0][:-1] *= scale[:, None]
        layers[0][-1] -= mean @ layers[0][:-1]
        fitted.append(layers)
    return Network([np.array(layer, dtype=np.float32) for layer in zip(*fitted, strict=True)])
