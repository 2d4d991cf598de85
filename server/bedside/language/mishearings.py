"""Short ward words that recognisers replace with ordinary ones. Their sound alone is too little to go by."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from bedside.language.mending import SURE, Proposal
from bedside.language.numbers import NUMBER_WORDS
from bedside.language.passage import Passage
from bedside.resources import CONFIG

_CONTEXT_CHARACTERS = 40
_IN_ITS_CONTEXT = SURE + 2.0
_OUT_OF_CONTEXT = SURE - 0.6


@dataclass(frozen=True, slots=True)
class _Mishearing:
    heard: re.Pattern[str]
    meant: str
    contexts: tuple[re.Pattern[str], ...]
    unless: tuple[re.Pattern[str], ...]
    needs_audio: bool


def propose_known_mishearings(passage: Passage, names: frozenset[str]) -> Iterator[Proposal]:
    text = passage.text
    for rule in _rules():
        for match in rule.heard.finditer(text):
            index = bisect_left(passage.tokens, match.start(), key=lambda token: token.start)
            token = passage.tokens[min(index, len(passage.tokens) - 1)]
            if token.key in names or passage.follows_a_title(index):
                continue
            start, end = match.span()
            around = (
                f"{text[max(0, start - _CONTEXT_CHARACTERS) : start]}_{text[end : end + _CONTEXT_CHARACTERS]}"
            )
            if any(pattern.search(around) for pattern in rule.unless):
                continue
            written = (
                rule.meant[0].upper() + rule.meant[1:]
                if token.opens_sentence and token.text[0].isupper()
                else rule.meant
            )
            if any(pattern.search(around) for pattern in rule.contexts):
                yield Proposal(
                    start,
                    end,
                    written,
                    "term",
                    _OUT_OF_CONTEXT + 0.5 if rule.needs_audio else _IN_ITS_CONTEXT,
                )
            elif passage.is_clinical(index) and not rule.needs_audio:
                yield Proposal(start, end, written, "term", _OUT_OF_CONTEXT)


@cache
def _rules() -> list[_Mishearing]:
    table = tomllib.loads((CONFIG / "vocabulary" / "mishearings.toml").read_text("utf-8"))
    return [
        _Mishearing(
            re.compile(rf"(?<![\w'’])(?:{rule['heard']})(?![\w'’])", re.IGNORECASE),
            rule["meant"],
            tuple(map(_context, rule.get("when", ()))),
            tuple(map(_context, rule.get("unless", ()))),
            rule.get("needs_audio", False),
        )
        for rule in table["mishearing"]
    ]


def _context(pattern: str) -> re.Pattern[str]:
    number = "(?:[0-9]+|" + "|".join(sorted(NUMBER_WORDS)) + ")"
    return re.compile(rf"(?<![a-z])(?:{pattern.replace('#', number)})(?![a-z])", re.IGNORECASE)
