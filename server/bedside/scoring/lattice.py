"""A transcript whose words may branch, and sclite's notation for one: `{ a / b c / @ }` and `(uh)`."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple

from bedside.errors import BedsideError

NO_WORD = "@"
MAX_NESTING = 20
MAX_ALTERNATION_WORDS = 1000


class Kind(IntEnum):
    WORD = 0
    OPTIONAL = 1
    NOTHING = 2  # the `@` of an alternation
    JOIN = 3  # where two alternatives meet again


class Branch(NamedTuple):
    """An item that is not simply a word after the item before it. Positions count from 1."""

    position: int
    kind: Kind
    follows: int
    preferred: int  # the other item that a join follows, which wins a tie; else the same as `follows`


class Lattice(NamedTuple):
    """Items with one space between them. A join and a `@` each hold their place with `NO_WORD`."""

    text: str
    branches: Sequence[Branch] = ()


_OUTSIDE = re.compile(r"\{|[^ ]+")
_INSIDE = re.compile(r"[{}/]|[^ {}/]+")
_ASCII_SPACES = re.compile(r"\s+", re.ASCII)
_NOTATION = re.compile(r"[{}@;\\*]")
_NOT_IN_AN_ID = re.compile(r"[\s()]+")
_NOT_IN_A_SPEAKER = re.compile(r"\W+")
_WORD_TAGS = re.compile(r"(?<!\\);.*")


def parse_trn(text: str, normalise: Callable[[str], str], *, optional_words: bool) -> Lattice:
    """Reads one TRN transcript as sclite does, and normalises each run of plain words in it."""
    if "  " in text or not text.isprintable():
        text = _ASCII_SPACES.sub(" ", text)
    text = text.strip(" ")
    if not any(mark in text for mark in ("{@;\\*(" if optional_words else "{@;\\*")):
        return Lattice(normalise(text))
    return _Parser(text, normalise, optional_words).parse()


def trn_line(words: str, speaker: str, document_id: str) -> str:
    """Leaves out the marks that sclite would take for notation."""
    plain = " ".join(_NOTATION.sub(" ", words).split())
    name = _NOT_IN_AN_ID.sub("_", document_id)
    if speaker:
        name = f"{_NOT_IN_A_SPEAKER.sub('_', speaker)}-{name}"
    return f"{plain} ({name})\n"


def _bare_word(token: str) -> str:
    """sclite drops a word's `;tags`, its backslashes and a last asterisk."""
    word = _WORD_TAGS.sub("", token).replace("\\", "")
    return word[:-1] if len(word) > 1 and word.endswith("*") else word


class _Parser:
    def __init__(self, text: str, normalise: Callable[[str], str], optional_words: bool) -> None:
        self.text = text
        self.normalise = normalise
        self.optional_words = optional_words
        self.offset = 0
        self.items: list[str] = []
        self.branches: list[Branch] = []

    def parse(self) -> Lattice:
        self._sequence(after=0, depth=0)
        return Lattice(" ".join(self.items), self.branches)

    def _sequence(self, after: int, depth: int) -> tuple[int, str]:
        """Reads to the end of the text or of an alternative. Gives the last item and what ended it."""
        plain: list[str] = []
        while match := (_INSIDE if depth else _OUTSIDE).search(self.text, self.offset):
            self.offset, token = match.end(), match[0]
            if depth and token in "/}":
                return self._words(plain, after), token
            word = _bare_word(token)
            if token == "{":
                after = self._alternation(self._words(plain, after), depth + 1)
            elif word == NO_WORD:
                after = self._add(NO_WORD, Kind.NOTHING, self._words(plain, after))
            elif self.optional_words and len(word) > 2 and word[0] + word[-1] == "()":
                after = self._words([word[1:-1]], self._words(plain, after), Kind.OPTIONAL)
            else:
                # A token that is all tags still counts as a word.
                plain.append(word or ";")
        if depth:
            raise BedsideError("a { is never closed.")
        return self._words(plain, after), ""

    def _alternation(self, start: int, depth: int) -> int:
        if depth > MAX_NESTING:
            raise BedsideError(f"alternations are nested more than {MAX_NESTING} deep.")
        joined, closer = None, "/"
        while closer == "/":
            opened = self.offset
            last, closer = self._sequence(start, depth)
            if not self.text[opened : self.offset - 1].strip():
                continue
            if last == start:  # normalisation left nothing of it
                last = self._add(NO_WORD, Kind.NOTHING, start)
            joined = last if joined is None else self._add(NO_WORD, Kind.JOIN, last, joined)
        if len(self.items) - start > MAX_ALTERNATION_WORDS:
            raise BedsideError(f"an alternation holds more than {MAX_ALTERNATION_WORDS} words.")
        return start if joined is None else joined

    def _words(self, waiting: list[str], after: int, kind: Kind = Kind.WORD) -> int:
        """Adds the waiting words, and empties that list."""
        for word in filter(None, self.normalise(" ".join(waiting)).split(" ")):
            after = self._add(word, kind, after)
        waiting.clear()
        return after

    def _add(self, item: str, kind: Kind, follows: int, preferred: int | None = None) -> int:
        self.items.append(item)
        position = len(self.items)
        if kind != Kind.WORD or follows != position - 1:
            self.branches.append(Branch(position, kind, follows, follows if preferred is None else preferred))
        return position
