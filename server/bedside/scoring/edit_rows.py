"""Rows of the edit-distance table against one fixed text, which can be extended, forked and merged."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Row(NamedTuple):
    """The distance to each beginning of the text. Neighbours differ by at most 1, so bits hold it."""

    first: int
    rises: int
    falls: int


class EditRows:
    def __init__(self, tokens: Sequence[str]) -> None:
        self.length = len(tokens)
        self.start = Row(0, (1 << self.length) - 1, 0)
        self.places: dict[str, int] = {}
        for index, token in enumerate(tokens):
            self.places[token] = self.places.get(token, 0) | 1 << index

    def advance(self, row: Row, tokens: Iterable[str]) -> Row:
        """Myers' bit-parallel step (1999), in Hyyrö's form, once for each token."""
        first, rises, falls = row
        every = self.start.rises
        for token in tokens:
            matches = self.places.get(token, 0)
            same_as_diagonal = (((matches & rises) + rises) ^ rises) | matches | falls
            grew = (falls | (every ^ (same_as_diagonal | rises))) << 1 | 1
            shrank = (rises & same_as_diagonal) << 1
            rises = (shrank | (every ^ (same_as_diagonal | grew))) & every
            falls = grew & same_as_diagonal & every
            first += 1
        return Row(first, rises, falls)

    def costs(self, row: Row) -> NDArray[np.int32]:
        changes = self._unpack(row.rises << 1) - self._unpack(row.falls << 1)
        costs: NDArray[np.int32] = changes.cumsum(dtype=np.int32) + row.first
        return costs

    def least(self, rows: Sequence[Row]) -> Row:
        if len(rows) == 1:
            return rows[0]
        costs = np.minimum.reduce([self.costs(row) for row in rows])
        return Row(int(costs[0]), _pack(costs[1:] > costs[:-1]), _pack(costs[1:] < costs[:-1]))

    def _unpack(self, bits: int) -> NDArray[np.int8]:
        packed = np.frombuffer(bits.to_bytes(self.length // 8 + 1, "little"), dtype=np.uint8)
        return np.unpackbits(packed, count=self.length + 1, bitorder="little").view(np.int8)


def _pack(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
