"""sclite's dynamic programme, run on a batch of documents at once.

Cell (a, b) holds the cheapest alignment that ends at reference item a and hypothesis item b. Cells on
one anti-diagonal do not depend on each other, so each anti-diagonal of the whole batch is a handful
of NumPy calls. Only the last few are kept, with two bits a cell to find the way back.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bedside.scoring.lattice import Kind

Integers = NDArray[np.signedinteger[Any]]

SUBSTITUTION_COST = 4
GAP_COST = 3
# By `Kind`. sclite adds these in single precision, and its rounding decides some ties.
GAP_COSTS = np.array([GAP_COST, 2, 0.001, 0], dtype=np.float32)


@dataclass(frozen=True, slots=True)
class Side:
    """The references or hypotheses of a batch, indexed [position, document]. Position 0 is the start."""

    lengths: Integers
    words: Integers
    kinds: Integers
    follows: Integers
    preferred: Integers

    def branches(self) -> tuple[Integers, Integers]:
        """The position and document of each item that is not a word after the item before."""
        positions, documents = np.nonzero((self.kinds != Kind.WORD) | (self.reach() > 1))
        return positions, documents

    def reach(self) -> Integers:
        """How many positions each item looks back."""
        return np.arange(len(self.words))[:, None] - np.minimum(self.follows, self.preferred)


class Steps(NamedTuple):
    """The positions paired by each step, in order within each document. Position 0 is a gap."""

    documents: Integers
    references: Integers
    hypotheses: Integers


class Grid:
    def __init__(self, reference: Side, hypothesis: Side) -> None:
        self.reference, self.hypothesis = reference, hypothesis
        self.last_row, self.last_column = len(reference.words) - 1, len(hypothesis.words) - 1
        self.width = len(reference.lengths)
        self.reference_branches, self.hypothesis_branches = reference.branches(), hypothesis.branches()
        self.branching = len(self.reference_branches[0]) + len(self.hypothesis_branches[0]) > 0

        diagonals = np.arange(self.last_row + self.last_column + 1)
        self.first_rows = np.maximum(diagonals - self.last_column, 0)
        self.end_rows = np.minimum(diagonals, self.last_row) + 1
        byte_counts = ((self.end_rows - self.first_rows) * self.width + 7) // 8
        self.byte_starts = np.concatenate([[0], np.cumsum(byte_counts)])
        self.pairs = np.zeros(self.byte_starts[-1], dtype=np.uint8)
        self.deletes = np.zeros_like(self.pairs)

        self.depth = int(reference.reach().max() + hypothesis.reach().max()) + 1
        self.unreachable = SUBSTITUTION_COST * len(diagonals)
        cost_type = np.float32 if self.branching else np.min_scalar_type(-2 * self.unreachable)
        # Indexed [diagonal % depth, row + 1, document]: what lies outside the grid stays unreachable.
        self.costs = np.full((self.depth, self.last_row + 2, self.width), self.unreachable, dtype=cost_type)
        self.costs[0, 1] = 0

    def best_steps(self) -> Steps:
        self._fill()
        return self._trace_back()

    def _fill(self) -> None:
        backwards = self.hypothesis.words[::-1].copy()
        substitution = self.costs.dtype.type(SUBSTITUTION_COST)
        bounds = zip(self.first_rows[1:].tolist(), self.end_rows[1:].tolist(), strict=True)
        for diagonal, (first, end) in enumerate(bounds, 1):
            shift = self.last_column - diagonal
            differs = self.reference.words[first:end] != backwards[first + shift : end + shift]
            paired = self.costs[(diagonal - 2) % self.depth, first:end] + differs * substitution
            after_gap = self.costs[(diagonal - 1) % self.depth, first : end + 1] + GAP_COST
            deleted, inserted = after_gap[:-1], after_gap[1:]
            if self.branching:
                rows, documents = self._branching_cells(diagonal, first, end)
                deleted = deleted.copy()
                cells = rows - first, documents
                paired[cells], deleted[cells], inserted[cells] = self._branch_costs(
                    rows, diagonal - rows, documents
                )
            # On a tie sclite pairs the words, and failing that inserts.
            gap = np.minimum(deleted, inserted)
            stored = slice(self.byte_starts[diagonal], self.byte_starts[diagonal + 1])
            self.pairs[stored] = np.packbits(paired <= gap, bitorder="little")
            self.deletes[stored] = np.packbits(deleted < inserted, bitorder="little")
            np.minimum(paired, gap, out=self.costs[diagonal % self.depth, first + 1 : end + 1])

    def _branching_cells(self, diagonal: int, first: int, end: int) -> tuple[Integers, Integers]:
        rows, row_documents = self.reference_branches
        columns, column_documents = self.hypothesis_branches
        in_rows = slice(*rows.searchsorted((first, end)))
        in_columns = slice(*columns.searchsorted((diagonal - end + 1, diagonal - first + 1)))
        return (
            np.concatenate([rows[in_rows], diagonal - columns[in_columns]]),
            np.concatenate([row_documents[in_rows], column_documents[in_columns]]),
        )

    def _branch_costs(self, rows: Integers, columns: Integers, documents: Integers) -> list[NDArray[Any]]:
        """The costs of pairing, deleting and inserting at these cells, whatever their items are."""

        def cost(row: Integers, column: Integers) -> NDArray[Any]:
            found: NDArray[Any] = self.costs[(row + column) % self.depth, row + 1, documents]
            return found

        row, column = (rows, documents), (columns, documents)
        row_kinds, column_kinds = self.reference.kinds[row], self.hypothesis.kinds[column]
        row_joins, column_joins = _joins(row_kinds, column_kinds)
        paired = cost(*self._before_pair(rows, columns, documents, row_joins, column_joins))
        differs = self.reference.words[row] != self.hypothesis.words[column]
        differs |= (row_kinds == Kind.NOTHING) | (column_kinds == Kind.NOTHING)
        paired[differs & ~row_joins & ~column_joins] += SUBSTITUTION_COST
        deleted = cost(self.reference.follows[row], columns) + GAP_COSTS[row_kinds]
        inserted = cost(rows, self.hypothesis.follows[column]) + GAP_COSTS[column_kinds]
        deleted[column_joins] = inserted[row_joins] = self.unreachable
        return [paired, deleted, inserted]

    def _before_pair(
        self,
        rows: Integers,
        columns: Integers,
        documents: Integers,
        row_joins: NDArray[np.bool_],
        column_joins: NDArray[np.bool_],
    ) -> tuple[Integers, Integers]:
        """At a join, "pairing" takes the preferred alternative and leaves the other side where it is."""
        return (
            np.where(column_joins, rows, self.reference.preferred[rows, documents]),
            np.where(row_joins, columns, self.hypothesis.preferred[columns, documents]),
        )

    def _trace_back(self) -> Steps:
        documents = np.arange(self.width)
        rows, columns = self.reference.lengths, self.hypothesis.lengths
        path = [(rows, columns)]
        while (diagonals := rows + columns).any():
            cells = (rows - self.first_rows[diagonals]) * self.width + documents
            places, bits = self.byte_starts[diagonals] + (cells >> 3), 1 << (cells & 7)
            pairs, deletes = self.pairs[places] & bits, self.deletes[places] & bits
            row, column = (rows, documents), (columns, documents)
            joins = _joins(self.reference.kinds[row], self.hypothesis.kinds[column])
            pair_rows, pair_columns = self._before_pair(rows, columns, documents, *joins)
            rows = np.where(pairs, pair_rows, np.where(deletes, self.reference.follows[row], rows))
            columns = np.where(
                pairs, pair_columns, np.where(deletes, columns, self.hypothesis.follows[column])
            )
            columns = np.maximum(columns, 0)  # a finished document waits at the start
            path.append((rows, columns))
        visited = np.array(path[::-1]).transpose(1, 2, 0)  # [side, document, step]
        taken = np.where(np.diff(visited) > 0, visited[:, :, 1:], 0)
        for side, positions in zip((self.reference, self.hypothesis), taken, strict=True):
            positions[side.kinds[positions, documents[:, None]] >= Kind.NOTHING] = 0
        is_step = taken.any(axis=0)
        return Steps(np.nonzero(is_step)[0], taken[0][is_step], taken[1][is_step])


def _joins(row_kinds: Integers, column_kinds: Integers) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Where both sides join, sclite settles the reference first."""
    row_joins = row_kinds == Kind.JOIN
    return row_joins, (column_kinds == Kind.JOIN) & ~row_joins
