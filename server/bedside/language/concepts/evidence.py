"""The evidence for each reading of a short form, and the weighing of it."""

import hashlib
import math
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bedside.language.concepts.encoder import DIMENSIONS, Encoder, Vectors, unit
from bedside.language.concepts.inventory import FOLDER, ORDINARY_TYPE, SLOT, Reading, Usage
from bedside.language.concepts.passage import DRUG, Passage, Surroundings, pattern, stem, telling_words
from bedside.resources import built_once, cache_folder

Scores = NDArray[np.float64]

# What holds whatever the sentence says.
_BEFOREHAND = (
    "how_common",  # the sense's weight in this locale
    "letter_case",  # Mg against mg, and MR against Mr
)
# What can be pointed to in the text.
_GROUNDS = (
    "cue_neighbours",  # it stands beside the words that a cue names
    "cue_words",  # the sentence holds cue words
    "like_cue_words",  # or words like them
    "wider_cue_words",  # the rest of the handover holds cue words
    "wider_like_cue_words",  # or words like them
    "spelt_out",  # or names the sense in full
)
# What leans one way or another in any sentence, even an empty one.
_IMPRESSIONS = (
    "type_neighbours",  # it stands beside the words that senses of its semantic type do
    "like_examples",  # the sentence is like the examples taken together
    "like_an_example",  # or like one of them
    "like_description",  # or like the sense's name, explanation and cues
    "like_gap",  # the place in the sentence is like that in the examples
    "wider_topic",  # the rest of the handover is like the description
)
KINDS = (*_BEFOREHAND, *_GROUNDS, *_IMPRESSIONS)

_WIDER = [index for index, kind in enumerate(KINDS) if kind.startswith("wider") or kind == "spelt_out"]
_FROM_EXAMPLES = np.isin(KINDS, ["like_examples", "like_an_example", "like_gap"])

SURE = 0.75  # a sense less likely than this is shown as undecided

_SURE_WITHOUT_GROUNDS = 0.95
_LEAST_GROUNDS_LOG_ODDS = 0.5
_HALVING_DISTANCE_WORDS = 8
_UNRELATED_SIMILARITY = 0.35  # words this alike have nothing in common
_TOPIC_WORDS = 24
_GIVING_WAY = 1.5
_FEWEST_WORDS_FOR_AN_IMPRESSION = 3
_NOTHING = np.zeros(DIMENSIONS, dtype=np.float32)


@dataclass(frozen=True, slots=True)
class _Profile:
    """A usage, ready to compare with."""

    cue_patterns: frozenset[str]
    cue_stems: frozenset[str]
    name: str
    cue_words: tuple[str, ...]
    description: Vectors
    examples: Vectors
    gap: Vectors


