"""Numbers and units as a chart wants them. Counts in ordinary talk ("two days ago") stay in words."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bedside.language.drugs import MEASURED_IN_BLOOD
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
_BETWEEN = re.compile(
    r"/| (?:over|on|out of|to|or) |[,.]* (?:sorry|no|I mean|correction|make that|(?:up|down) from)[,.]* ",
    re.I,
)
_TIME_SPAN = re.compile(r" ?(?:hours?|hrs?|min\w*|sec\w*|days?|weeks?)\b", re.IGNORECASE)
_PER_VOLUME = re.compile(r" ?(?:/|per )(?:d?l|(?:deci)?lit\w+)\b", re.IGNORECASE)
_AGE = re.compile(r"[ -](?:years?|yrs?|months?)[ -](?:old|of age)\b", re.IGNORECASE)
_CLOCK = re.compile(r" ?(?:[ap]\.?m\b|o'clock)", re.IGNORECASE)
_NOT_A_READING = re.compile(
    r" (?:of|more|times?|others?|(?:hour|minute|day|week|month|year|night)s?)\b", re.I
)
_PUPILS = re.compile(r"\bpupils?\b", re.IGNORECASE)
# In other senses these are far commoner than as units, or name a cannula's gauge.
_LEFT_AS_SAID = word_set("g gm gms mill mills cc ccs lt mm pound pounds degree degrees kilo kilos")
_NEARBY_CHARACTERS = 60


def spoken_numbers(text: str, vocabulary: Vocabulary) -> Iterator[Replacement]:
    numbers = find_numbers(text)
    crowded = _side_by_side(text, numbers)
    last_measured = None
    for group in _groups(text, numbers):
        if not crowded.isdisjoint(group):
            continue
        measured = _is_measured(text, group, vocabulary) or _goes_on_from(text, last_measured, group[0])
        last_measured = group[-1] if measured else last_measured
        for upper, lower in pairwise(group):
            if _is_blood_pressure(text, upper, lower) or (measured and _is_a_score(text, upper, lower)):
                yield Replacement(upper.start, lower.end, f"{upper.figures}/{lower.figures}", "number")
        for number in group:
            if number.style != "figures" and (figures := _figures(text, number, measured)):
                grouped = f"{int(figures):,}" if number.value >= 10_000 and figures.isdigit() else figures
                yield Replacement(number.start, number.end, grouped, "number")


def _goes_on_from(text: str, reading: Number | None, number: Number) -> bool:
    """Whether it is likely another reading, as in "pulse 92 at first and now seventy"."""
    if reading is None or number.value <= 10 or number.start - reading.end > _NEARBY_CHARACTERS:
        return False
    ends_there = number.style != "clipped" or text[number.end : number.end + 1] in ",.;"
    return (
        ends_there
        and "." not in text[reading.end : number.start]
        and not _NOT_A_READING.match(text, number.end)
    )


def _groups(text: str, numbers: list[Number]) -> list[list[Number]]:
    """Numbers that are written alike: the two of a blood pressure, a score, a range or a slip put right."""
    groups: list[list[Number]] = []
    for number in numbers:
        if groups and _BETWEEN.fullmatch(text, groups[-1][-1].end, number.start):
            groups[-1].append(number)
        else:
            groups.append([number])
    return groups


def _side_by_side(text: str, numbers: list[Number]) -> set[Number]:
    """Figures side by side get read as one number, so "two twenty milligram tablets" stays as said."""
    crowded = set()
    for one, other in pairwise(numbers):
        if text[one.end : other.start] in (" ", "-") and not one.style == other.style == "figures":
            crowded.add(one)
            # After "bed four", which stays in words, an age or a reading can be written safely.
            if one.style == "figures" or _words_before(text, one.start)[-1] not in LABELS:
                crowded.add(other)
    return crowded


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
        and not _TIME_SPAN.match(text, lower.end)
    )


def _is_a_score(text: str, score: Number, most: Number) -> bool:
    said_over = text[score.end : most.start].lower() == " over " and score.figures.isdigit()
    is_a_quantity = unit_after(text, most.end) or _TIME_SPAN.match(text, most.end)
    return said_over and most.figures in ("10", "15") and score.value <= most.value and not is_a_quantity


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
    is_a_dose = before[-1] in vocabulary.drugs
    while before[-1] in _LINKS:
        before.pop()
    term = vocabulary.terms.get(before[-1])
    drug = vocabulary.drugs.get(before[-1])
    is_a_result = (term is not None and term.kind == "test") or (
        drug is not None and MEASURED_IN_BLOOD in drug.classes
    )
    named = is_a_dose or is_a_result or before[-1] in _MEASURES
    return named and not (last.figures == "1" and text[last.end : last.end + 1] == " " and len(group) == 1)


def _figures(text: str, number: Number, measured: bool) -> str | None:
    if text[number.start : number.end].lower().endswith("million"):
        return None  # easier to read than six zeros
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
    has_oh = re.search(r"\b(?:oh|zero)\b", text[number.start : number.end], re.IGNORECASE)
    return number.figures if measured or has_oh else None


def safe_quantities(text: str, locale: Locale) -> Iterator[Replacement]:
    """A zero before the point, none after a dose, and a unit that is hard to misread."""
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
    return (unit.code in DOSE_UNITS or unit.code == "L") and not _PER_VOLUME.match(text, unit.end)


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
    is_safe_as_said = unit.code in ("units", "mcg") and said.rstrip("s") == symbol.rstrip("s")
    return " " + (text[unit.start : unit.end] if is_safe_as_said else symbol)
