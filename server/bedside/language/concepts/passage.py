"""A text as a row of words, each with what it stands for, and the surroundings of a place in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from bedside.language.concepts.encoder import MASK
from bedside.language.numbers import NUMBER_WORDS
from bedside.language.spelling import respell

NUMBER = "#"
EDGE = "."
DRUG = "<drug>"

NEAR_WORDS = 14
EARLIER_WORDS = 250
LATER_WORDS = 60

_TOKEN = re.compile(r"\d+(?:[.,:/]\d+)*|[^\W\d_]+(?:['’][^\W\d_]+)*|[_#,]|[.!?;](?!\w)|\n")
_NUMBERED = "|".join(sorted(NUMBER_WORDS))
_NEXT_PATIENT = re.compile(
    rf"(?:\A|[.!?\n])\W{{0,3}}(?:\w+,? ){{0,4}}?(?:next (?:patient|is|up|we have)|moving on|"
    rf"(?<!to )(?<!from )(?<!of )(?:bed|room|bay) ?(?:number )?(?:\d+|(?:{_NUMBERED})\b))",
    re.IGNORECASE,
)
_ENDING = re.compile(r"(?<=\w{4})(?:ations?|ings?|ed|es|s|e|ic|ia|y)\Z")
_FUNCTION_WORD_LIST = """
    a about after again all also am an and any are as at be because been before being but by can could did
    do does for from get got had has have he he's her him his how i if in into is it it's its just me more
    my no not now of off on or our out over she she's so some still than that the their them then there they
    this to today up us very was we were what when which while who will with would you
"""
_FUNCTION_WORDS = frozenset(_FUNCTION_WORD_LIST.split())


@dataclass(frozen=True, slots=True)
class Gloss:
    """What a stretch of text stands for: a short form's only expansion, or a drug's kind."""

    start: int
    end: int
    meaning: str
    is_drug: bool = False


@dataclass(frozen=True, slots=True)
class Surroundings:
    sentence: str  # spelt out, with `MASK` in the short form's place
    patterns: frozenset[str]  # its neighbours, written as cues are: "severe _", "_ #"
    near: dict[str, int]  # the sentence's telling words, each with its distance in words
    wide: tuple[str, ...]  # the telling words of what else was said of this patient, in order


class Passage:
    def __init__(self, text: str, glosses: Iterable[Gloss] = ()) -> None:
        tokens = list(_TOKEN.finditer(text))
        self._starts = [token.start() for token in tokens]
        self._words = [_word(token[0]) for token in tokens]
        self._spelt = [token[0] for token in tokens]
        self._drugs: set[int] = set()
        for gloss in glosses:
            first, last = self._range(gloss.start, gloss.end)
            self._spelt[first:last] = [gloss.meaning, *[""] * (last - first)][: last - first]
            if gloss.is_drug:
                self._drugs.update(range(first, last))
        self._patients = [bisect_left(self._starts, turn.start()) for turn in _NEXT_PATIENT.finditer(text)]

    def around(self, start: int, end: int) -> Surroundings:
        """Costs the same however long the passage is."""
        first, last = self._range(start, end)
        left, right = first, last
        while left > max(0, first - NEAR_WORDS) and self._words[left - 1] != EDGE:
            left -= 1
        while right < min(len(self._words), last + NEAR_WORDS) and self._words[right] != EDGE:
            right += 1
        near: dict[str, int] = {}
        for index in (*range(left, first), *range(last, right)):
            distance = first - index if index < first else index - last + 1
            for word in telling_words(self._spelt[index]):
                near[word] = min(distance, near.get(word, distance))

        turn = bisect_right(self._patients, first)
        earliest = max(first - EARLIER_WORDS, self._patients[turn - 1] if turn else 0)
        latest = min([last + LATER_WORDS, *self._patients[turn : turn + 1]])
        others = (*self._spelt[earliest:left], *self._spelt[right:latest])
        return Surroundings(
            sentence=" ".join(filter(None, [*self._spelt[left:first], MASK, *self._spelt[last:right]])),
            patterns=self.patterns(start, end),
            near=near,
            wide=tuple(word for spelt in others for word in telling_words(spelt)),
        )

    def patterns(self, start: int, end: int) -> frozenset[str]:
        first, last = self._range(start, end)
        far_left, left, right, far_right = map(self._at, (first - 2, first - 1, last, last + 1))
        patterns = {
            f"{left} _",
            f"_ {right}",
            f"{left} _ {right}",
            f"{far_left} {left} _",
            f"_ {right} {far_right}",
            f"{far_left} {left} _ {right}",
        }
        if first - 1 in self._drugs:
            patterns.add(f"{DRUG} _")
        if last in self._drugs:
            patterns.add(f"_ {DRUG}")
        return frozenset(patterns)

    def _at(self, index: int) -> str:
        return self._words[index] if 0 <= index < len(self._words) else EDGE

    def _range(self, start: int, end: int) -> tuple[int, int]:
        return bisect_left(self._starts, start), bisect_left(self._starts, end)


def pattern(cue: str) -> str:
    """A cue as `Surroundings.patterns` would hold it."""
    return cue if DRUG in cue else " ".join(_word(token) for token in _TOKEN.findall(cue))


@lru_cache(maxsize=20_000)
def telling_words(text: str) -> tuple[str, ...]:
    """The words that say what a text is about, in lower case and American spelling."""
    words = map(_word, _TOKEN.findall(text))
    return tuple(word for word in words if len(word) > 1 and word not in _FUNCTION_WORDS)


def stem(word: str) -> str:
    return _ENDING.sub("", word)


@lru_cache(maxsize=20_000)
def _word(token: str) -> str:
    lower = token.lower().replace("’", "'")
    if lower[0].isdigit() or lower in NUMBER_WORDS:
        return NUMBER
    if lower in ".!?;\n":
        return EDGE
    return respell(lower, "en-US")
