"""Finds the phrases of config/form/cues in a run of words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from bedside.form.tables import form_files, read_table
from bedside.form.words.tokens import Token
from bedside.settings import Settings

HIDDEN = "none"
# A recogniser's stray comma or full stop may fall inside these, and they mean nothing else with it there.
_ACROSS_PAUSES = frozenset({"sign", "oxygen", "per", "no_allergies"})


@dataclass(frozen=True, slots=True)
class Cue:
    """A phrase from token `first` up to token `stop`, which is not part of it."""

    first: int
    stop: int
    meaning: str


@dataclass(slots=True)
class _Node:
    following: dict[str, Self] = field(default_factory=dict)
    meanings: dict[str, str] = field(default_factory=dict)


class CueBook:
    """Every phrase of every group, as a tree of words."""

    def __init__(self) -> None:
        self._root = _Node()
        self.words: set[str] = set()

    @classmethod
    def load(cls, settings: Settings) -> Self:
        book = cls()
        for path in form_files(settings, "cues/[!.]*.toml"):
            for group, meanings in read_table(path, dict[str, dict[str, str]]).items():
                for meaning, phrases in meanings.items():
                    for phrase in phrases.lower().split(","):
                        book.add(group, meaning, phrase)
        return book

    def add(self, group: str, meaning: str, phrase: str) -> None:
        nodes = [self._root]
        for part in phrase.split():
            optional = len(part) > 1 and part.endswith("?")
            words = (part[:-1] if optional else part).split("|")
            self.words.update(words)
            reached = [node.following.setdefault(word, _Node()) for node in nodes for word in words]
            nodes = reached + nodes if optional else reached
        for node in nodes:
            if node is not self._root:
                node.meanings[group] = meaning

    def find(self, tokens: Sequence[Token]) -> dict[str, list[Cue]]:
        """Each group's phrases from left to right, the longest first where two overlap."""
        found: dict[str, list[Cue]] = defaultdict(list)
        free_from: dict[str, int] = defaultdict(int)
        for first in range(len(tokens)):
            for group, cue in self._longest(tokens, first).items():
                if first >= free_from[group]:
                    free_from[group] = cue.stop
                    if cue.meaning != HIDDEN:
                        found[group].append(cue)
        return found

    def _longest(self, tokens: Sequence[Token], first: int) -> dict[str, Cue]:
        longest = {}
        node, paused = self._root, False
        for index in range(first, len(tokens)):
            following = node.following.get(tokens[index].word)
            if following is None:
                break
            node = following
            paused = paused or (index > first and tokens[index].pause != "")
            for group, meaning in node.meanings.items():
                if not paused or (group in _ACROSS_PAUSES and meaning != HIDDEN):
                    longest[group] = Cue(first, index + 1, meaning)
        return longest
