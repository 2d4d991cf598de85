"""A stretch of text and what it means."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Literal, Self

from bedside.errors import BedsideError

Kind = Literal["abbreviation", "drug", "condition"]

_ARTICLE = re.compile(r"\b([Aa])n? \Z")
_VOWEL_SOUND = re.compile(r"(?!uri|uni|eu|one)[aeiou]|hour|X-|MRI|HIV|ST ")


@dataclass(frozen=True, slots=True)
class Sense:
    """One meaning. `wording` stands in for the term in the patient view; `plain` explains it."""

    expansion: str
    cui: str | None
    plain: str
    semantic_type: str
    source: str | None  # where `cui` was looked up
    wording: str
    warning: str | None = None  # why this short form should not be used for this sense


@dataclass(frozen=True, slots=True)
class Concept:
    """`alternatives` are the other senses, likeliest first. If `ambiguous`, the first is only a guess.

    `expansion`, `plain` and `wording` are None for a span that was asked for but is not known.
    """

    start: int
    end: int
    text: str
    expansion: str | None = None
    cui: str | None = None
    plain: str | None = None
    ambiguous: bool = False
    alternatives: tuple[Sense, ...] = ()
    semantic_type: str | None = None
    source: str | None = None
    kind: Kind = "abbreviation"
    wording: str | None = None
    warning: str | None = None
    picked: bool = False

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        """The inverse of `dataclasses.asdict`."""
        return cls(**{**stored, "alternatives": tuple(Sense(**sense) for sense in stored["alternatives"])})

    @property
    def senses(self) -> tuple[Sense, ...]:
        """The concept's own sense, if it has one, then the alternatives."""
        if self.expansion is None:
            return self.alternatives
        own = Sense(**{field.name: getattr(self, field.name) for field in fields(Sense)})
        return own, *self.alternatives


def pick(concept: Concept, expansion: str) -> Concept:
    """The concept with the sense that a nurse chose. Raises BedsideError if it is not on offer."""
    chosen = next((sense for sense in concept.senses if sense.expansion == expansion), None)
    if chosen is None:
        raise BedsideError("That is not one of this term's senses. Choose from its alternatives.")
    others = tuple(sense for sense in concept.senses if sense is not chosen and sense != chosen)
    return replace(concept, **asdict(chosen), alternatives=others, ambiguous=False, picked=True)


def in_plain_words(text: str, concepts: Iterable[Concept]) -> str:
    """The text for a patient to read. An undecided term stays as it was said: no guess reaches them."""
    pieces = []
    position = 0
    for concept in sorted(concepts, key=lambda concept: concept.start):
        if concept.ambiguous or not concept.wording or concept.start < position:
            continue
        article = r"\1n " if _VOWEL_SOUND.match(concept.wording) else r"\1 "
        pieces += [_ARTICLE.sub(article, text[position : concept.start]), concept.wording]
        position = concept.end
    return "".join(pieces) + text[position:]
