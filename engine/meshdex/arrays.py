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


def ranges(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Every position of these ranges, one range after another, and where each range begins."""
    firsts = np.cumsum(sizes) - sizes
    return np.arange(sizes.sum()) + np.repeat(starts - firsts, sizes), firsts


def first_in_each(group: Ints, order: Floats, most: int) -> Ints:
    """The positions of each group's `most` items that come first in `order`."""
    rows = np.lexsort((order, group))
    place_in_group = np.arange(len(rows)) - np.searchsorted(group[rows], group[rows])
    return rows[place_in_group < most]


def used_columns(matrix: Any) -> tuple[Ints, Any]:
    """The columns of a CSR matrix that are in use, and the matrix of those alone."""
    is_used = np.zeros(matrix.shape[1], dtype=bool)
    is_used[matrix.indices] = True
    used, columns = (
        np.flatnonzero(is_used),
        (np.cumsum(is_used, dtype=np.int32) - 1)[matrix.indices],
    )
    return used, type(matrix)((matrix.data, columns, matrix.indptr), (matrix.shape[0], len(used)))


def sample(keys: Ints, size: int) -> Ints:
    """At most `size` of them, the same ones each time."""
    return keys if len(keys) <= size else np.random.default_rng(0).choice(keys, size, replace=False)


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
