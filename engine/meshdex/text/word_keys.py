"""A number for each word of a long text, worked out for all of them at once."""

import numpy as np

from meshdex.arrays import Ints

_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], dtype=np.uint64)
_ODD = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], dtype=np.uint64)


def word_keys(text: str) -> Ints:
    """One for each word that stands between two spaces. Its high bits are the best mixed.

    It is made from a word's length and its first and last eight bytes, so only two words of more
    than sixteen bytes can be mistaken for each other.
    """
    data = text.encode() + bytes(8)
    spaces = np.flatnonzero(np.frombuffer(data, np.uint8) == ord(" "))
    starts, lengths = spaces[:-1] + 1, np.diff(spaces) - 1
    eight_from = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    keys = (eight_from[starts] & _MASKS[np.minimum(lengths, 8)]) * _ODD[0]
    long = np.flatnonzero(lengths > 8)
    lasts = eight_from[starts[long] + lengths[long] - 8]
    keys[long] += (lasts ^ lasts >> np.uint64(29)) * _ODD[1] + lengths[long].astype(
        np.uint64
    ) * _ODD[2]
    return np.asarray(keys >> np.uint64(1), dtype=np.int64)
