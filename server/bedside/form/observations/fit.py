"""Whether a quantity can be the value of a sign, going by its unit, shape and size."""

from dataclasses import dataclass

from bedside.form.observations.signs import Sign
from bedside.form.words.quantities import Quantity
from bedside.settings import Locale

BLOOD_PRESSURE = "blood_pressure"
STATED_SCORES = ("news2", "mews", "early_warning")

_HIGHEST_STATED_SCORE = 20
_OUT_OF = {"pain": 10, "gcs": 15}
_SAID_UNITS = {
    "heart_rate": {"/min": "/min"},
    "respiratory_rate": {"/min": "/min", "breaths": "/min"},
    "oxygen_flow": {"L": "L/min"},
    "blood_glucose": {"mmol": "mmol/L", "mg": "mg/dL"},
}


@dataclass(frozen=True, slots=True)
class Fit:
    """`is_telling` means that the unit or the shape alone points to this sign."""

    unit: str
    is_possible: bool
    is_usual: bool
    is_telling: bool


class Fitter:
    def __init__(self, signs: dict[str, Sign], locale: Locale) -> None:
        self.signs = signs
        self.locale = locale

    def fit(self, kind: str, quantity: Quantity) -> Fit | None:
        """None if the quantity is of another sort, as a dose is to a pulse."""
        if kind in STATED_SCORES:
            is_score = quantity.value <= _HIGHEST_STATED_SCORE and quantity.value.is_integer()
            return Fit("", True, True, False) if is_score and quantity.is_plain else None
        if kind in (BLOOD_PRESSURE, "systolic_bp"):
            return self._pressure(quantity)
        if kind not in self.signs or quantity.under not in (None, _OUT_OF.get(kind)):
            return None
        sign = self.signs[kind]
        unit = self._unit(kind, quantity)
        if unit is None:
            return None
        is_usual = sign.is_usual(quantity.value, unit)
        has_shape = quantity.unit is not None or quantity.under is not None
        is_fever_like = kind == "temperature" and unit == "°C" and not quantity.value.is_integer()
        return Fit(
            unit, sign.is_possible(quantity.value, unit), is_usual, is_usual and (has_shape or is_fever_like)
        )

    def _pressure(self, quantity: Quantity) -> Fit | None:
        if quantity.unit not in (None, "mmHg") or (quantity.under == 10 and quantity.value <= 10):
            return None
        parts = [(self.signs["systolic_bp"], quantity.value)]
        if quantity.under is not None:
            parts.append((self.signs["diastolic_bp"], quantity.under))
        in_order = quantity.value > (quantity.under or 0)
        is_possible = in_order and all(sign.is_possible(value, "mmHg") for sign, value in parts)
        is_usual = in_order and all(sign.is_usual(value, "mmHg") for sign, value in parts)
        return Fit("mmHg", is_possible, is_usual, is_usual and quantity.under is not None)

    def _unit(self, kind: str, quantity: Quantity) -> str | None:
        sign = self.signs[kind]
        if quantity.unit not in (None, "°") or (quantity.unit == "°" and kind != "temperature"):
            said = _SAID_UNITS.get(kind, {}).get(quantity.unit or "", quantity.unit)
            return said if said in sign.units else None
        units = list(sign.units)
        if kind == "blood_glucose" and self.locale == "en-US" and quantity.value.is_integer():
            return "mg/dL"
        usual = [unit for unit in units if sign.is_usual(quantity.value, unit)]
        possible = [unit for unit in units if sign.is_possible(quantity.value, unit)]
        if kind == "weight":
            return "lb" if self.locale == "en-US" else "kg"
        return (usual or possible or units)[0]
