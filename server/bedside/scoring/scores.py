"""Word and character errors of paired documents."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein

from bedside.errors import BedsideError
from bedside.scoring.alignment import Alignments, Operation, align
from bedside.scoring.corpus import Document
from bedside.scoring.grid import Integers
from bedside.scoring.lattice import Lattice, parse_trn
from bedside.scoring.multiscript import has_variants, resolve_variants, without_speakers
from bedside.scoring.normalisation import fold_ascii_case, normaliser
from bedside.scoring.options import Options

MAX_DOCUMENT_CHARACTERS = 1_000_000


@dataclass(frozen=True, slots=True)
class Tally:
    """Counts for one document or many. A rate is None if there are errors but no reference."""

    correct: int
    substitutions: int
    deletions: int
    insertions: int
    character_errors: int
    characters: int

    @property
    def words(self) -> int:
        return self.correct + self.substitutions + self.deletions

    @property
    def errors(self) -> int:
        return self.substitutions + self.deletions + self.insertions

    @property
    def wer(self) -> float | None:
        return rate(self.errors, self.words)

    @property
    def cer(self) -> float | None:
        return rate(self.character_errors, self.characters)

    def as_dict(self) -> dict[str, Any]:
        return {
            "words": self.words,
            "correct": self.correct,
            "substitutions": self.substitutions,
            "deletions": self.deletions,
            "insertions": self.insertions,
            "wer": self.wer,
            "cer": self.cer,
        }


@dataclass(frozen=True, slots=True)
class Scores:
    ids: list[str]
    references: list[str]  # as scored: normalised, with every variant and alternation settled
    hypotheses: list[str]
    counts: Integers  # indexed [document, field of Tally]
    alignments: Alignments

    @property
    def total(self) -> Tally:
        return self.tally(slice(None))

    @property
    def word_counts(self) -> Integers:
        words: Integers = self.counts[:, : Operation.INSERTION].sum(axis=1)
        return words

    @property
    def error_counts(self) -> Integers:
        errors: Integers = self.counts[:, Operation.SUBSTITUTION : Operation.INSERTION + 1].sum(axis=1)
        return errors

    def tally(self, documents: list[int] | slice) -> Tally:
        return Tally(*self.counts[documents].sum(axis=0).tolist())

    def tallies(self) -> list[Tally]:
        return [Tally(*row) for row in self.counts.tolist()]


def rate(errors: int, total: int) -> float | None:
    if total:
        return errors / total
    return None if errors else 0.0


def score_pairs(pairs: Iterable[tuple[str, str]], options: Options) -> Scores:
    """Scores (reference, hypothesis) texts, which are numbered from 1."""
    numbered = [[Document(str(number), text) for text in pair] for number, pair in enumerate(pairs, 1)]
    return score_documents([pair[0] for pair in numbered], [pair[1] for pair in numbered], options)


def score_documents(
    references: Sequence[Document], hypotheses: Sequence[Document], options: Options
) -> Scores:
    normalise = normaliser(options)
    said, heard = [], []
    for reference, hypothesis in zip(references, hypotheses, strict=True):
        said.append(_lattice(reference, options, normalise, against=hypothesis.text))
        heard.append(_lattice(hypothesis, options, normalise))
    alignments = align(said, heard, fold_ascii_case)
    said_texts = _paths(said, alignments, alignments.reference_positions)
    heard_texts = _paths(heard, alignments, alignments.hypothesis_positions)
    characters = [
        _character_counts(*_spoken_texts(alignments, number))
        if said[number].branches or heard[number].branches
        else _character_counts(fold_ascii_case(said_texts[number]), fold_ascii_case(heard_texts[number]))
        for number in range(len(said))
    ]
    counts = np.hstack([alignments.counts(), np.array(characters, dtype=np.int64).reshape(-1, 2)])
    return Scores([document.id for document in references], said_texts, heard_texts, counts, alignments)


def _lattice(
    document: Document, options: Options, normalise: Callable[[str], str], against: str | None = None
) -> Lattice:
    text = document.text
    is_tagged = against is not None and has_variants(text)
    as_sclite = document.format == "trn" and options.normalise == "none" and not is_tagged
    try:
        if len(text) > MAX_DOCUMENT_CHARACTERS:
            raise BedsideError(
                f"a document may hold {MAX_DOCUMENT_CHARACTERS:,} characters at most. Split it."
            )
        if not as_sclite:
            # sclite would count a speaker's tag, and keep a no-break space inside its word.
            text = " ".join(without_speakers(text).split())
        if is_tagged and against is not None:
            text = resolve_variants(text, without_speakers(against), options)
        if document.format != "trn":
            return Lattice(normalise(text))
        optional = options.normalise != "none" if options.optional_words is None else options.optional_words
        return parse_trn(text, normalise, optional_words=optional)
    except BedsideError as error:
        raise BedsideError(f"{document.place or document.id}: {error}") from error


def _paths(lattices: Sequence[Lattice], alignments: Alignments, positions: Integers) -> list[str]:
    """The words of each lattice that its alignment went through."""
    texts = []
    for number, (text, branches) in enumerate(lattices):
        if branches:
            items = text.split(" ")
            taken = positions[alignments.starts[number] : alignments.starts[number + 1]].tolist()
            text = " ".join(items[position - 1] for position in taken if position)
        texts.append(text)
    return texts


def _spoken_texts(alignments: Alignments, document: int) -> tuple[str, str]:
    """Both texts, with an optional word that one of them left out taken as said by both."""
    pairs = [
        (said or heard, heard or said) if operation == Operation.CORRECT else (said, heard)
        for operation, said, heard in alignments.steps(document)
    ]
    return " ".join(said for said, _ in pairs if said), " ".join(heard for _, heard in pairs if heard)


def _character_counts(reference: str, hypothesis: str) -> tuple[int, int]:
    # The hint only narrows the first search: the distance is exact.
    return Levenshtein.distance(reference, hypothesis, score_hint=len(reference) // 8), len(reference)
