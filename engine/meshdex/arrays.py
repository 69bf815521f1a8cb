"""Array types, and the few operations on them that every layer needs."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

T = TypeVar("T")


def unit(vectors: NDArray[Any]) -> Floats:
    """Scale each row to length one. A row of zeros stays as it is."""
    rows = np.array(vectors, dtype=np.float32)
    lengths = np.sqrt(np.einsum("...i,...i->...", rows, rows))
    rows /= np.maximum(lengths, 1e-12)[..., None]
    return rows


def sample(keys: Ints, size: int) -> Ints:
    """At most `size` of them, the same ones each time."""
    return keys if len(keys) <= size else np.random.default_rng(0).choice(keys, size, replace=False)


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