class Evidence:
    """Thread-safe. `passage` spells out a text as the live one will be, so that like meets like."""

    def __init__(self, usages: Iterable[Usage], passage: Callable[[str], Passage]) -> None:
        self._encoder = Encoder()
        weights = tomllib.loads((FOLDER / "weights.toml").read_text("utf-8"))
        self.weights = np.array([weights[kind] for kind in KINDS])
        self._type_cues = _type_cues()
        examples = {usage: [_around_slot(passage, text) for text in usage.examples] for usage in set(usages)}
        texts = {text for usage, places in examples.items() for text in _texts(usage, places)}
        self._vectors = _stored_vectors(self._encoder, sorted(texts))
        self._profiles = {usage: self._profile(usage, places) for usage, places in examples.items()}
        self._senses_cued = Counter(word for profile in self._profiles.values() for word in profile.cue_stems)

        self._type_counts: Counter[str] = Counter()
        self._pattern_counts: dict[str, Counter[str]] = defaultdict(Counter)
        for usage, places in examples.items():
            for place in places:
                self._type_counts[usage.semantic_type] += 1
                for neighbours in place.patterns:
                    self._pattern_counts[neighbours][usage.semantic_type] += 1

    def has_cue(self, readings: Sequence[Reading], patterns: frozenset[str]) -> bool:
        usages = (reading.usage for reading in readings if reading.sense and reading.usage.cues)
        return any(patterns & self._profiles[usage].cue_patterns for usage in usages)

    def gather(self, readings: Sequence[Reading], written: str, cased: bool, place: Surroundings) -> Scores:
        """A row for each reading, and a column for each of `KINDS`. `cased` text has its capitals."""
        sentence, gap = self._encoder.text_and_gap(place.sentence)
        near = self._vectors_of(place.near)
        closeness = 0.5 ** ((np.array(list(place.near.values())) - 1) / _HALVING_DISTANCE_WORDS)
        near_stems = [stem(word) for word in place.near]
        wide_stems = [stem(word) for word in place.wide]
        # Only words with a stored vector, so that a long handover costs the model no more than a short one.
        wide = self._vectors_of(word for word in dict.fromkeys(place.wide) if word in self._vectors)
        topic = self._encoder.remembered(" ".join(place.wide[-_TOPIC_WORDS:])) if place.wide else _NOTHING
        everything = f" {' '.join([*wide_stems, *near_stems])} "

        rows = []
        for reading in readings:
            profile = self._profiles.get(reading.usage) or self._profile(reading.usage, [])
            cues = self._vectors_of(profile.cue_words)
            neighbours = profile.cue_patterns.union(self._type_cues.get(reading.usage.semantic_type, ()))
            found = {
                "how_common": math.log(reading.weight),
                "letter_case": _case_fit(reading, written, cased),
                "cue_neighbours": min(len(place.patterns & neighbours), 2),
                "cue_words": math.log1p(closeness @ self._cue_strengths(near_stems, profile)),
                "like_cue_words": np.sort(_likeness(near, cues) * closeness)[-3:].sum(),
                "wider_cue_words": math.log1p(sum(self._cue_strengths(set(wide_stems), profile))),
                "wider_like_cue_words": np.sort(_likeness(wide, cues))[-3:].sum(),
                "spelt_out": reading.sense is not None and f" {profile.name} " in everything,
                "type_neighbours": self._type_fit(reading.usage.semantic_type, place.patterns),
                "like_examples": unit(profile.examples.mean(axis=0)) @ sentence,
                "like_an_example": (profile.examples @ sentence).max(),
                "like_description": profile.description @ sentence,
                "like_gap": profile.gap @ gap,
                "wider_topic": profile.description @ topic,
            }
            rows.append([float(found[kind]) for kind in KINDS])
        evidence = np.array(rows)
        # The rest of the handover may be about anything, so it gives way to a sentence that has cues.
        local = evidence[:, KINDS.index("cue_words")] + evidence[:, KINDS.index("cue_neighbours")] / 2
        evidence[:, _WIDER] *= math.exp(-_GIVING_WAY * np.ptp(local))
        # A sense that was given no examples must not lose for that.
        has_examples = np.array([bool(reading.usage.examples) for reading in readings])
        if has_examples.any():
            best = evidence[np.ix_(has_examples, _FROM_EXAMPLES)].max(axis=0)
            evidence[np.ix_(~has_examples, _FROM_EXAMPLES)] = best
        return evidence

    def decides(self, evidence: Scores, chances: Scores, place: Surroundings) -> bool:
        """Whether the likeliest reading may be shown without doubt. An impression alone seldom suffices."""
        best, second = np.argsort(-chances)[:2]
        # The topic of a sentence can mislead, as in "PT and INR are due, and PT will walk her".
        neighbours = evidence[:, KINDS.index("cue_neighbours")]
        if neighbours.any() and not neighbours[best]:
            return False
        weighed = evidence * self.weights
        beforehand = probabilities(weighed[:, : len(_BEFOREHAND)].sum(axis=1))
        grounds = weighed[:, len(_BEFOREHAND) : -len(_IMPRESSIONS)].sum(axis=1)
        backed = beforehand[best] >= SURE or grounds[best] - grounds[second] >= _LEAST_GROUNDS_LOG_ODDS
        if backed:
            return bool(chances[best] >= SURE)
        return len(place.near) >= _FEWEST_WORDS_FOR_AN_IMPRESSION and chances[best] >= _SURE_WITHOUT_GROUNDS

    def _cue_strengths(self, stems: Iterable[str], profile: _Profile) -> list[float]:
        """A cue that many senses share, such as "dose", says less."""
        return [(word in profile.cue_stems) / math.log2(2 + self._senses_cued[word] / 2) for word in stems]

    def _type_fit(self, semantic_type: str, patterns: frozenset[str]) -> float:
        """How much likelier than usual these neighbours make the type, as a sum of log ratios."""
        share = self._type_counts[semantic_type] / self._type_counts.total()
        seen = [self._pattern_counts[found] for found in patterns if found in self._pattern_counts]
        return sum(math.log((count[semantic_type] + 0.5) / (count.total() * share + 0.5)) for count in seen)

    def _vectors_of(self, texts: Iterable[str]) -> Vectors:
        stored = self._vectors
        vectors = [stored[text][0] if text in stored else self._encoder.remembered(text) for text in texts]
        return np.array(vectors, dtype=np.float32).reshape(-1, DIMENSIONS)

    def _profile(self, usage: Usage, places: list[Surroundings]) -> _Profile:
        description = self._vectors_of([_description(usage)])
        stored = np.array([self._vectors[place.sentence] for place in places], dtype=np.float32)
        return _Profile(
            cue_patterns=frozenset(pattern(cue) for cue in usage.cues if SLOT in cue),
            cue_stems=frozenset(map(stem, _cue_words(usage))),
            name=" ".join(map(stem, telling_words(usage.name))),
            cue_words=_cue_words(usage),
            description=description[0],
            examples=stored[:, 0].copy() if places else description,
            gap=unit(stored[:, 1].mean(axis=0)) if places else _NOTHING,
        )


