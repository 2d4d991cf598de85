"""Units of measure: their codes, the ways they are said, and how each locale writes them."""

import re
from dataclasses import dataclass

from bedside.settings import Locale


def _metric(stem: str) -> tuple[str, ...]:
    """Both spellings, singular and plural, of a unit that ends in -re or -er."""
    return tuple(stem + ending for ending in ("re", "res", "er", "ers"))


# Each code with the forms that stand for it after a number, in lower case.
UNITS: dict[str, tuple[str, ...]] = {
    "kg": ("kg", "kgs", "kilo", "kilos", "kilogram", "kilograms"),
    "g": ("g", "gm", "gms", "gram", "grams", "gramme", "grammes"),
    "mg": ("mg", "mgs", "milligram", "milligrams", "milligramme", "milligrammes", "milli grams"),
    "mcg": (
        "mcg",
        "mcgs",
        "µg",
        "μg",
        "ug",
        "microg",
        "microgram",
        "micrograms",
        "micro grams",
        "mics",
        "mikes",
    ),
    "ng": ("nanogram", "nanograms"),
    "L": ("l", "lt", "ltr", "ltrs", *_metric("lit")),
    "mL": ("ml", "mls", "mil", "mils", "mill", "mills", "cc", "ccs", *_metric("millilit")),
    "dL": ("dl", *_metric("decilit")),
    "units": ("u", "iu", "unit", "units", "international unit", "international units"),
    "mmol": ("mmol", "mmols", "millimole", "millimoles", "millimol", "millimols"),
    "micromol": ("µmol", "μmol", "umol", "micromol", "micromole", "micromoles"),
    "mEq": ("meq", "milliequivalent", "milliequivalents", "milli equivalents"),
    "mmHg": ("mmhg", "mm hg", *(f"{length} of mercury" for length in _metric("millimet"))),
    "cmH2O": ("cmh2o", "cm h2o", *(f"{length} of water" for length in _metric("centimet"))),
    "kPa": ("kpa", "kilopascal", "kilopascals"),
    "mm": ("mm", *_metric("millimet")),
    "cm": ("cm", "cms", *_metric("centimet")),
    "lb": ("lb", "lbs", "pound", "pounds"),
    "%": ("%", "percent", "per cent"),
    "°C": ("°c", "degrees c", "degrees celsius", "degree celsius", "degrees centigrade", "celsius"),
    "°F": ("°f", "degrees f", "degrees fahrenheit", "fahrenheit"),
    "°": ("°", "degree", "degrees"),
}
CODES = {form: code for code, forms in UNITS.items() for form in forms}
DOSE_UNITS = frozenset({"g", "mg", "mcg", "ng", "mL", "units", "mmol", "mEq"})
UNIT_WORDS = frozenset(form for form in CODES if form.isalpha())

# The U of "U.S.", "U/S", "U&E" and "U-100" is no unit.
_UNIT = re.compile(
    r"[ \u00a0-]?("
    + "|".join(map(re.escape, sorted(CODES, key=len, reverse=True)))
    + r")(?![\w'’&]|\.[a-z]\b|(?<=u)(?:/[se]\b|-\w))",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Unit:
    start: int
    end: int
    code: str


def unit_after(text: str, position: int) -> Unit | None:
    """The unit that follows the number ending at `position`, if one does."""
    match = _UNIT.match(text, position)
    if match is None or match[1].lower() not in CODES:
        return None
    return Unit(match.start(1), match.end(1), CODES[match[1].lower()])


def written_unit(code: str, locale: Locale, *, plural: bool = True) -> str:
    """The safe way to write a unit: those whose symbols get misread are written in full."""
    ending = "s" if plural else ""
    if code == "units":
        return "unit" + ending
    if code == "ng":
        return "nanogram" + ending
    if code == "mcg" and locale != "en-US":
        return "microgram" + ending
    return code
