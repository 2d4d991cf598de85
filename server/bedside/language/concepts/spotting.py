"""Finding the stretches of a text that may be short forms, whatever their case, dots or plural."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from bedside.language.concepts.inventory import Inventory, form_key
from bedside.language.phrases import TITLES
from bedside.language.spellings import zipf

_PIECE = re.compile(r"[^\W_]+")
_JOINT = re.compile(r"\.?[ \u00a0]|[.\-‐‑]| ?[&+] ?|/|['’](?=e?d\b)")
_FINAL_SIGN = re.compile(r"[+/](?!\w)")  # as in "K+" and "w/"
_BREAK = re.compile(r"[\s.\-‐‑]+")
_AFTER_APOSTROPHE = re.compile(r"(?<=\w['’])")
_WITH_FIGURES = re.compile(r"\d*(?P<letters>[^\W\d_]+)\d*")
_WORD_BEFORE = re.compile(r"([A-Za-z]+)\.? \Z")
_NAME_AFTER = re.compile(r"(\.?) ([A-Z][a-z'’]+)")
_CORE = re.compile(r"[\W\d]*(.+?)(?:['’]\w+)?[\W\d]*")
_LONGEST_FORM_PIECES = 5
_LONGEST_FORM_CHARACTERS = 40
_FUNCTION_WORD_ZIPF = 5.5  # "Ms. She" ends a sentence, and "Ms. Shaw" does not
_UNCOMMON_ZIPF = 2.7  # "ecgs" is rarer than this, and "loss" and "pads" are commoner


@dataclass(frozen=True, slots=True)
class Spot:
    start: int
    end: int
    key: str
    plural: bool = False


class Spotter:
    def __init__(self, inventory: Inventory) -> None:
        self._keys = inventory.readings.keys()
        self._spellings = {
            spelling
            for readings in inventory.readings.values()
            for reading in readings
            for spelling in reading.spellings
        }
        self._names = {
            spelling
            for readings in inventory.readings.values()
            for reading in readings
            for spelling in reading.spellings
            if reading.sense is None and spelling.istitle()
        }
        self._phrases = {_phrase(spelling) for spelling in self._spellings}
        self._beginnings = {key[:length] for key in self._keys for length in range(1, len(key))}

    def find(self, text: str) -> Iterator[Spot]:
        """The longest short form at each place, in order."""
        pieces = list(_PIECE.finditer(text))
        position = 0
        for index, piece in enumerate(pieces):
            if piece.start() < position or _AFTER_APOSTROPHE.match(text, piece.start()):
                continue
            spot = self._longest(text, pieces[index : index + _LONGEST_FORM_PIECES])
            if spot and not _is_a_name(text, spot, self._names):
                position = spot.end
                yield spot

    def read(self, text: str, start: int, end: int, *, any_plural: bool = False) -> Spot | None:
        """The short form that is exactly text[start:end]."""
        written = text[start:end]
        key = form_key(written)
        singular = key.removesuffix("s")
        could_be_plural = singular != key and singular in self._keys and len(singular) > 1
        # CTs are scans, where CTS is a syndrome.
        plainly_plural = written[:-1].isupper() and written[-1] == "s" and written not in self._spellings
        if could_be_plural and plainly_plural:
            return Spot(start, end, singular, plural=True)
        if key in self._keys:
            return Spot(start, end, key)
        if could_be_plural and (any_plural or (key[-2] != "s" and zipf(key) < _UNCOMMON_ZIPF)):
            return Spot(start, end, singular, plural=True)
        return None

    def within(self, text: str, start: int, end: int) -> Spot | None:
        """The short form that text[start:end] is, but for figures, spaces, punctuation or an 's or 'd."""
        core = _CORE.fullmatch(text, start, end) if end - start <= _LONGEST_FORM_CHARACTERS else None
        return self.read(text, *core.span(1), any_plural=True) if core else None

    def _longest(self, text: str, pieces: list[re.Match[str]]) -> Spot | None:
        first = pieces[0]
        # "GCS15" and "5mg" hold a short form, but "T2DM" and "4WW" are one.
        inner = _WITH_FIGURES.fullmatch(first[0])
        starts = [first.start()]
        if inner and inner.start("letters"):
            starts.append(first.start() + inner.start("letters"))
        for start in starts:
            for end in reversed(self._ends(text, start, pieces)):
                spot = self.read(text, start, end)
                if spot and (end == first.end() or self._holds_together(text[start:end])):
                    return _with_final_dot(text, spot)
        if inner and inner.end("letters") < len(first[0]) and len(inner["letters"]) > 1:
            return self.read(text, starts[-1], first.start() + inner.end("letters"))
        return None

    def _ends(self, text: str, start: int, pieces: list[re.Match[str]]) -> list[int]:
        ends = [pieces[0].end()]
        if _FINAL_SIGN.match(text, ends[0]):
            ends.append(ends[0] + 1)
        for one, following in pairwise(pieces):
            joined = _JOINT.fullmatch(text, one.end(), following.start())
            if not joined or form_key(text[start : one.end()]) not in self._beginnings:
                break
            ends.append(following.end())
            # "A&Ox3" ends in a count.
            without_figures = following.start() + len(following[0].rstrip("0123456789"))
            if following.start() < without_figures < following.end():
                ends.insert(-1, without_figures)
        return ends

    def _holds_together(self, written: str) -> bool:
        """Whether pieces are one short form, as "C. diff" and "b.d" are, and "a s" and "pre d" are not."""
        parts = _BREAK.split(re.sub(r" ?([&+]) ?", r"\1", written))
        if len(parts) == 1:
            return True
        if {_phrase(written), _phrase(written).removesuffix("s")} & self._phrases:
            return True
        if all(len(part) == 1 for part in parts):
            return " " not in written or written.isupper()
        return "-" in written and len(written) > 5


def _phrase(written: str) -> str:
    return _BREAK.sub(" ", written.casefold())


def _with_final_dot(text: str, spot: Spot) -> Spot:
    dotted = re.fullmatch(r"(?:\w\.)+\w\.", text[spot.start : spot.end + 1])
    return Spot(spot.start, spot.end + 1, spot.key) if dotted else spot


def _is_a_name(text: str, spot: Spot, names: set[str]) -> bool:
    """Whether it is the "Ng" of "Dr Ng", or the "Mr" of "Mr Lee"."""
    written = text[spot.start : spot.end]
    if written.isupper():
        return False
    before = _WORD_BEFORE.search(text[max(0, spot.start - 12) : spot.start])
    if written.istitle() and before and before[1].lower() in TITLES and not before[1].isupper():
        return True
    following = _NAME_AFTER.match(text, spot.end)
    if following is None or written not in names:
        return False
    return not following[1] or (spot.key in TITLES and zipf(following[2].lower()) < _FUNCTION_WORD_ZIPF)
