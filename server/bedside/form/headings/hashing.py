"""Tables keyed by the hash of a string, so that a trained file holds none of its training text."""

import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Hashes = NDArray[np.uint32]


def hashes(strings: Iterable[str]) -> Hashes:
    return np.array([zlib.crc32(string.encode()) for string in strings], dtype=np.uint32)


def rows_of(keys: Hashes, wanted: Hashes) -> NDArray[np.intp]:
    """Where each wanted hash stands in the sorted `keys`, or len(keys) if it is not there."""
    rows = np.searchsorted(keys, wanted)
    return np.where(keys.take(rows, mode="clip") == wanted, rows, len(keys))
