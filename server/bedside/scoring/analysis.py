"""The measures of the CLEF eHealth 2015 handover task that go beyond the error counts."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median
from typing import Any

import numpy as np
from jellyfish import metaphone
from rapidfuzz.distance import Levenshtein

from bedside.scoring.alignment import GAP, Alignments, Operation
from bedside.scoring.corpus import Document
from bedside.scoring.grid import Integers
from bedside.scoring.normalisation import basic
from bedside.scoring.scores import Scores, Tally, rate

ALIKE = 0.75
NOT_GIVEN = "(not given)"


def percentages(tally: Tally) -> dict[str, float | None]:
    """Of the reference's words, so correct, substituted and deleted come to 100."""
    names = ("correct", "substitutions", "deletions", "insertions", "errors")
    return {name: 100 * getattr(tally, name) / tally.words if tally.words else None for name in names}


def document_rates(scores: Scores) -> list[float]:
    """The word error rate of each document that has a reference word."""
    words = scores.word_counts
    rates: list[float] = (scores.error_counts[words > 0] / words[words > 0]).tolist()
    return rates


def spread(values: Sequence[float]) -> dict[str, float | None]:
    """The standard deviation is the sample's, as R gives it."""
    return {
        "minimum": min(values, default=None),
        "maximum": max(values, default=None),
        "mean": fmean(values) if values else None,
        "median": median(values) if values else None,
        "sd": float(np.std(values, ddof=1)) if len(values) > 1 else None,
    }


def word_frequencies(alignments: Alignments, ids: Integers) -> Counter[str]:
    counts = np.bincount(ids[ids != GAP]).tolist()
    return Counter({word: count for word, count in zip(alignments.vocabulary, counts, strict=False) if count})


def substitutions(alignments: Alignments) -> Counter[tuple[str, str]]:
    words = alignments.vocabulary
    chosen = alignments.operations == Operation.SUBSTITUTION
    pairs = alignments.reference_ids[chosen].astype(np.int64) * len(words) + alignments.hypothesis_ids[chosen]
    distinct, counts = np.unique(pairs, return_counts=True)
    said, heard = (map(words.__getitem__, ids.tolist()) for ids in np.divmod(distinct, len(words)))
    return Counter(dict(zip(zip(said, heard, strict=True), counts.tolist(), strict=True)))


def commonest_errors(
    alignments: Alignments, substituted: Counter[tuple[str, str]], top: int
) -> dict[str, Any]:
    def commonest_words(ids: Integers, operation: Operation) -> list[dict[str, Any]]:
        frequencies = word_frequencies(alignments, ids[alignments.operations == operation])
        return [{"word": word, "count": count} for word, count in frequencies.most_common(top)]

    return {
        "substitutions": [
            {"reference": said, "hypothesis": heard, "count": count}
            for (said, heard), count in substituted.most_common(top)
        ],
        "deletions": commonest_words(alignments.reference_ids, Operation.DELETION),
        "insertions": commonest_words(alignments.hypothesis_ids, Operation.INSERTION),
    }


def sound_alike(substituted: Counter[tuple[str, str]]) -> dict[str, Any]:
    """Shares of the distinct substitutions, by edit distance between Metaphone codes.

    Figures and other scripts have no code, so they sound like nothing.
    """
    words = {word for pair in substituted for word in pair}
    sounds = {word: metaphone(word) for word in words}
    likeness = [
        Levenshtein.normalized_similarity(sounds[said], sounds[heard])
        for said, heard in substituted
        if sounds[said] and sounds[heard]
    ]
    return {
        "distinct_substitutions": len(substituted),
        "same": rate(likeness.count(1), len(substituted)),
        "alike": rate(sum(value >= ALIKE for value in likeness), len(substituted)),
    }


def vocabulary_overlap(corpora: dict[str, Counter[str]], top: int) -> dict[str, Any]:
    first, second = corpora.values()
    return {
        "shared": len(first.keys() & second.keys()),
        "corpora": {
            name: {"words": words.total(), "distinct": len(words), "commonest": dict(words.most_common(top))}
            for name, words in corpora.items()
        },
    }


def commonest_word(frequencies: Counter[str]) -> str:
    return max(frequencies, key=frequencies.__getitem__, default="")


def majority_baseline(training: Counter[str], reference: Counter[str]) -> dict[str, Any]:
    """The right number of words, each of them the commonest word in training."""
    word = commonest_word(training)
    return {"word": word, "wer": rate(reference.total() - reference[word], reference.total())}


def subset_of(document: Document, column: str) -> str:
    if column == "speaker" and document.format == "trn" and column not in document.columns:
        # sclite's rule: the id up to its first hyphen or, with none, its first underscore.
        return document.id.partition("-" if "-" in document.id else "_")[0]
    value = document.columns.get(column)
    return NOT_GIVEN if value in (None, "") else str(value)


def by_subset(scores: Scores, subsets: Sequence[str]) -> dict[str, Any]:
    """Names that differ only in case or punctuation are one subset, under the first spelling."""
    spellings: dict[str, str] = {}
    members: dict[str, list[int]] = {}
    for number, subset in enumerate(subsets):
        members.setdefault(spellings.setdefault(basic(subset), subset), []).append(number)
    return {
        subset: {"documents": len(members[subset]), **scores.tally(members[subset]).as_dict()}
        for subset in sorted(members)
    }
