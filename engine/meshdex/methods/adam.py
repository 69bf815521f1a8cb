"""AdamW, for the small models that `calibrate` fits without torch."""

import math
from collections.abc import Iterator

import numpy as np

from meshdex.arrays import Floats, Ints

_WARM_UP = 0.1
_FIRST, _SECOND = 0.9, 0.999


class Adam:
    """Iterate over it for the steps. The rate rises, then falls to nothing along a cosine.

    Without that slow ending, a model's probabilities are ill calibrated.
    """

    def __init__(self, steps: int, rate: float) -> None:
        self.steps, self._highest = steps, rate
        self._step, self._rate = 0, 0.0
        self._moments: dict[int, Floats] = {}

    def __iter__(self) -> Iterator[int]:
        for step in range(1, self.steps + 1):
            done = step / self.steps
            falling = (1 + math.cos(math.pi * max(done - _WARM_UP, 0) / (1 - _WARM_UP))) / 2
            self._step, self._rate = step, self._highest * min(done / _WARM_UP, falling)
            yield step

    def update(
        self, values: Floats, gradient: Floats, *, decay: float = 0, rows: Ints | None = None
    ) -> None:
        """Change `values` in place. With `rows`, the gradient is of those alone."""
        if id(values) not in self._moments:
            self._moments[id(values)] = np.zeros((2, *values.shape), dtype=np.float32)
        firsts, seconds = self._moments[id(values)]
        part = slice(None) if rows is None else rows
        first = firsts[part] = _FIRST * firsts[part] + (1 - _FIRST) * gradient
        # The floor keeps unused weights' moments from becoming denormal numbers, which are slow.
        squares = gradient * gradient + 1e-20
        second = seconds[part] = _SECOND * seconds[part] + (1 - _SECOND) * squares
        size = self._rate * math.sqrt(1 - _SECOND**self._step) / (1 - _FIRST**self._step)
        values[part] = values[part] * (1 - self._rate * decay) - size * first / np.sqrt(second)
        if self._step % 100 == 0:
            for array in (firsts, values):
                array[np.abs(array) < 1e-15] = 0
