"""Numbers with what belongs to them: a unit, a second number, a rate."""

from dataclasses import dataclass, replace

from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.language.units import unit_after

# These numbers are part of a phrase that another reader understands.
_SPOKEN_FOR = ("other_number", "clock", "time", "frequency")
_RANGE_WORDS = ("to", "-", "or")


@dataclass(slots=True)
class Quantity:
    """`under` is the 80 of 120/80, and `up_to` the 10 of "5 to 10". A reader that uses one sets `taken`."""

    first: int
    stop: int
    value: float
    figures: str
    under: float | None = None
    up_to: float | None = None
    unit: str | None = None
    is_guess: bool = False  # put together from numbers that were said apart
    taken: bool = False

    @property
    def is_plain(self) -> bool:
        return self.unit is None and self.under is None and self.up_to is None


def find_quantities(passage: Passage) -> list[Quantity]:
    """Each is also marked in the passage, as a cue of the group `quantity`."""
    found: list[Quantity] = []
    index = 0
    while index < len(passage):
        quantity = _single(passage, index)
        if quantity is None:
            index += 1
            continue
        quantity = _with_second(passage, quantity)
        if found and quantity.is_guess and quantity.value == found[-1].value:
            # "Fifteen, one five" spells the same number out.
            found[-1].unit, found[-1].stop = found[-1].unit or quantity.unit, quantity.stop
            index = quantity.stop
            continue
        found += [quantity, *_with_corrected_unit(passage, quantity)]
        index = found[-1].stop
    for quantity in found:
        passage.mark("quantity", Cue(quantity.first, quantity.stop, quantity.unit or ""))
    return found


def _single(passage: Passage, index: int) -> Quantity | None:
    number = passage.tokens[index].number
    unit, stop = _unit(passage, index + 1)
    if number is None:
        # "A gram of paracetamol"
        is_one = passage.says(index, "a") and unit in ("g", "L", "mg")
        quantity = Quantity(index, stop, 1.0, "1", unit=unit) if is_one else None
    elif _is_spoken_for(passage, index, unit):
        quantity = None
    else:
        quantity = _digit_by_digit(passage, Quantity(index, stop, number.value, number.figures, unit=unit))
        if passage.says(stop, "s 's") and not unit and number.value % 10 == 0:
            quantity.up_to, quantity.stop = number.value + 9, stop + 1
    if quantity and unit and [passage.word(stop + step) for step in range(3)] == ["and", "a", "half"]:
        quantity.value, quantity.stop = quantity.value + 0.5, stop + 3
    return quantity


def _is_spoken_for(passage: Passage, index: int, unit: str | None) -> bool:
    """A label is a whole number with no unit: "sliding scale 4 units" and "low grade 37.8" hold none."""
    ends_a_phrase = any(cue.stop == index + 1 for group in _SPOKEN_FOR if (cue := passage.over(group, index)))
    is_an_amount = (
        unit is not None or "." in passage.said(index, index + 1) or passage.says(index + 1, "/ over")
    )
    is_a_label = ends_a_phrase and not passage.over("clock", index)
    return passage.is_any(_SPOKEN_FOR, index) and not (is_a_label and is_an_amount)


def _digit_by_digit(passage: Passage, quantity: Quantity) -> Quantity:
    """ "Nine two" is 92."""
    index = quantity.stop
    numbers = [token.number for token in passage.tokens[quantity.first : index + 1]]
    digits = [
        number.figures for number in numbers if number and number.style == "words" and number.value < 10
    ]
    if len(numbers) != 2 or len(digits) != 2 or "." in digits[0]:
        return quantity
    unit, stop = _unit(passage, index + 1)
    # "At two four milligrams" is a time and a dose, unless it spells out the number before.
    is_a_dose = unit not in (None, "%") and not passage.says(quantity.first - 1, "#")
    if is_a_dose or passage.pause(index) or passage.is_any(_SPOKEN_FOR, index):
        return quantity
    figures = "".join(digits)
    return Quantity(quantity.first, stop, float(figures), figures, unit=unit, is_guess=True)


def _unit(passage: Passage, index: int) -> tuple[str | None, int]:
    """The unit that starts at a token, and the token after it."""
    if index >= len(passage) or (passage.pause(index) and not passage.over("per", index)):
        return None, index
    return _unit_at(passage, index)


def _unit_at(passage: Passage, index: int) -> tuple[str | None, int]:
    code, stop = None, index
    if unit := unit_after(passage.text, passage.tokens[index].start):
        code = unit.code
        while stop < len(passage) and passage.tokens[stop].start < unit.end:
            stop += 1
    elif cue := passage.over("unit", index):
        code, stop = cue.meaning, cue.stop
    while (per := passage.over("per", stop)) and per.first == stop and not (code or "").endswith("/min"):
        if code == "breaths":
            break
        code, stop = f"{code or ''}/{per.meaning}", per.stop
    if code == "mL" and passage.says(stop, "hourly"):
        return "mL/h", stop + 1
    return code, stop


def _with_second(passage: Passage, quantity: Quantity) -> Quantity:
    link = passage.word(quantity.stop)
    out_of = link == "out" and passage.says(quantity.stop + 1, "of")
    index = quantity.stop + 1 + out_of
    second = _single(passage, index) if index < len(passage) and not passage.pause(quantity.stop) else None
    if second is None:
        return quantity
    if link == "/" and second.unit and (quantity.value, second.value) in ((1, 2), (1, 4), (3, 4)):
        return replace(second, first=quantity.first, value=quantity.value / second.value)
    if out_of or _is_ratio(link, quantity, second):
        return replace(quantity, stop=second.stop, under=second.value, unit=second.unit)
    lead = passage.word(quantity.first - 1)
    is_change = lead in ("from", "up", "down", "by") and not passage.word(quantity.first - 2).startswith(
        ("rang", "anywhere", "var")
    )
    if is_change and link == "to" and quantity.is_plain and lead == "from":
        return replace(quantity, unit=second.unit)
    is_range = (link in _RANGE_WORDS and not is_change) or (link == "and" and lead == "between")
    if is_range and second.value > quantity.value and quantity.unit in (None, second.unit):
        joined = replace(quantity, stop=second.stop, up_to=second.up_to or second.value, unit=second.unit)
        return _with_second(passage, joined) if joined.under is None else joined
    return quantity


def _is_ratio(link: str, first: Quantity, second: Quantity) -> bool:
    if first.unit not in (None, "mmHg") or first.under is not None:
        return False
    if link in ("/", "over"):
        return True
    # Australians say "120 on 80", and a recogniser writes "120-80".
    return link in ("on", "-", "by") and could_be_a_pressure(first, second)


def could_be_a_pressure(first: Quantity, second: Quantity) -> bool:
    return second.unit in (None, "mmHg") and 25 <= second.value < first.value - 10


def _with_corrected_unit(passage: Passage, quantity: Quantity) -> list[Quantity]:
    """In "50 milligrams, sorry, micrograms" the second unit takes the first one's number."""
    index = quantity.stop
    while cue := passage.over("correction", index):
        index = cue.stop
    if index == quantity.stop or index >= len(passage) or quantity.unit is None:
        return []
    unit, stop = _unit_at(passage, index)
    if unit is None or unit.startswith("/"):
        return []
    return [replace(quantity, first=index, stop=stop, unit=unit)]
