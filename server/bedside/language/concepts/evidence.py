"""The evidence for each reading of a short form, and the weighing of it."""

import hashlib
import math
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from bedside.language.concepts.encoder import DIMENSIONS, Encoder, Vectors, unit
from bedside.language.concepts.inventory import FOLDER, SLOT, Reading, Usage
from bedside.language.concepts.passage import Passage, Surroundings, pattern, stem, telling_words
from bedside.resources import cache_folder

Scores = NDArray[np.float64]

KINDS = (
    "how_common",  # the sense's weight in this locale
    "letter_case",  # Mg against mg, and MR against Mr
    "cue_neighbours",  # it stands beside the words that a cue names
    "example_neighbours",  # or beside those that it does in an example
    "type_neighbours",  # or beside those that senses of its semantic type do
    "cue_words",  # the sentence holds cue words
    "like_cue_words",  # or words like them
    "like_examples",  # the sentence is like the examples taken together
    "like_an_example",  # or like one of them
    "like_description",  # or like the sense's name, explanation and cues
    "like_gap",  # the place in the sentence is like that in the examples
    "like_type_gap",  # or like that of its semantic type
    "wider_cue_words",  # the rest of the handover holds cue words
    "wider_topic",  # or is about the same thing
    "spelt_out",  # or names the sense in full
)

_HALVING_DISTANCE_WORDS = 6
_UNRELATED_SIMILARITY = 0.3  # words this alike have nothing in common
_TOPIC_WORDS = 24


@dataclass(frozen=True, slots=True)
class _Profile:
    """A usage, ready to compare with."""

    cue_patterns: frozenset[str]
    example_patterns: frozenset[str]
    cue_stems: frozenset[str]
    name: str
    words: Vectors  # of each cue word
    description: Vectors
    examples: Vectors
    gap: Vectors


