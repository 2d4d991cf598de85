"""Errors on the words that can harm a patient: drugs, numbers, units, negations, and left or right."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from bedside.language.lexicon import Lexicon
from bedside.language.phrases import NEGATIONS
from bedside.language.units import UNITS
from bedside.scoring.alignment import Operation
from bedside.scoring.scores import Scores, rate

_Spans = Iterator[tuple[int, int]]
_Step = tuple[Operation, str, str]

_CONTRACTED = (
    "isnt arent wasnt werent hasnt havent hadnt dont doesnt didnt cant wont couldnt wouldnt shouldnt mustnt"
)
_UNIT = "|".join(re.escape(code.lower()) for code in UNITS)
# These run on text under `clinical` normalisation.
_PATTERNS = {
    "numbers": r"(?:minus )?[0-9]\S*",
    "units": rf"(?:(?<=[0-9] )(?:{_UNIT})|mg|mcg|ml|mmol|kg)(?: per \S+)*",
    "negations": "|".join([*sorted(NEGATIONS), *_CONTRACTED.split()]),
    "sides": r"left|(?<!\ball )right(?! now\b| away\b)|bilateral|bilaterally",
}


@dataclass(slots=True)
class TermErrors:
    """A term in the reference is right, `changed` to another of its kind, or `missed`.

    An `invented` term stands in the hypothesis where the reference has none of its kind.
    """

    terms: int = 0
    changed: int = 0
    missed: int = 0
    invented: int = 0
    examples: Counter[tuple[str, str]] = field(default_factory=Counter)

    @property
    def errors(self) -> int:
        return self.changed + self.missed + self.invented

    def as_dict(self, top: int) -> dict[str, Any]:
        return {
            "terms": self.terms,
            "changed": self.changed,
            "missed": self.missed,
            "invented": self.invented,
            "error_rate": rate(self.errors, self.terms),
            "commonest": [
                {"reference": said, "hypothesis": heard, "count": count}
                for (said, heard), count in self.examples.most_common(top)
            ],
        }


def clinical_errors(scores: Scores, lexicon: Lexicon) -> dict[str, TermErrors]:
    """By kind: drugs, numbers, units, negations and sides. Needs `clinical` normalisation."""
    finders: dict[str, Callable[[str], _Spans]] = {"drugs": partial(_drug_spans, lexicon)}
    for kind, pattern in _PATTERNS.items():
        finders[kind] = partial(_pattern_spans, re.compile(rf"(?<!\S)(?:{pattern})(?!\S)"))
    found = {kind: TermErrors() for kind in finders}
    for document in range(len(scores.ids)):
        steps = list(scores.alignments.steps(document))
        said, heard = _Words([step[1] for step in steps]), _Words([step[2] for step in steps])
        for kind, find in finders.items():
            _count(found[kind], steps, said.steps_of(find), heard.steps_of(find))
    return found


def _drug_spans(lexicon: Lexicon, text: str) -> _Spans:
    return ((mention.start, mention.end) for mention in lexicon.find_drugs(text))


def _pattern_spans(pattern: re.Pattern[str], text: str) -> _Spans:
    return (match.span() for match in pattern.finditer(text))


class _Words:
    """One side of an alignment as a text, with the way back from its words to their steps."""

    def __init__(self, words: list[str]) -> None:
        self.steps = [step for step, word in enumerate(words) if word]
        self.text = " ".join(filter(None, words))

    def steps_of(self, find: Callable[[str], _Spans]) -> list[range]:
        ranges = []
        position = word = 0
        for start, end in find(self.text):
            word += self.text.count(" ", position, start)
            position = start
            ranges.append(range(self.steps[word], self.steps[word + self.text.count(" ", start, end)] + 1))
        return ranges


def _count(errors: TermErrors, steps: list[_Step], said: list[range], heard: list[range]) -> None:
    def is_right(term: range) -> bool:
        return all(steps[step][0] == Operation.CORRECT for step in term)

    def note(term: range) -> None:
        stretch = steps[term.start : term.stop]
        reference, hypothesis = [step[1] for step in stretch], [step[2] for step in stretch]
        errors.examples[" ".join(filter(None, reference)), " ".join(filter(None, hypothesis))] += 1

    heard_at = {step: term for term in heard for step in term}
    unclaimed = set(heard)
    errors.terms += len(said)
    for term in said:
        rivals = [heard_at[step] for step in term if step in heard_at]
        unclaimed.difference_update(rivals)
        whole = range(min(one.start for one in [term, *rivals]), max(one.stop for one in [term, *rivals]))
        if is_right(whole):
            continue
        note(whole)
        if rivals:
            errors.changed += 1
        else:
            errors.missed += 1
    for term in heard:
        if term in unclaimed and not is_right(term):
            note(term)
            errors.invented += 1
