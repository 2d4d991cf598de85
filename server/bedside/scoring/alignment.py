"""Word alignments of many documents, with the same choices as NIST's sclite."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain, count

import numpy as np

from bedside.errors import BedsideError
from bedside.scoring.grid import Grid, Integers, Side
from bedside.scoring.lattice import Kind, Lattice

GAP = 0  # the id of the empty word, which stands opposite a deletion or an insertion
MAX_CELLS = 4_000_000_000  # a gigabyte at two bits a cell: 63,000 words against 63,000
BATCH_ITEMS = 50_000  # about what keeps an anti-diagonal of a batch in the processor's cache
BATCH_CELLS = 100_000_000


class Operation(IntEnum):
    CORRECT = 0
    SUBSTITUTION = 1
    DELETION = 2
    INSERTION = 3


@dataclass(frozen=True, slots=True)
class Alignments:
    """The steps of all documents end to end. Document i has those from `starts[i]` to `starts[i + 1]`."""

    vocabulary: list[str]  # by id
    starts: Integers
    operations: Integers
    reference_ids: Integers
    hypothesis_ids: Integers
    reference_positions: Integers  # in the document's lattice, from 1
    hypothesis_positions: Integers

    def documents(self) -> Integers:
        """The document of each step."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def counts(self) -> Integers:
        """Indexed [document, operation]."""
        size = (len(self.starts) - 1) * len(Operation)
        tally = np.bincount(self.documents() * len(Operation) + self.operations, minlength=size)
        return tally.reshape(-1, len(Operation))

    def steps(self, document: int) -> Iterator[tuple[Operation, str, str]]:
        """Each operation with its reference word and hypothesis word, one of which may be empty."""
        span = slice(self.starts[document], self.starts[document + 1])
        return zip(
            map(list(Operation).__getitem__, self.operations[span].tolist()),
            map(self.vocabulary.__getitem__, self.reference_ids[span].tolist()),
            map(self.vocabulary.__getitem__, self.hypothesis_ids[span].tolist()),
            strict=True,
        )


def align(
    references: Sequence[Lattice], hypotheses: Sequence[Lattice], fold: Callable[[str], str] = str
) -> Alignments:
    """Words match if `fold` makes them equal. The vocabulary holds them folded."""
    ids: dict[str, int] = defaultdict(count(GAP + 1).__next__, {"": GAP})
    said, heard = _Corpus(references, fold, ids), _Corpus(hypotheses, fold, ids)
    parts = [np.zeros((6, 0), dtype=np.int32)]
    for batch in _batches(said.lengths, heard.lengths):
        reference, hypothesis = said.side(batch), heard.side(batch)
        documents, rows, columns = Grid(reference, hypothesis).best_steps()
        said_ids, heard_ids = reference.words[rows, documents], hypothesis.words[columns, documents]
        operations = np.select(
            [said_ids == heard_ids, heard_ids == GAP, said_ids == GAP],
            [Operation.CORRECT, Operation.DELETION, Operation.INSERTION],
            Operation.SUBSTITUTION,
        )
        optional = np.maximum(reference.kinds[rows, documents], hypothesis.kinds[columns, documents])
        operations[(optional == Kind.OPTIONAL) & (operations != Operation.SUBSTITUTION)] = Operation.CORRECT
        parts.append(
            np.array([batch[documents], operations, said_ids, heard_ids, rows, columns], dtype=np.int32)
        )
    steps = np.concatenate(parts, axis=1)
    documents, *columns_of_steps = steps.take(np.argsort(steps[0], kind="stable"), axis=1)
    starts = documents.searchsorted(np.arange(len(references) + 1))
    return Alignments(list(ids), starts, *columns_of_steps)


class _Corpus:
    """One side's word ids, end to end."""

    def __init__(self, lattices: Sequence[Lattice], fold: Callable[[str], str], ids: dict[str, int]) -> None:
        self.lattices = lattices
        self.lengths = np.array([text.count(" ") + 1 if text else 0 for text, _ in lattices], dtype=np.int64)
        self.starts = np.cumsum(self.lengths) - self.lengths
        words = chain.from_iterable(fold(text).split(" ") for text, _ in lattices if text)
        self.words = np.fromiter(map(ids.__getitem__, chain([""], words)), dtype=np.int32)

    def side(self, batch: Integers) -> Side:
        lengths = self.lengths[batch]
        positions = np.arange(lengths.max() + 1, dtype=np.int32)[:, None]
        is_item = (positions > 0) & (positions <= lengths)
        words = self.words[np.where(is_item, self.starts[batch] + positions, 0)]
        follows = np.repeat(positions - 1, len(batch), axis=1)
        side = Side(lengths, words, np.zeros(words.shape, dtype=np.int8), follows, follows.copy())
        for column, document in enumerate(batch.tolist()):
            for branch in self.lattices[document].branches:
                item = branch.position, column
                side.kinds[item] = branch.kind
                side.follows[item] = branch.follows
                side.preferred[item] = branch.preferred
        return side


def _batches(reference_lengths: Integers, hypothesis_lengths: Integers) -> Iterator[Integers]:
    """Documents of like size go together, because each is padded to the largest of its batch."""
    if (reference_lengths * hypothesis_lengths > MAX_CELLS).any():
        raise BedsideError(
            f"A document is too long to align: the limit is about {MAX_CELLS**0.5:,.0f} words. Split it."
        )
    sizes = np.maximum(reference_lengths, hypothesis_lengths) + 1
    largest_first = np.argsort(-sizes, kind="stable")
    descending = -sizes[largest_first]
    start = 0
    while start < len(sizes):
        size = -int(descending[start])
        room = max(min(BATCH_ITEMS // size, BATCH_CELLS // size**2), 1)
        end = min(start + room, int(descending.searchsorted(-(size // 2), side="right")))
        yield largest_first[start:end]
        start = end
