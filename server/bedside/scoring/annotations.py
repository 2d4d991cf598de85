"""Scores for labelled text: form headings, concept ids, agreement, and whether a difference is chance."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

NO_HEADING = "NA"
SHUFFLES = 9999


class Span(NamedTuple):
    """A labelled stretch of text. A concept that has no id has the label None."""

    start: int
    end: int
    label: str | None


@dataclass(frozen=True, slots=True)
class Matches:
    """Counts that add up across documents. A ratio with nothing to divide by is 0."""

    true_positives: int = 0
    false_positives: int = 0
    false_negatives: int = 0

    def __add__(self, other: "Matches") -> "Matches":
        return Matches(
            self.true_positives + other.true_positives,
            self.false_positives + other.false_positives,
            self.false_negatives + other.false_negatives,
        )

    @property
    def support(self) -> int:
        return self.true_positives + self.false_negatives

    @property
    def precision(self) -> float:
        return self.true_positives / max(self.true_positives + self.false_positives, 1)

    @property
    def recall(self) -> float:
        return self.true_positives / max(self.support, 1)

    @property
    def f1(self) -> float:
        return 2 * self.true_positives / max(self.true_positives + self.false_positives + self.support, 1)


@dataclass(frozen=True, slots=True)
class HeadingScores:
    """Token by token, with `NA` left out of both averages."""

    headings: dict[str, Matches]

    @property
    def micro(self) -> Matches:
        return sum(self.headings.values(), Matches())

    @property
    def macro_f1(self) -> float:
        return fmean(matches.f1 for matches in self.headings.values()) if self.headings else 0.0


class Accuracy(NamedTuple):
    strict: float
    relaxed: float


def token_labels(tokens: Sequence[tuple[int, int]], spans: Iterable[Span]) -> list[str]:
    """For each (start, end) token in text order, the label of the first span that overlaps it."""
    ends = [end for _, end in tokens]
    labels = [NO_HEADING] * len(tokens)
    for start, end, label in sorted(spans, key=lambda span: span[0], reverse=True):
        index = bisect_right(ends, start)
        while index < len(tokens) and tokens[index][0] < end:
            labels[index] = label or NO_HEADING
            index += 1
    return labels


def score_headings(
    expected: Iterable[str], found: Iterable[str], headings: Collection[str] | None = None
) -> HeadingScores:
    """Scores two labellings of the same tokens, over `headings` or else every heading in either."""
    right, spurious, missed = Counter[str](), Counter[str](), Counter[str]()
    for truth, guess in zip(expected, found, strict=True):
        if truth == guess:
            right[truth] += 1
        else:
            missed[truth] += 1
            spurious[guess] += 1
    names = {*right, *spurious, *missed} if headings is None else set(headings)
    return HeadingScores(
        {name: Matches(right[name], spurious[name], missed[name]) for name in sorted(names - {NO_HEADING})}
    )


def concept_accuracy(accepted: Sequence[Sequence[str | None]], found: Sequence[str | None]) -> Accuracy:
    """Each abbreviation has its final id first, then any others that relaxed accuracy allows."""
    pairs = list(zip(accepted, found, strict=True))
    total = max(len(pairs), 1)
    return Accuracy(
        strict=sum(cui == cuis[0] for cuis, cui in pairs) / total,
        relaxed=sum(cui in cuis for cuis, cui in pairs) / total,
    )


def agreement(expected: Iterable[Span], found: Iterable[Span]) -> Matches:
    """Spans of one document agree if they overlap and share a label. Each is matched at most once."""
    waiting: dict[str | None, list[tuple[int, int]]] = {}
    for start, end, label in sorted(found, key=lambda span: span[:2], reverse=True):
        waiting.setdefault(label, []).append((start, end))
    found_count = sum(map(len, waiting.values()))
    matched = missed = 0
    for start, end, label in sorted(expected, key=lambda span: span[:2]):
        candidates = waiting.get(label, [])
        while candidates and candidates[-1][1] <= start:
            candidates.pop()
        if candidates and candidates[-1][0] < end:
            candidates.pop()
            matched += 1
        else:
            missed += 1
    return Matches(matched, found_count - matched, missed)


def shuffling_test(
    first: ArrayLike,
    second: ArrayLike,
    measure: Callable[[NDArray[np.float64]], float] = lambda totals: float(totals[0]),
    shuffles: int = SHUFFLES,
) -> float:
    """The two-sided p-value of approximate randomisation (Yeh 2000), from a fixed seed.

    Each system gives one number, or one row of counts, for each item. Every shuffle swaps the two
    systems' answers on a random half of the items. `measure` turns the column totals into a score.
    """
    ours, theirs = (np.column_stack([np.asarray(rows, dtype=float)]) for rows in (first, second))
    our_totals, their_totals = ours.sum(axis=0), theirs.sum(axis=0)
    differences = (theirs - ours)[(theirs != ours).any(axis=1)]
    observed = abs(measure(our_totals) - measure(their_totals))
    random = np.random.default_rng(0)
    as_large = 0
    for _ in range(shuffles):
        moved = random.integers(2, size=len(differences)) @ differences
        # The margin keeps rounding from hiding a shuffle that equals the observed difference.
        as_large += abs(measure(our_totals + moved) - measure(their_totals - moved)) >= observed - 1e-12
    return (as_large + 1) / (shuffles + 1)
