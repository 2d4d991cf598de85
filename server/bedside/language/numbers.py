"""Reads the numbers in English text, in figures or in words, as they are said on a ward."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from bedside.language.phrases import word_list, word_set
from bedside.language.units import unit_after

_ONES = word_list("zero one two three four five six seven eight nine")
_TEENS = word_list("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
_TENS = word_list("twenty thirty forty fifty sixty seventy eighty ninety")

VALUES = {word: value for value, word in enumerate(_ONES + _TEENS)} | {
    word: 10 * tens for tens, word in enumerate(_TENS, 2)
}
SCALES = {"hundred": 100, "thousand": 1000, "million": 1_000_000}
NUMBER_WORDS = frozenset(VALUES) | frozenset(SCALES) | {"nought"}

# The number after one of these is a label, and what follows is another: "bed four sixty two years".
LABELS = word_set(
    "bed room bay ward cubicle type stage grade level day class lead gravida para category scale"
)
# The "two" after one of these is part of a name, as in "S P O two ninety five".
_GASES = word_set("o co spo sao fio pao paco pco")
_ZEROS = {"oh", "o", "zero", "nought"}
_DIGITS = {word: str(value) for value, word in enumerate(_ONES)} | dict.fromkeys(_ZEROS, "0")
# After these, "point" is the noun: "at this point two nurses came".
_BEFORE_THE_NOUN_POINT = word_set(
    "this that which some any the no what each every his her my your their pressure bullet"
)
_TIME_SPANS = word_set("year years month months week weeks day days minute minutes second seconds")
_COUNTED_THINGS = re.compile(
    r"[ -]+(?:milligram|microgram|gram|mg|mcg|ml|mil|millilit\w\w|unit|millimole)s? "
    r"(?:\w+ )?(?:tablet|tab|capsule|dose|ampoule|vial|bag|patch|bolus|puff|syringe)(?:e?s)?\b",
    re.IGNORECASE,
)
# Figures that follow a letter belong to a name (B12, SpO2), unless a space was left out.
_TOKEN = re.compile(
    r"(?P<word>(?:x|bed|room|bp|hr|rr|gcs|temp|bgl)(?=[0-9])|[^\W\d_][^\W_]*(?:['’][^\W\d_]+)?)"
    r"|[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?(?![0-9])|[0-9]+(?:\.[0-9]+)?|(?<![\w.,)%])\.[0-9]+",
    re.IGNORECASE,
)
_MAX_FIGURES = 30

Style = Literal["figures", "words", "clipped", "fraction"]


@dataclass(frozen=True, slots=True)
class Number:
    """A number at start:end. `figures` has a leading zero before a point, and no separators.

    `clipped` numbers drop the word "hundred" ("one twenty", "oh eight thirty"), so they can also be a
    time of day. A `fraction` is "half" or "a quarter", alone or after a whole number.
    """

    start: int
    end: int
    figures: str
    style: Style

    @property
    def value(self) -> float:
        return float(self.figures)


def find_numbers(text: str) -> list[Number]:
    """Every number in the text, in order. "120/80" and "one twenty over eighty" each hold two."""
    reader = _Reader(text)
    numbers = []
    index = 0
    while index < len(reader.tokens):
        found = reader.number_at(index)
        if found is None:
            index += 1
            continue
        figures, style, following = found
        numbers.append(
            Number(reader.tokens[index].start(), reader.tokens[following - 1].end(), figures, style)
        )
        index = following
    return numbers


def is_numeric(word: str) -> bool:
    """Whether a word, without its punctuation, is figures or a part of a spoken number."""
    return word[:1].isdigit() or any(part in NUMBER_WORDS for part in word.lower().split("-"))


def _is_figures(word: str) -> bool:
    return "0" <= word[-1:] <= "9" and not word[0].isalpha() and len(word) <= _MAX_FIGURES


class _Reader:
    """Each method reads from a token, and returns what it read with the index of the token after it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = list(_TOKEN.finditer(text))
        self.words = [token[0].lower() for token in self.tokens]
        self.first = 0

    def number_at(self, index: int) -> tuple[str, Style, int] | None:
        self.first = index
        word = self.words[index]
        if word in ("half", "quarter"):
            return self._lone_fraction(index)
        if word == "point":
            if self._before(index) in _BEFORE_THE_NOUN_POINT or self._before(index) == "one":
                return None
            decimals, following = self._decimals(index)
            return (f"0.{decimals}", "words", following) if decimals else None
        whole = self._whole(index)
        if whole is None:
            return None
        figures, style, following = whole
        if "." in figures:
            return whole
        at_one_point = word == "one" and self._before(index) == "at" and not self._is_rate(following)
        decimals, end = self._decimals(following)
        if decimals and not at_one_point:
            return f"{figures}.{decimals}", "clipped" if style == "clipped" else "words", end
        if [self._at(following + step) for step in range(3)] == ["and", "a", "half"]:
            return f"{figures}.5", "fraction", following + 3
        return whole

    def _at(self, index: int) -> str:
        """The word there, or nothing if punctuation parts it from the number being read."""
        if index >= len(self.words) or (index > self.first and not self._joined(index)):
            return ""
        return self.words[index]

    def _joined(self, index: int) -> bool:
        gap = self.text[self.tokens[index - 1].end() : self.tokens[index].start()]
        return gap == "-" or (gap != "" and gap.strip(" \u00a0") == "")

    def _before(self, index: int) -> str:
        return self.words[index - 1] if index and self._joined(index) else ""

    def _is_rate(self, point: int) -> bool:
        """Tells "at one point five litres" from "at one point two nurses came"."""
        _, end = self._decimals(point)
        return not self._at(end) or unit_after(self.text, self.tokens[end - 1].end()) is not None

    def _lone_fraction(self, index: int) -> tuple[str, Style, int] | None:
        article = index + 2 if self._at(index + 1) == "of" else index + 1
        if self._at(article) not in ("a", "an"):
            return None
        return "0.5" if self.words[index] == "half" else "0.25", "fraction", article + 1

    def _whole(self, index: int) -> tuple[str, Style, int] | None:
        word = self.words[index]
        if _is_figures(word):
            figures = ("0" + word if word[0] == "." else word).replace(",", "")
            scale = SCALES.get(self._at(index + 1))
            if scale and self._at(index + 2) not in VALUES and self._at(index + 2) != "and":
                return f"{(Decimal(figures) * scale).normalize():f}", "words", index + 2
            return figures, "figures", index + 1
        if word in _ZEROS:
            return self._from_zero(index)
        if word not in VALUES and word not in SCALES and word != "a":
            return None
        if clipped := self._clipped(index):
            return clipped[0], "clipped", clipped[1]
        cardinal = self._cardinal(index)
        return (str(cardinal[0]), "words", cardinal[1]) if cardinal else None

    def _from_zero(self, index: int) -> tuple[str, Style, int] | None:
        hour = VALUES.get(self._at(index + 1), 0)
        if 1 <= hour <= 9 and (self.words[index], hour) != ("o", 2):
            if self._at(index + 2) == "hundred":
                return f"0{hour}00", "clipped", index + 3
            if minutes := self._two_digits(index + 2):
                return f"0{hour}{minutes[0]}", "clipped", minutes[1]
        if self.words[index] in ("zero", "nought") or self._decimals(index + 1)[0]:
            return "0", "words", index + 1
        return None

    def _clipped(self, index: int) -> tuple[str, int] | None:
        """Hundreds without the word: "one twenty", "one oh five", "one two zero", "fourteen thirty"."""
        head = self._below_hundred(index)
        if head is None or not 1 <= head[0] <= 23 or self._before(index) in LABELS | _GASES:
            return None
        tail = self._two_digits(head[1])
        if tail is None and head[0] < 10 and self._at(head[1]) in _ONES and self._at(head[1] + 1) in _DIGITS:
            tail = _DIGITS[self._at(head[1])] + _DIGITS[self._at(head[1] + 1)], head[1] + 2
        if tail is None or (head[0] > 9 and int(tail[0]) > 59):
            return None
        after = self._at(tail[1])
        counted = _COUNTED_THINGS.match(self.text, self.tokens[tail[1] - 1].end())
        if counted or after in _TIME_SPANS or after in SCALES:
            return None
        return f"{head[0]}{tail[0]}", tail[1]

    def _two_digits(self, index: int) -> tuple[str, int] | None:
        if self._at(index) in _ZEROS and self._at(index + 1) in _DIGITS:
            return "0" + _DIGITS[self._at(index + 1)], index + 2
        found = self._below_hundred(index)
        return (str(found[0]), found[1]) if found and found[0] >= 10 else None

    def _below_hundred(self, index: int) -> tuple[int, int] | None:
        value = VALUES.get(self._at(index))
        if value is None:
            return None
        ones = VALUES.get(self._at(index + 1), 0)
        if value >= 20 and 1 <= ones <= 9:
            return value + ones, index + 2
        return value, index + 1

    def _cardinal(self, index: int, below: int = 10**9) -> tuple[int, int] | None:
        """A number said in full, using only the scales smaller than `below`."""
        scale = max((size for size in SCALES.values() if size < below), default=None)
        if scale is None:
            return self._below_hundred(index)
        count = self._cardinal(index, scale)
        if count is None and index == self.first:
            count = 1, index + (self._at(index) == "a")
            if SCALES.get(self._at(count[1])) != scale:
                return None
        if count is None or SCALES.get(self._at(count[1])) != scale:
            return count
        total, following = count[0] * scale, count[1] + 1
        rest = self._cardinal(following + (self._at(following) == "and"), scale)
        # In "one hundred and two hundred", the second number is not the end of the first.
        if rest is None or rest[0] == 0 or rest[0] >= scale or SCALES.get(self._at(rest[1])) == scale:
            return total, following
        return total + rest[0], rest[1]

    def _decimals(self, index: int) -> tuple[str, int]:
        """The digits after the word "point", if it stands at `index`."""
        if self._at(index) != "point":
            return "", index
        index += 1
        if self._at(index).isascii() and self._at(index).isdigit():
            return self._at(index), index + 1
        pair = self._below_hundred(index)
        if pair and pair[0] >= 10:
            return str(pair[0]), pair[1]
        digits = ""
        while self._at(index) in _DIGITS and not (digits and self._starts_a_count(index)):
            digits += _DIGITS[self._at(index)]
            index += 1
        return digits, index

    def _starts_a_count(self, index: int) -> bool:
        """The "two" of "thirty eight point five two hours ago" is no decimal."""
        after = self._at(index + 1)
        return after in _TIME_SPANS or after in SCALES or after in ("hour", "hours", "hourly", "times")
