"""Word vectors, which let the tagger treat a word that it has never seen like those it has."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bedside.form.headings.arrays import Floats, Hashes, hashes, rows_of, write_arrays

DIMENSIONS = 32
INT8_SCALE = 127


@dataclass(frozen=True, eq=False)
class WordVectors:
    """`vectors` and `zipfs` have a row for each key, then one of zeros for every other word."""

    keys: Hashes
    vectors: NDArray[np.int8]  # of length INT8_SCALE
    zipfs: NDArray[np.float16]

    @classmethod
    def read(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)

    def write(self, path: Path) -> None:
        write_arrays(path, keys=self.keys, vectors=self.vectors, zipfs=self.zipfs)

    def look_up(self, words: Sequence[str]) -> tuple[Floats, Floats]:
        """The unit vector of each lower-case word, and how common it is on the Zipf scale."""
        rows = rows_of(self.keys, hashes(words))
        return (self.vectors[rows] / INT8_SCALE).astype(np.float32), self.zipfs[rows].astype(np.float32)
