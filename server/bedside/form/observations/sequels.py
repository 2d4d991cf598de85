"""Rules for a correction, or a further reading, of a sign that is not named again."""

from dataclasses import replace

from bedside.form.observations.fit import BLOOD_PRESSURE, STATED_SCORES
from bedside.form.observations.readings import BETWEEN, OXYGEN, Reading, SoFar
from bedside.form.observations.shapes import kind_by_shape
from bedside.form.words.quantities import Quantity

_BRINGS_ANOTHER = ("again", "time", "clock", "position", "negation")
_LONGEST_GAP_AFTER_A_SCORE = 6


def corrected(so_far: SoFar, quantity: Quantity) -> Reading | None:
    """As in "88, sorry, 98" and "88, um, 98"."""
    passage, recent = so_far.passage, so_far.recent(quantity)
    if not recent:
        return None
    gap = recent[0].quantity.stop, quantity.first
    if passage.correction(*gap):
        is_direct = not passage.strangers(*gap, (*BETWEEN, "question", "retraction"))
        return _replacing(so_far, quantity, recent) if is_direct else None
    is_next = gap[1] - gap[0] <= 1 and not passage.says(gap[0], "and then on")
    if is_next and passage.has_second_thoughts(quantity.first, quantity.stop):
        reading = _replacing(so_far, quantity, recent[:1])
        return replace(reading, is_unclear=True) if reading and reading.fit.is_usual else None
    return None


def _replacing(so_far: SoFar, quantity: Quantity, recent: list[Reading]) -> Reading | None:
    """The new number replaces the latest one whose sign it suits."""
    last = recent[0]
    if last.quantity.under is not None and last.fit.unit == "mmHg" and quantity.is_plain:
        return _half_of_a_pressure(so_far, quantity, last, last.quantity.under)
    fits = [(earlier, so_far.fitter.fit(earlier.kind, quantity)) for earlier in recent]
    earlier, fit = next(((earlier, fit) for earlier, fit in fits if fit and fit.is_usual), fits[0])
    if fit is None:
        return None
    reading = Reading(earlier.kind, quantity, fit, last.quantity.stop, follows=earlier, corrects=True)
    reading.is_unclear = earlier is not last and not (fit.is_telling or last.kind in OXYGEN)
    return reading


def _half_of_a_pressure(so_far: SoFar, quantity: Quantity, last: Reading, diastolic: float) -> Reading | None:
    """In "130 over 80, sorry, 85" the new number replaces the half that it is nearer to."""
    systolic = last.quantity.value
    is_named = so_far.passage.says(quantity.first - 1, "over")
    if is_named or abs(quantity.value - diastolic) < abs(quantity.value - systolic):
        whole = replace(quantity, value=systolic, under=quantity.value)
    else:
        whole = replace(quantity, under=diastolic)
    fit = so_far.fitter.fit(BLOOD_PRESSURE, whole)
    if fit is None:
        return None
    return Reading(
        BLOOD_PRESSURE, whole, fit, last.quantity.stop, follows=last, corrects=True, is_unclear=not is_named
    )


def further(so_far: SoFar, quantity: Quantity) -> Reading | None:
    """As in "it came down to 37.2"."""
    passage, recent = so_far.passage, so_far.recent(quantity)
    if not recent or passage.cues("other_measure", recent[0].quantity.stop, quantity.first):
        return None
    last, gap_first = recent[0], recent[0].quantity.stop
    is_of_breathing = last.kind in ("spo2", *OXYGEN)
    if not is_of_breathing and kind_by_shape(passage, quantity) == "spo2":
        return None
    # A saturation is followed by its oxygen, and then by the next saturation.
    for earlier in recent[: 3 if is_of_breathing or last.kind == "diastolic_bp" else 1]:
        fit = so_far.fitter.fit(earlier.kind, quantity)
        if fit and fit.is_usual and fit.unit == earlier.fit.unit:
            return _if_led_up_to(so_far, Reading(earlier.kind, quantity, fit, gap_first, follows=earlier))
    fit = so_far.fitter.fit("spo2", quantity)
    if last.kind in OXYGEN and fit and fit.is_usual and not so_far.strangers(gap_first, quantity.first):
        return Reading("spo2", quantity, fit, gap_first, is_unclear=not fit.is_telling)
    return None


def _if_led_up_to(so_far: SoFar, reading: Reading) -> Reading | None:
    passage, quantity = so_far.passage, reading.quantity
    if reading.fit.is_telling and not passage.says(quantity.stop, "of"):
        return replace(reading, is_unclear=so_far.follows_a_stranger(quantity))
    is_far = reading.kind in STATED_SCORES and quantity.first - reading.first > _LONGEST_GAP_AFTER_A_SCORE
    if is_far or so_far.counts_something(quantity):
        return None
    lead = quantity.first
    while lead > reading.first and not passage.pause(lead) and not so_far.strangers(lead - 1, lead):
        lead -= 1
    if not any(
        passage.is_any(_BRINGS_ANOTHER, index)
        for index in range(min(lead, quantity.first - 1), quantity.first)
    ):
        return _if_in_a_series(so_far, reading) if lead == reading.first else None
    has_own_subject = any(
        passage.starts_clause(index) or passage.says(index, "it they")
        for index in range(lead, quantity.first)
    )
    if lead == reading.first or passage.pause(lead) or has_own_subject:
        return reading
    # An unknown word leads up to the number, and may be what it measures.
    is_repeat = any(cue.meaning == "now" for cue in passage.cues("time", lead, quantity.first))
    has_moved = passage.says(quantity.first - 2, "up down back and")
    return replace(reading, is_unclear=True) if is_repeat or has_moved else None


def _if_in_a_series(so_far: SoFar, reading: Reading) -> Reading | None:
    """A bare number after a value may be the next of a series, or another sign in a list with no names."""
    stop = reading.quantity.stop
    if any(so_far.passage.after(group, stop) for group in ("position", "before_clock", "time")):
        return reading
    return replace(reading, is_unclear=True) if reading.kind == "blood_glucose" else None
