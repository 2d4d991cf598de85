"""Decides which sign each number belongs to."""

from bedside.form.observations import labels, sequels, shapes
from bedside.form.observations.fit import BLOOD_PRESSURE, Fitter
from bedside.form.observations.readings import Reading, SoFar
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity

# The first rule that wants a number has it.
_RULES = (
    shapes.oxygen,
    labels.named_before,
    labels.named_after,
    labels.hinted,
    sequels.corrected,
    sequels.further,
    shapes.by_shape,
    labels.impossible,
)
_CORRECTION_REACH = 5


def find_readings(passage: Passage, quantities: list[Quantity], fitter: Fitter) -> list[Reading]:
    so_far = SoFar(passage, fitter)
    for quantity in quantities:
        if quantity.taken or _is_a_change(passage, quantity):
            continue
        reading = next(filter(None, (rule(so_far, quantity) for rule in _RULES)), None)
        if reading:
            _note_a_restatement(so_far, reading)
            so_far.readings.append(reading)
        elif so_far.readings and _could_replace(so_far, so_far.readings[-1], quantity):
            so_far.readings[-1].is_unclear = True
    return so_far.readings


def _is_a_change(passage: Passage, quantity: Quantity) -> bool:
    """As in "down 2 kg"."""
    if quantity.under is not None or quantity.unit in ("L", "L/min"):
        return False
    return bool(passage.before("change", quantity.first) or passage.after("after_change", quantity.stop))


def _note_a_restatement(so_far: SoFar, reading: Reading) -> None:
    """As in "pulse 88, sorry, pulse 98"."""
    kinds = {BLOOD_PRESSURE, "systolic_bp"} if reading.fit.unit == "mmHg" else {reading.kind}
    same = [earlier for earlier in so_far.recent(reading.quantity) if {earlier.kind, reading.kind} <= kinds]
    if reading.label and same:
        first = max(same[0].quantity.stop, reading.first - _CORRECTION_REACH)
        if so_far.passage.correction(first, reading.quantity.first):
            reading.follows, reading.corrects = same[0], True


def _could_replace(so_far: SoFar, reading: Reading, quantity: Quantity) -> bool:
    """Whether a number that nothing accounts for may be the rest of a value, or a later one."""
    passage, gap_first = so_far.passage, reading.quantity.stop
    if quantity.unit or passage.sentences_between(reading.quantity.first, quantity.first):
        return False
    fit = so_far.fitter.fit(reading.kind, quantity)
    has_a_subject = passage.cues("other_measure", gap_first, quantity.first) or so_far.counts_something(
        quantity
    )
    return gap_first == quantity.first or (fit is not None and fit.is_usual and not has_a_subject)
