"""Turns the numbers that belong to signs into observations, targets and stated scores."""

from dataclasses import replace

from bedside.form.facts import Fact, Observation, StatedScore, Target
from bedside.form.observations import standing
from bedside.form.observations.compounds import coma_scale_totals, join_compounds
from bedside.form.observations.fit import BLOOD_PRESSURE, STATED_SCORES, Fitter
from bedside.form.observations.owners import find_readings
from bedside.form.observations.readings import Reading
from bedside.form.observations.standing import Setting
from bedside.form.observations.timing import Timing, is_past
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity


def read_values(passage: Passage, quantities: list[Quantity], fitter: Fitter) -> list[Fact]:
    totals = coma_scale_totals(passage, quantities)
    readings = find_readings(passage, join_compounds(passage, quantities), fitter)
    timing = Timing(passage)
    found: list[Fact] = []
    facts_of: dict[int, list[Fact]] = {}
    for before, reading, after in zip([None, *readings], readings, [*readings[1:], None], strict=False):
        setting = standing.in_setting(passage, reading, before, after)
        facts_before = facts_of.get(id(before), [])
        facts = facts_of[id(reading)] = _facts(setting, facts_before, timing, fitter)
        if reading.follows:
            _supersede(facts_of[id(reading.follows)], facts, corrects=reading.corrects)
        elif before and _moves_the_number(passage, before, reading):
            _supersede(facts_before, facts, corrects=True)
        found += [*facts, *_for_the_sign_named_last(setting, facts, fitter)]
    # A total that was said is charted in place of the sum of its parts.
    return found if any(reading.kind == "gcs" for reading in readings) else [*found, *totals]


def _facts(setting: Setting, facts_before: list[Fact], timing: Timing, fitter: Fitter) -> list[Fact]:
    passage, reading = setting.passage, setting.reading
    stop = max(reading.quantity.stop, reading.label.stop if reading.label else 0)
    start, end = passage.offsets(reading.own_first, stop)
    is_score = reading.kind in STATED_SCORES
    follows_a_target = any(isinstance(fact, Target) for fact in facts_before)
    if standing.is_target(setting, follows_a_target=follows_a_target) or (
        is_score and standing.bound(setting)
    ):
        return _targets(setting, start, end)
    facts: list[Fact]
    if is_score:
        facts = [StatedScore(start=start, end=end, chart=reading.kind, value=reading.quantity.value)]
    else:
        facts = _observations(setting, timing, start, end)
    for fact in facts:
        fact.reason = standing.why_not_charted(setting)
        _flag(fact, setting, fitter)
    return facts


def _parts(reading: Reading) -> list[tuple[str, float]]:
    quantity = reading.quantity
    if reading.fit.unit != "mmHg" or reading.kind == "diastolic_bp":
        return [(reading.kind, quantity.value)]
    diastolic = [] if quantity.under is None else [("diastolic_bp", quantity.under)]
    return [("systolic_bp", quantity.value), *diastolic]


def _targets(setting: Setting, start: int, end: int) -> list[Fact]:
    reading, side = setting.reading, standing.bound(setting)
    return [
        Target(
            start=start,
            end=end,
            kind=kind,
            low=None if side == "below" else value,
            high=reading.quantity.up_to or (None if side == "above" else value),
            unit=reading.fit.unit or None,
            reason=setting.passage.aside(reading.quantity.first),
        )
        for kind, value in _parts(reading)
    ]


def _observations(setting: Setting, timing: Timing, start: int, end: int) -> list[Fact]:
    reading = setting.reading
    time, position = timing.time(setting), timing.position(setting)
    return [
        Observation(
            start=start,
            end=end,
            kind=kind,
            value=value,
            value_max=reading.quantity.up_to,
            unit=reading.fit.unit,
            time=time,
            detail=position,
            is_past=is_past(setting, time),
        )
        for kind, value in _parts(reading)
    ]


def _flag(fact: Fact, setting: Setting, fitter: Fitter) -> None:
    reading, unit = setting.reading, setting.reading.fit.unit
    if not reading.fit.is_possible:
        fact.flag("impossible", "This value is not possible. Listen to it again.")
    elif not reading.fit.is_usual:
        fact.flag("unusual", "This value is far from usual. Check that it was heard right.")
    if reading.is_unclear or reading.quantity.is_guess:
        fact.flag("unclear", "It is not certain that this is the value that was meant.")
    if fact.reason is None and standing.may_be_no_measurement(setting):
        fact.flag("unclear", "This may not be a measurement of this patient now.")
    if standing.is_in_doubt(setting):
        fact.flag("doubt", "The speaker was not sure of this.")
    is_foreign = reading.kind == "blood_glucose" and (unit == "mg/dL") != (fitter.locale == "en-US")
    if reading.quantity.unit is None and (is_foreign or reading.kind == "weight"):
        fact.flag("no unit", f"No unit was said, so {unit} is assumed.")


def _supersede(earlier: list[Fact], facts: list[Fact], *, corrects: bool) -> None:
    if facts[0].reason == "question":
        for fact in earlier:
            fact.flag("doubt", "This value was questioned.")
    elif corrects and facts[0].reason != "corrected":
        for fact in earlier:
            fact.reason = "corrected"
        for old, new in zip(earlier, facts, strict=False):
            if isinstance(old, Observation) and isinstance(new, Observation):
                new.time, new.detail = new.time or old.time, new.detail or old.detail
                new.is_past = old.is_past and new.time == old.time


def _moves_the_number(passage: Passage, before: Reading, reading: Reading) -> bool:
    """As in "pulse 18, sorry, resps 18"."""
    is_same = before.quantity.value == reading.quantity.value
    return is_same and passage.correction(before.quantity.stop, reading.quantity.first) is not None


def _for_the_sign_named_last(setting: Setting, facts: list[Fact], fitter: Fitter) -> list[Fact]:
    """As in "pulse 120, no, that's her systolic"."""
    passage, quantity = setting.passage, setting.reading.quantity
    labels = passage.cues("sign", quantity.stop, min(setting.stop, quantity.stop + standing.LEAD_WORDS))
    if not labels or labels[0].meaning == setting.reading.kind or not isinstance(facts[0], Observation):
        return []
    label = labels[0]
    fit = fitter.fit(label.meaning, quantity)
    if not (
        fit and fit.is_usual and passage.pause(label.stop) and passage.correction(quantity.stop, label.first)
    ):
        return []
    kind = "systolic_bp" if label.meaning == BLOOD_PRESSURE else label.meaning
    moved = replace(facts[0], kind=kind, unit=fit.unit, end=passage.tokens[label.stop - 1].end, flags=())
    moved.flag("unclear", "This number was first said for another sign.")
    facts[0].reason = "corrected"
    return [moved]
