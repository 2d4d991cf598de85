"""Values that are said as several numbers."""

from dataclasses import replace

from bedside.form.facts import Observation
from bedside.form.observations.fit import BLOOD_PRESSURE
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity, could_be_a_pressure

_POUNDS_PER_STONE = 14
_COMA_SCALE_PARTS = ("e eyes eye", "v verbal voice", "m motor")


def coma_scale_totals(passage: Passage, quantities: list[Quantity]) -> list[Observation]:
    """The sum of each "E4 V5 M6". It takes the three numbers."""
    totals = []
    for parts in zip(quantities, quantities[1:], quantities[2:], strict=False):
        if all(
            passage.says(part.first - 1, names) for part, names in zip(parts, _COMA_SCALE_PARTS, strict=True)
        ):
            start, end = passage.offsets(parts[0].first - 1, parts[2].stop)
            total = sum(part.value for part in parts)
            reason = passage.aside(parts[0].first) or (None if 3 <= total <= 15 else "impossible")
            totals.append(
                Observation(start=start, end=end, kind="gcs", value=total, unit="/15", reason=reason)
            )
            for part in parts:
                part.taken = True
    return totals


def join_compounds(passage: Passage, quantities: list[Quantity]) -> list[Quantity]:
    """Makes one quantity of "BP 120, 80", of "temp 37 5" and of "11 stone 4"."""
    joined: list[Quantity] = []
    for quantity in quantities:
        if quantity.unit == "stone":
            quantity = replace(quantity, value=quantity.value * _POUNDS_PER_STONE, unit="lb")
        if joined and (whole := _whole(passage, joined[-1], quantity)):
            joined[-1] = whole
        else:
            joined.append(quantity)
    return joined


def _whole(passage: Passage, first: Quantity, second: Quantity) -> Quantity | None:
    if first.stop != second.first or first.taken or second.taken:
        return None
    if passage.says(first.stop - 1, "stone stones") and second.value < _POUNDS_PER_STONE:
        return replace(first, stop=second.stop, value=first.value + second.value)
    signs = passage.cues("sign", first.first - 3, first.first)
    kind = signs[-1].meaning if signs and first.is_plain and second.under is None else None
    if kind == BLOOD_PRESSURE and could_be_a_pressure(first, second):
        return replace(first, stop=second.stop, under=second.value, is_guess=True)
    is_tenths = first.figures.isdigit() and len(second.figures) == 1 and (second.unit or "°").startswith("°")
    if kind == "temperature" and is_tenths:
        value = float(f"{first.figures}.{second.figures}")
        return replace(first, stop=second.stop, value=value, unit=second.unit, is_guess=True)
    return None
