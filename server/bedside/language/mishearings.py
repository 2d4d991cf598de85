"""Short ward words that recognisers replace with ordinary ones. Their sound alone is too little to go by."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from bedside.language.numbers import NUMBER_WORDS
from bedside.language.passage import Passage
from bedside.language.phrases import TITLES
from bedside.language.proposals import SURE, Proposal
from bedside.resources import CONFIG

_CONTEXT_CHARACTERS = 40
_EVIDENCE_WHEN = SURE + 4.0
_EVIDENCE_MAYBE = SURE + 1.5


@dataclass(frozen=True, slots=True)
class _Mishearing:
    heard: re.Pattern[str]
    meant: str
    when: re.Pattern[str]
    maybe: re.Pattern[str]
    unless: re.Pattern[str]


def propose_known_mishearings(passage: Passage, names: frozenset[str]) -> Iterator[Proposal]:
    text = passage.text
    for rule in _rules():
        for match in rule.heard.finditer(text):
            start, end = match.span()
            index = passage.indexes_within(start, end).start
            around = (
                f"{text[max(0, start - _CONTEXT_CHARACTERS) : start]}_{text[end : end + _CONTEXT_CHARACTERS]}"
            )
            if passage.key(index) in names or passage.key(index - 1) in TITLES or rule.unless.search(around):
                continue
            written = passage.tokens[index].in_its_case(rule.meant)
            # "Dr Gordon Cayman with" may be "came in with", but one word for another would change a name.
            in_a_name = passage.looks_like_a_name(index)
            if in_a_name and " " not in rule.meant:
                continue
            if rule.when.search(around) and not in_a_name:
                yield Proposal(start, end, written, "term", _EVIDENCE_WHEN)
            elif rule.maybe.search(around) and passage.is_clinical(index):
                yield Proposal(start, end, written, "term", _EVIDENCE_MAYBE, needs_audio=True)


@cache
def _rules() -> list[_Mishearing]:
    table = tomllib.loads((CONFIG / "vocabulary" / "mishearings.toml").read_text("utf-8"))
    return [
        _Mishearing(
            re.compile(rf"(?<![\w'’])(?:{rule['heard']})(?![\w'’])", re.IGNORECASE),
            rule["meant"],
            *(_any_context(rule.get(key, [])) for key in ("when", "maybe", "unless")),
        )
        for rule in table["mishearing"]
    ]


def _any_context(patterns: list[str]) -> re.Pattern[str]:
    number = "(?:[0-9]+|" + "|".join(sorted(NUMBER_WORDS)) + ")"
    either = "|".join(patterns).replace("#", number) or "(?!)"
    # A context starts and ends between words.
    return re.compile(rf"(?<![a-z])(?:{either})(?:(?<![a-z])|(?![a-z]))", re.IGNORECASE)
