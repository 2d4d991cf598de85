"""Numbers and units as a chart wants them. Counts in ordinary talk ("two days ago") stay in words."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bedside.language.lexicon import Vocabulary
from bedside.language.numbers import LABELS, Number, find_numbers
from bedside.language.phrases import WORD, term_key, word_set
from bedside.language.rewriting import Replacement
from bedside.language.units import DOSE_UNITS, Unit, unit_after, written_unit
from bedside.settings import Locale

_MEASURES = word_set(
    """bp pressure pulse rate hr rr gcs bgl bsl sugar glucose spo2 sats sat saturation saturations
    saturating score scoring mews news map inr hb pain systolic diastolic fio2 peep egfr crp ph age aged"""
)
_LINKS = word_set("is was are were of at now to around about still been has sitting up down dropped")
_BETWEEN = {" over ": "/", " on ": "/", "/": "/", " out of ": " out of ", " to ": " to ", " or ": " or "}
_AGE = re.compile(r"[ -](?:years?|yrs?|months?)[ -](?:old|of age)\b", re.IGNORECASE)
_CLOCK = re.compile(r" ?(?:[ap]\.?m\b|o'clock)", re.IGNORECASE)
_NOT_A_READING = re.compile(
    r" (?:of|more|times?|others?|(?:hour|minute|day|week|month|year|night)s?)\b", re.I
)
_PUPILS = re.compile(r"\bpupils?\b", re.IGNORECASE)
# In other senses these are far commoner than as units, or name a cannula's gauge.
_LEFT_AS_SAID = word_set("g gm gms mill mills mikes mics cc ccs lt mm pound pounds degree degrees kilo kilos")
_NEARBY_CHARACTERS = 60


def spoken_numbers(text: str, vocabulary: Vocabulary) -> Iterator[Replacement]:
    for group in _groups(text, find_numbers(text)):
        if any(_has_a_neighbour(text, number) for number in (group[0], group[-1])):
            continue
        measured = _is_measured(text, group, vocabulary)
        for upper, lower in pairwise(group):
            if _is_blood_pressure(text, upper, lower):
                yield Replacement(upper.start, lower.end, f"{upper.figures}/{lower.figures}", "number")
        for number in group:
            if number.style != "figures" and (figures := _figures(text, number, measured)):
                yield Replacement(number.start, number.end, figures, "number")


def _groups(text: str, numbers: list[Number]) -> list[list[Number]]:
    """Numbers that are written alike: the two of a blood pressure, a score or a range."""
    groups: list[list[Number]] = []
    for number in numbers:
        if groups and text[groups[-1][-1].end : number.start].lower() in _BETWEEN:
            groups[-1].append(number)
        else:
            groups.append([number])
    return groups


def _has_a_neighbour(text: str, number: Number) -> bool:
    """Figures side by side get read as one number: "two twenty milligram tablets" stays as said."""
    start = max(0, number.start - _NEARBY_CHARACTERS)
    around = find_numbers(text[start : number.end + _NEARBY_CHARACTERS])
    if any(other.start + start == number.end + 1 and text[number.end] in " -" for other in around):
        return True
    before = next((other for other in around if other.end + start == number.start - 1), None)
    if before is None or text[number.start - 1] not in " -":
        return False
    # After "bed four", which stays in words, an age or a reading can be written safely.
    return before.style == "figures" or _words_before(text, before.start + start)[-1] not in LABELS


def _words_before(text: str, position: int) -> list[str]:
    clause = re.split(r"[.;?!\n]", text[max(0, position - _NEARBY_CHARACTERS) : position])[-1]
    return ["", *map(term_key, WORD.findall(clause))]


def _is_blood_pressure(text: str, upper: Number, lower: Number) -> bool:
    between = text[upper.end : lower.start].lower()
    # "a thousand over eight hours" is an infusion.
    return (
        (between == " over " or (between == " on " and upper.value > lower.value >= 30))
        and 40 <= upper.value <= 300
        and 15 <= lower.value <= 200
        and "." not in upper.figures + lower.figures
        and not re.compile(r" ?(?:hours?|hrs?|min\w*|sec\w*|days?|weeks?)\b", re.I).match(text, lower.end)
    )


def _is_measured(text: str, group: list[Number], vocabulary: Vocabulary) -> bool:
    first, last = group[0], group[-1]
    unit = unit_after(text, last.end)
    if (unit and unit.code != "lb") or _AGE.match(text, last.end):
        return True
    if len(group) > 1:
        out_of = text[first.end : group[1].start].lower() == " out of " and last.value in (5, 10, 15, 30)
        if out_of or _is_blood_pressure(text, first, group[1]) or text[first.end] == "/":
            return True
    if _NOT_A_READING.match(text, last.end) or _CLOCK.match(text, last.end):
        return False
    before = _words_before(text, first.start)
    if before[-1] in LABELS - {"day", "class", "lead"} and text[first.start - 1] == " ":
        return True
    while before[-1] in _LINKS:
        before.pop()
    term = vocabulary.terms.get(before[-1])
    named = before[-1] in _MEASURES or (term is not None and term.kind in ("test", "drug"))
    return named and not (last.figures == "1" and text[last.end : last.end + 1] == " " and len(group) == 1)


def _figures(text: str, number: Number, measured: bool) -> str | None:
    if number.style == "fraction":
        return number.figures if measured and unit_after(text, number.end) else None
    if number.style != "clipped":
        on_the_clock = _CLOCK.match(text, number.end) and "clock" not in text[number.end : number.end + 8]
        return number.figures if measured or on_the_clock or "." in number.figures else None
    if _CLOCK.match(text, number.end) and number.figures.isdigit() and int(number.figures[-2:]) < 60:
        return f"{number.figures[:-2]}:{number.figures[-2:]}"
    could_be_a_time = _words_before(text, number.start)[-1] in ("at", "by", "until", "from", "since")
    if could_be_a_time and not unit_after(text, number.end) and not number.figures.startswith("0"):
        return None
    return number.figures if measured or number.figures.startswith("0") else None


def safe_quantities(text: str, locale: Locale) -> Iterator[Replacement]:
    """A zero before the point, none after a dose, a space before the unit, and units that cannot be misread."""
    for number in find_numbers(text):
        if number.style != "figures":
            continue
        figures = text[number.start : number.end]
        unit = unit_after(text, number.end)
        written = "0" + figures if figures.startswith(".") else figures
        if unit and _is_dose(text, unit) and "." in written and not is_ambiguous_thousand(written):
            written = written.rstrip("0").rstrip(".")
        if unit and (symbol := _symbol(text, unit, number, locale)):
            yield Replacement(number.start, unit.end, written + symbol, "unit")
        else:
            yield Replacement(number.start, number.end, written, "number")


def is_ambiguous_thousand(figures: str) -> bool:
    """ "5.000 units" is five thousand in much of the world."""
    return re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{2}0", figures) is not None


def _is_dose(text: str, unit: Unit) -> bool:
    """A blood result keeps its last zero, which shows how precise it is."""
    per_volume = re.compile(r" ?(?:/|per )(?:d?l|(?:deci)?lit\w+)\b", re.IGNORECASE).match(text, unit.end)
    return (unit.code in DOSE_UNITS or unit.code == "L") and not per_volume


def _symbol(text: str, unit: Unit, number: Number, locale: Locale) -> str | None:
    said = text[unit.start : unit.end].lower()
    if said in _LEFT_AS_SAID or unit.code in ("°", "lb", "ng") or text[number.end] == "-":
        return None
    if (
        said.startswith("mil")
        and len(said) <= 4
        and _PUPILS.search(text, max(0, number.start - _NEARBY_CHARACTERS), number.start)
    ):
        return None  # "pupils are three mil" means millimetres
    if unit.code in ("%", "°C", "°F"):
        return unit.code
    symbol = written_unit(unit.code, locale, plural=number.value != 1)
    if said == "iu" or said.startswith("international"):
        symbol = "international " + symbol
    return " " + (
        text[unit.start : unit.end] if said.rstrip("s") == symbol.rstrip("s") and len(said) > 3 else symbol
    )
