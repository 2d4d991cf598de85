"""The tagger's files. Their tables are keyed by hashes, so that they hold none of the training text."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bedside.errors import BedsideError

Floats = NDArray[np.float32]
Hashes = NDArray[np.uint32]


def hashes(strings: Iterable[str]) -> Hashes:
    return np.array([zlib.crc32(string.encode()) for string in strings], dtype=np.uint32)


def rows_of(keys: Hashes, wanted: Hashes) -> NDArray[np.intp]:
    """Where each wanted hash stands in the sorted `keys`, or len(keys) if it is not there."""
    rows = np.searchsorted(keys, wanted)
    return np.where(keys.take(rows, mode="clip") == wanted, rows, len(keys))


def write_arrays(path: Path, **arrays: Any) -> None:
    """Replaces the file in one step, so that a server starting meanwhile reads the old or the new."""
    partial = path.parent / f"{path.name}.partial.npz"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez_compressed(partial, **arrays)
        partial.replace(path)
    except OSError as error:
        raise BedsideError(f"Cannot write {path}: {error.strerror}.") from error