def probabilities(scores: Scores) -> Scores:
    odds: Scores = np.exp(scores - scores.max())
    return odds / float(odds.sum())


def _type_cues() -> dict[str, list[str]]:
    groups = tomllib.loads((FOLDER / "types.toml").read_text("utf-8"))["neighbours"]
    return {name: [pattern(cue) for cue in group["cues"]] for group in groups for name in group["types"]}


def _likeness(words: Vectors, cues: Vectors) -> Vectors:
    """For each word, how far beyond chance it resembles its nearest cue."""
    nearest: Vectors = (words @ cues.T).max(axis=1, initial=_UNRELATED_SIMILARITY)
    return nearest - np.float32(_UNRELATED_SIMILARITY)


def _case_fit(reading: Reading, written: str, cased: bool) -> float:
    """Lower case says little, since a recogniser often drops capitals. Any other case was meant."""
    if written.isupper() and reading.sense is None:
        return -2.0
    if written.islower():
        return (1.0 if cased else 0.25) * (written in reading.spellings)
    if written in reading.spellings:
        return 2.0 if reading.sense is None else 1.0
    return float(written.istitle() and written.lower() in reading.spellings)


def _around_slot(passage: Callable[[str], Passage], example: str) -> Surroundings:
    start = example.find(SLOT)
    return passage(example).around(start, start + 1)


def _cue_words(usage: Usage) -> tuple[str, ...]:
    # An ordinary word has no topic: only its neighbours tell.
    cues = (
        cue for cue in usage.cues or [usage.name] if DRUG not in cue and usage.semantic_type != ORDINARY_TYPE
    )
    return tuple(dict.fromkeys(word for cue in cues for word in telling_words(cue)))


def _description(usage: Usage) -> str:
    return f"{usage.description} {', '.join(_cue_words(usage))}"


def _texts(usage: Usage, places: list[Surroundings]) -> list[str]:
    return [_description(usage), *_cue_words(usage), *(place.sentence for place in places)]


def _stored_vectors(encoder: Encoder, texts: list[str]) -> dict[str, Vectors]:
    """Both vectors of each text. They take seconds to work out, so they are kept between runs."""
    digest = hashlib.sha256("\0".join([encoder.model_path.resolve().name, *texts]).encode()).hexdigest()
    path = built_once(
        cache_folder() / f"senses-{digest[:16]}.npy",
        lambda unfinished: np.save(unfinished, np.array([encoder.text_and_gap(text) for text in texts])),
    )
    return dict(zip(texts, np.load(path), strict=True))
