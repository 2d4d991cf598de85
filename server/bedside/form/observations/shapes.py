"""Rules for a number that shows its sign by its unit or its shape."""

from bedside.form.medicines.names import is_fluid
from bedside.form.observations.fit import BLOOD_PRESSURE
from bedside.form.observations.readings import LONGEST_GAP, OXYGEN, Reading, SoFar
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity

_LONGEST_PAIRING = 8
_HIGHEST_LIKELY_FIO2 = 60
_LOWEST_BARE_SPO2 = 70
_HIGHEST_BARE_FLOW = 15
_KINDS_BY_TOTAL = {10.0: "pain", 15.0: "gcs"}
_KINDS_BY_UNIT = {
    "/min": "heart_rate",
    "breaths": "respiratory_rate",
    "kg": "weight",
    "lb": "weight",
    "°": "temperature",
    "°C": "temperature",
    "°F": "temperature",
}


def oxygen(so_far: SoFar, quantity: Quantity) -> Reading | None:
    """Litres and percentages are oxygen only near a word for it, or after a saturation."""
    passage = so_far.passage
    last = so_far.readings[-1] if so_far.readings else None
    if last and (
        last.kind not in ("spo2", *OXYGEN) or quantity.first - last.quantity.stop > _LONGEST_PAIRING
    ):
        last = None
    kind = _oxygen_kind(so_far, quantity, last)
    fit = so_far.fitter.fit(kind, quantity) if kind else None
    if kind is None or fit is None:
        return None
    device = _device(passage, quantity, -1)
    reading = Reading(kind, quantity, fit, device.first if device else quantity.first)
    if last and last.kind == kind:
        reading.follows = last
        reading.corrects = passage.correction(last.quantity.stop, quantity.first) is not None
    return reading


def _oxygen_kind(so_far: SoFar, quantity: Quantity, last: Reading | None) -> str | None:
    passage = so_far.passage
    device_before = _device(passage, quantity, -1)
    device_after = _device(passage, quantity, 1) or passage.over("oxygen", quantity.stop - 1)
    is_on = passage.says(quantity.first - 1, "on")
    if quantity.unit == "L/min" or (quantity.unit == "L" and device_after):
        return "oxygen_flow"
    if so_far.follows_a_stranger(quantity) and not device_after:
        return None
    if quantity.unit == "L":
        is_needed = passage.says(quantity.first - 1, "needs needing requires requiring")
        is_gas = device_before or is_on or is_needed or last or so_far.awaits_spo2(quantity)
        return "oxygen_flow" if is_gas and not _is_a_fluid(passage, quantity) else None
    if quantity.unit == "%":
        is_beside = (
            device_before or device_after or (last and (is_on or quantity.first - last.quantity.stop <= 1))
        )
        is_too_low_for_spo2 = quantity.value <= _HIGHEST_LIKELY_FIO2 and not so_far.awaits_spo2(quantity)
        # "Sitting on 89%" is a saturation.
        is_on = is_on and (quantity.value <= _HIGHEST_LIKELY_FIO2 or bool(device_after or device_before))
        return "fio2" if is_beside and (is_on or is_too_low_for_spo2) else None
    is_set = device_before and passage.says(quantity.first - 1, "at to on")
    is_flow = is_set or (is_on and (last or device_after))
    return "oxygen_flow" if is_flow and quantity.is_plain and quantity.value <= _HIGHEST_BARE_FLOW else None


def _is_a_fluid(passage: Passage, quantity: Quantity) -> bool:
    drug = passage.drugs.get(quantity.stop)
    return bool(
        passage.says(quantity.stop, "of over")
        or passage.after("fluid", quantity.stop)
        or (drug and is_fluid(drug))
        or passage.before("fluid", quantity.first)
        or passage.before("other_measure", quantity.first)
    )


def _device(passage: Passage, quantity: Quantity, step: int) -> Cue | None:
    """The word for oxygen or its mask on one side of a quantity, with only linking words between."""
    index = quantity.stop if step > 0 else quantity.first - 1
    for _ in range(3 if step > 0 else 6):
        if passage.pause(index + (step < 0)) in (".", "?") or passage.says(index, "and but"):
            break
        if cue := passage.over("oxygen", index):
            return cue if cue.meaning != "air" else None
        if not passage.is_any(("link", "sign_link", "time"), index):
            break
        index += step
    return None


def by_shape(so_far: SoFar, quantity: Quantity) -> Reading | None:
    """A value whose sign is not named, but which can be nothing else."""
    kind = kind_by_shape(so_far.passage, quantity)
    fit = so_far.fitter.fit(kind, quantity) if kind else None
    if kind is None or fit is None or not fit.is_usual or _is_another_measure(so_far.passage, quantity):
        return None
    return Reading(kind, quantity, fit, quantity.first, is_unclear=_has_other_uses(so_far, kind, quantity))


def _has_other_uses(so_far: SoFar, kind: str, quantity: Quantity) -> bool:
    """Whole degrees may be an angle, and much besides pain is scored out of 10."""
    if kind == "temperature":
        return quantity.unit is None or (quantity.unit == "°" and quantity.value.is_integer())
    nearby = quantity.first - LONGEST_GAP, quantity.stop + LONGEST_GAP
    labels = [cue for group in ("sign", "hint") for cue in so_far.passage.cues(group, *nearby)]
    return kind == "pain" and all(label.meaning != "pain" for label in labels)


def _is_another_measure(passage: Passage, quantity: Quantity) -> bool:
    before = passage.leading("other_measure", quantity.first, 5)
    if before and quantity.under in (None, 10) and not passage.cues("oxygen", before.stop, quantity.first):
        return True
    is_on_a_scale = quantity.under == 10 and passage.says(quantity.stop, "on")
    after = passage.after(
        "other_measure", passage.skip(quantity.stop, "on the") if is_on_a_scale else quantity.stop
    )
    return passage.says(quantity.stop, "of") or (
        after is not None and not passage.says(after.stop, "# is was")
    )


def kind_by_shape(passage: Passage, quantity: Quantity) -> str | None:
    if quantity.under is not None:
        is_a_date = passage.says(quantity.first - 1, "the on since /") or passage.says(quantity.stop, "/")
        return None if is_a_date else _KINDS_BY_TOTAL.get(quantity.under, BLOOD_PRESSURE)
    is_in_a_set = passage.cues("observations", quantity.first - LONGEST_GAP, quantity.first)
    is_on_something = passage.says(quantity.stop, "on") and passage.is_any(
        ("quantity", "oxygen"), quantity.stop + 1
    )
    if quantity.unit == "%":
        is_near_oxygen = passage.cues("oxygen", quantity.first - 4, quantity.stop + 4)
        return "spo2" if is_near_oxygen or is_on_something or is_in_a_set else None
    if quantity.unit is not None:
        return _KINDS_BY_UNIT.get(quantity.unit)
    if (is_on_something and quantity.value >= _LOWEST_BARE_SPO2) or passage.says(quantity.first - 1, "o2"):
        return "spo2"
    is_said_of_the_patient = passage.says(quantity.first - 1, "'s is was") and passage.says(
        quantity.first - 2, "he she"
    )
    return (
        "temperature" if (is_in_a_set or is_said_of_the_patient) and not quantity.value.is_integer() else None
    )
