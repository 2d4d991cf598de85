"""Marks what a nurse should look at before signing."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from bedside.language.lexicon import Lexicon
from bedside.language.morphemes import opposite_of
from bedside.language.numbers import LABELS, Number, find_numbers
from bedside.language.phrases import term_key
from bedside.language.proposals import FAR_COST, Proposal
from bedside.language.quantities import is_ambiguous_thousand
from bedside.language.rewriting import Rewriting
from bedside.language.units import DOSE_UNITS, unit_after
from bedside.resources import CONFIG
from bedside.transcript import Check, Word

LOW_CONFIDENCE = 0.6

_ONE_OR_TWO = "This may be one number or two."
_OPPOSITE = re.compile(r"\b[Hh]yp(?:er|o)[a-z]+")


def offer(proposal: Proposal, rewriting: Rewriting) -> Check:
    """The check for words that were left as heard, with what they may have been."""
    choices = proposal.choices
    start, end = rewriting.from_raw(proposal.start, proposal.end)
    return Check(start, end, "choice", f"Left as heard. It may be {' or '.join(choices)}.", choices)


def far_fetched(accepted: Sequence[Proposal], rewriting: Rewriting) -> Iterator[Check]:
    """Checks for the drugs that were mended from something not much like them."""
    for proposal in accepted:
        if proposal.kind == "drug" and proposal.cost >= FAR_COST:
            heard = rewriting.raw[proposal.start : proposal.end]
            start, end = rewriting.from_raw(proposal.start, proposal.end)
            yield Check(start, end, "drug", f"This was heard as “{heard}”. Check the drug.")


def find_checks(rewriting: Rewriting, words: Sequence[Word], lexicon: Lexicon) -> Iterator[Check]:
    text = rewriting.text
    doubted = {
        position
        for word in words
        if word.confidence < LOW_CONFIDENCE
        for position in range(*rewriting.from_raw(word.offset, word.offset + len(word.text)))
    }
    numbers = find_numbers(text)
    for number in numbers:
        said = text[number.start : number.end]
        if not doubted.isdisjoint(range(number.start, number.end)) and said.lower() != "one":
            yield Check(
                number.start, number.end, "number", "This number was not heard clearly.", _teen_or_ten(said)
            )
        elif is_ambiguous_thousand(said) and _is_dose(text, number):
            choices = (said.replace(".", ""), said.rstrip("0").rstrip("."))
            yield Check(number.start, number.end, "number", "The point may mark thousands.", choices)
    for match in _OPPOSITE.finditer(text):
        opposite = opposite_of(match[0])
        if not doubted.isdisjoint(range(*match.span())) and lexicon.vocabulary.is_medical(opposite.lower()):
            yield Check(
                *match.span(), "opposite", "Hyper and hypo sound alike. Check which was meant.", (opposite,)
            )
    yield from _numbers_run_together(text, numbers)
    yield from _clipped_doses(rewriting)
    for mention in lexicon.find_drugs(text):
        alike = _sound_alikes().get(term_key(mention.drug.name), ())
        if not doubted.isdisjoint(range(mention.start, mention.end)):
            yield Check(mention.start, mention.end, "drug", "This drug was not heard clearly.", alike)
        elif alike:
            message = f"{mention.drug.name} sounds like {' and '.join(alike)}. Check which was meant."
            yield Check(mention.start, mention.end, "sound-alike", message[0].upper() + message[1:], alike)


def _is_dose(text: str, number: Number) -> bool:
    unit = unit_after(text, number.end)
    return unit is not None and unit.code in DOSE_UNITS


def _teen_or_ten(figures: str) -> tuple[str, ...]:
    """Fifteen and fifty differ only in their stress."""
    if re.fullmatch("1[3-9]", figures):
        return (figures[1] + "0",)
    return ("1" + figures[0],) if re.fullmatch("[3-9]0", figures) else ()


def _clipped_doses(rewriting: Rewriting) -> Iterator[Check]:
    """A dose said as "two forty milligrams" is written 240 mg, but may be two of 40 mg."""
    for edit in rewriting.edits:
        for number in find_numbers(edit.heard) if edit.kind == "number" else ():
            end = edit.start + len(number.figures)
            unit = unit_after(rewriting.text, end)
            countable = re.fullmatch("[1-9][1-9][0-9]", number.figures) and number.style == "clipped"
            if countable and unit and unit.code in DOSE_UNITS - {"mL"}:
                yield Check(
                    edit.start, end, "number", _ONE_OR_TWO, (f"{number.figures[0]} × {number.figures[1:]}",)
                )


def _numbers_run_together(text: str, numbers: list[Number]) -> Iterator[Check]:
    for count, dose in pairwise(numbers):
        labelled = text[max(0, count.start - 12) : count.start].lower().rstrip().endswith(tuple(LABELS))
        if text[count.end : dose.start] == " " and _is_dose(text, dose) and not labelled:
            choices = (f"{count.figures} × {dose.figures}", count.figures + dose.figures)
            whole = "." not in count.figures and 10 <= dose.value < 100
            yield Check(count.start, dose.end, "number", _ONE_OR_TWO, choices if whole else ())


@cache
def _sound_alikes() -> dict[str, tuple[str, ...]]:
    table = tomllib.loads((CONFIG / "vocabulary" / "sound-alikes.toml").read_text("utf-8"))
    alike: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for group in table["groups"]:
        for name in group:
            alike[term_key(name)] += tuple(other for other in group if other != name)
    return dict(alike)