class Evidence:
    """Thread-safe. `passage` spells out a text as the live one will be, so that like meets like."""

    def __init__(self, usages: Iterable[Usage], passage: Callable[[str], Passage]) -> None:
        self._encoder = Encoder()
        weights = tomllib.loads((FOLDER / "weights.toml").read_text("utf-8"))
        self.weights = np.array([weights[kind] for kind in KINDS])
        examples = {usage: [_around_slot(passage, text) for text in usage.examples] for usage in set(usages)}
        texts = {text for usage, places in examples.items() for text in _texts(usage, places)}
        self._vectors = _stored_vectors(self._encoder, sorted(texts))
        self._profiles = {usage: self._profile(usage, places) for usage, places in examples.items()}

        self._pattern_counts: dict[str, Counter[str]] = defaultdict(Counter)
        gaps = defaultdict(list)
        for usage, places in examples.items():
            for place in places:
                gaps[usage.semantic_type].append(self._vectors[place.sentence][1])
                for neighbours in place.patterns:
                    self._pattern_counts[neighbours][usage.semantic_type] += 1
        total = sum(map(len, gaps.values()))
        self._type_share = {kind: len(vectors) / total for kind, vectors in gaps.items()}
        self._type_gaps = {kind: unit(np.mean(vectors, axis=0)) for kind, vectors in gaps.items()}

    def has_cue(self, readings: Sequence[Reading], patterns: frozenset[str]) -> bool:
        usages = (reading.usage for reading in readings if reading.sense and reading.usage.cues)
        return any(patterns & self._profiles[usage].cue_patterns for usage in usages)

    def gather(self, readings: Sequence[Reading], written: str, place: Surroundings) -> Scores:
        """A row for each reading, and a column for each of `KINDS`."""
        sentence, gap = self._encoder.text_and_gap(place.sentence)
        near = self._word_vectors(place.near)
        closeness = np.array(
            [0.5 ** ((words - 1) / _HALVING_DISTANCE_WORDS) for words in place.near.values()]
        )
        near_stems = [stem(word) for word in place.near]
        wide_stems = [stem(word) for word in place.wide]
        everything = f" {' '.join([*wide_stems, *near_stems])} "
        topic = self._encoder.word(" ".join(place.wide[-_TOPIC_WORDS:])) if place.wide else gap * 0

        rows = []
        for reading in readings:
            profile = self._profiles.get(reading.usage) or self._profile(reading.usage, [])
            likeness = (near @ profile.words.T).max(axis=1, initial=0)
            alike = np.clip(likeness - _UNRELATED_SIMILARITY, 0, None) * closeness
            to_examples = profile.examples @ sentence
            kind = reading.usage.semantic_type
            found = {
                "how_common": math.log(reading.weight),
                "letter_case": _case_fit(reading, written),
                "cue_neighbours": min(len(place.patterns & profile.cue_patterns), 2),
                "example_neighbours": math.log1p(len(place.patterns & profile.example_patterns)),
                "type_neighbours": self._type_fit(kind, place.patterns),
                "cue_words": math.log1p(closeness @ [word in profile.cue_stems for word in near_stems]),
                "like_cue_words": np.sort(alike)[-3:].sum(),
                "like_examples": unit(profile.examples.mean(axis=0)) @ sentence,
                "like_an_example": to_examples.max(),
                "like_description": profile.description @ sentence,
                "like_gap": profile.gap @ gap,
                "like_type_gap": self._type_gaps.get(kind, gap * 0) @ gap,
                "wider_cue_words": math.log1p(len(profile.cue_stems.intersection(wide_stems))),
                "wider_topic": profile.description @ topic,
                "spelt_out": reading.sense is not None and f" {profile.name} " in everything,
            }
            rows.append([float(found[kind]) for kind in KINDS])
        return np.array(rows)

    def _type_fit(self, semantic_type: str, patterns: frozenset[str]) -> float:
        """How much likelier than usual these neighbours make the type, as a sum of log ratios."""
        share = self._type_share.get(semantic_type)
        if share is None:
            return 0.0
        seen = [self._pattern_counts[found] for found in patterns if found in self._pattern_counts]
        return sum(math.log((count[semantic_type] + 0.5) / (count.total() * share + 0.5)) for count in seen)

    def _word_vectors(self, words: Iterable[str]) -> Vectors:
        vectors = [
            self._vectors[word][0] if word in self._vectors else self._encoder.word(word) for word in words
        ]
        return np.array(vectors, dtype=np.float32).reshape(-1, DIMENSIONS)

    def _profile(self, usage: Usage, places: list[Surroundings]) -> _Profile:
        description = self._word_vectors([_description(usage)])
        stored = np.array([self._vectors[place.sentence] for place in places], dtype=np.float32)
        return _Profile(
            cue_patterns=frozenset(pattern(cue) for cue in usage.cues if SLOT in cue),
            example_patterns=frozenset().union(*(place.patterns for place in places)),
            cue_stems=frozenset(map(stem, _cue_words(usage))),
            name=" ".join(map(stem, telling_words(usage.name))),
            words=self._word_vectors(_cue_words(usage)),
            description=description[0],
            examples=stored[:, 0] if places else description,
            gap=unit(stored[:, 1].mean(axis=0)) if places else description[0] * 0,
        )


def probabilities(scores: Scores) -> Scores:
    odds: Scores = np.exp(scores - scores.max())
    return odds / odds.sum()


def _case_fit(reading: Reading, written: str) -> float:
    """Lower case says little, since a recogniser often drops capitals. Any other case was meant."""
    if reading.sense is None:
        return -2.0 if written.isupper() else 0.0
    if written.islower():
        return 0.3 * (written in reading.spellings)
    return float(written in reading.spellings or written.lower() in reading.spellings and written.istitle())


def _around_slot(passage: Callable[[str], Passage], example: str) -> Surroundings:
    start = example.find(SLOT)
    return passage(example).around(start, start + 1)


def _cue_words(usage: Usage) -> list[str]:
    return list(dict.fromkeys(word for cue in usage.cues for word in telling_words(cue)))


def _description(usage: Usage) -> str:
    return f"{usage.description} {', '.join(_cue_words(usage))}"


def _texts(usage: Usage, places: list[Surroundings]) -> list[str]:
    return [_description(usage), *_cue_words(usage), *(place.sentence for place in places)]


def _stored_vectors(encoder: Encoder, texts: list[str]) -> dict[str, Vectors]:
    """Both vectors of each text. They take seconds to work out, so they are kept between runs."""
    digest = hashlib.sha256("\0".join([encoder.model_path.resolve().name, *texts]).encode()).hexdigest()
    path: Path = cache_folder() / f"senses-{digest[:16]}.npy"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.parent / "senses.lock"):
            if not path.exists():
                partial = path.with_suffix(".partial.npy")
                np.save(partial, np.array([encoder.text_and_gap(text) for text in texts]))
                partial.replace(path)
    return dict(zip(texts, np.load(path), strict=True))
