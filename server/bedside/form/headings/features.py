"""What the tagger knows about each token: the word, its classes, its clause and what led up to it.

Nothing here looks past the end of the sentence, so a live handover is tagged as a finished one is.
"""

import re
import tomllib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from bedside.form.headings.arrays import Floats, Hashes, hashes
from bedside.form.headings.vectors import DIMENSIONS, WordVectors
from bedside.language.lexicon import Lexicon, find_terms
from bedside.language.numbers import VALUES
from bedside.resources import MODELS

MODEL_FOLDER = MODELS / "headings"
CONTEXT_TOKENS = 24
DENSE_FEATURES = 6 * DIMENSIONS

# Classes of word that announce what follows: "history of", "came in with", "complains of".
_CUES = frozenset(
    [
        "admission",
        "age",
        "allergy",
        "bed",
        "check",
        "complaint",
        "discharge",
        "doctor",
        "done",
        "given",
        "history",
        "need",
        "procedure",
        "review",
        "room",
        "test",
        "waiting",
    ]
)
_LEADS = frozenset(["at", "for", "got", "had", "if", "in", "of", "on", "to", "under", "with"])
_SAME_WORDS = {"she": "he", "her": "his", "doctor": "dr", "yrs": "years"}
# A word commoner than this is a class of its own.
_FUNCTION_WORD_ZIPF = 5.6
_RARE_ZIPF = 3
_FIGURE = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class Features:
    """One row for each token of a sentence."""

    hashed: Hashes
    dense: Floats


@dataclass(frozen=True, slots=True)
class _Word:
    text: str
    word_class: str
    shape: str
    term_kind: str = ""
    zipf: int = 0


_BEFORE_THE_START = _Word("<start>", "<start>", "<start>")
_AFTER_THE_END = _Word("<end>", "<end>", "<end>")
_REACH = 3


class Featurizer:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._vectors = WordVectors.read(MODEL_FOLDER / "vectors.npz")
        table = tomllib.loads((MODEL_FOLDER / "word-classes.toml").read_text("utf-8"))
        self._classes = {word: name for name, words in table.items() for word in words.split()}

    def features(self, earlier: Sequence[str], sentence: Sequence[str]) -> Features:
        """The features of a sentence's tokens, in the light of the last CONTEXT_TOKENS before it."""
        tokens = [*earlier[-CONTEXT_TOKENS:], *sentence]
        first = len(tokens) - len(sentence)
        lowered = [_lowered(token) for token in tokens]
        vectors, zipfs = self._vectors.look_up(lowered)
        described = zip(tokens, lowered, self._term_kinds(tokens), zipfs.tolist(), strict=True)
        words = [self._word(*parts) for parts in described]
        names = [name for of_token in _named_features(words, first) for name in of_token]
        return Features(
            hashes(names).reshape(len(words) - first, -1), _dense_features(words, first, vectors, zipfs)
        )

    def _term_kinds(self, tokens: Sequence[str]) -> list[str]:
        text = " ".join(tokens)
        starts = list(accumulate((len(token) + 1 for token in tokens), initial=0))
        terms = find_terms(text, self._lexicon.vocabulary.terms)
        found = [(start, end, term.kind) for start, end, term in terms]
        found += [(mention.start, mention.end, "drug") for mention in self._lexicon.find_drugs(text)]
        kinds = [""] * len(tokens)
        for start, end, kind in found:
            for index in range(bisect_right(starts, start) - 1, bisect_right(starts, end)):
                kinds[index] = kind
        return kinds

    def _word(self, token: str, lowered: str, term_kind: str, zipf: float) -> _Word:
        number = VALUES.get(lowered.partition("-")[0])
        text = _FIGURE.sub("0", _SAME_WORDS.get(lowered, lowered) if number is None else str(number))
        if text in self._classes:
            word_class = self._classes[text]
        elif text.startswith("0"):
            word_class = "number"
        elif term_kind in ("drug", "medicine"):
            word_class = "medicine"
        elif zipf > _FUNCTION_WORD_ZIPF or not text[0].isalnum():
            word_class = f"={text}"
        else:
            word_class = term_kind or ("rare" if zipf < _RARE_ZIPF else "common")
        shape = "XX" if len(token) > 1 and token.isupper() else "Xx" if token[0].isupper() else "x"
        return _Word(text, word_class, shape, term_kind, int(zipf))


def _lowered(token: str) -> str:
    return token.lower().replace("’", "'").rstrip(".") or "."


def _named_features(words: list[_Word], first: int) -> Iterator[list[str]]:
    padded = [_BEFORE_THE_START] * _REACH + words + [_AFTER_THE_END] * _REACH
    cue = lead = ""
    for index, word in enumerate(words):
        if index == first:
            cue, lead = f"earlier {cue}", ""
        if index >= first:
            values = _token_features(padded[index : index + 2 * _REACH + 1], cue, lead, index == first)
            yield [f"{slot} {value}" for slot, value in enumerate(values)]
        if word.word_class in _CUES:
            cue = word.word_class
        if word.text in _LEADS:
            lead = word.text


def _token_features(window: list[_Word], cue: str, lead: str, opens_sentence: bool) -> list[str]:
    """A feature is known by its place in this list: any change calls for new weights."""
    _, left2, left, word, right, right2, _ = window
    return [
        "",
        *(near.text for near in (left2, left, word, right, right2)),
        *(near.word_class for near in window),
        *(near.term_kind for near in (left, word, right)),
        word.text[:4],
        word.text[-3:],
        word.text[-4:],
        f"{word.shape} {opens_sentence}",
        f"{word.shape} {word.zipf}",
        f"{left.shape} {word.shape} {right.shape}",
        f"{word.shape} {right.shape} {right2.word_class}",
        f"{left.word_class} {word.shape} {right.shape}",
        f"{left2.text} {left.text}",
        f"{left.text} {word.text}",
        f"{word.text} {right.text}",
        f"{left2.word_class} {left.word_class}",
        f"{left.word_class} {word.word_class}",
        f"{word.word_class} {right.word_class}",
        f"{right.word_class} {right2.word_class}",
        f"{left.word_class} {word.word_class} {right.word_class}",
        cue,
        lead,
        f"{cue} {word.word_class}",
        f"{lead} {word.word_class}",
        f"{cue} {lead}",
    ]


def _dense_features(words: list[_Word], first: int, vectors: Floats, zipfs: Floats) -> Floats:
    """The vectors of the word and its neighbours, and means over its clause and to either side."""
    places = np.arange(len(words))
    ahead = places - places[first:, None]
    clauses = np.cumsum(
        [word.word_class in ("conjunction", "=,", "=.") or word.text == "he" for word in words]
    )
    # Rarer words say more about the subject.
    importance = np.clip((7 - zipfs) / 3, 0.05, 1) * (zipfs > 0)

    def mean(weights: NDArray[np.float64]) -> NDArray[np.float64]:
        weights = weights * importance
        pooled: NDArray[np.float64] = (
            weights @ vectors / np.sqrt((weights**2).sum(axis=1, keepdims=True) + 0.1)
        )
        return pooled

    between = np.abs(ahead) - 1
    parts = [
        vectors[first:],
        (ahead == -1) @ vectors,
        (ahead == 1) @ vectors,
        mean(clauses == clauses[first:, None]),
        mean((ahead < 0) * 0.75**between),
        mean((ahead > 0) * 0.7**between),
    ]
    return np.hstack(parts, dtype=np.float32)
