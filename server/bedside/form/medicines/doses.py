"""The dose and rate of one medicine, through corrections and changes."""

from dataclasses import dataclass, field

from bedside.form.medicines.names import COUNTED_UNITS, is_dose
from bedside.form.medicines.regions import DETAILS, FILLERS, Region
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity

_CORRECTION_REACH = 8
_MOST_TABLETS = 4


@dataclass(slots=True)
class Dosing:
    """`others` are further doses of the same drug: "40 mg in the morning and 20 mg at noon"."""

    dose: Quantity | None = None
    rate: Quantity | None = None
    count: Quantity | None = None
    corrected: list[Quantity] = field(default_factory=list)
    earlier: list[Quantity] = field(default_factory=list)
    others: list[Quantity] = field(default_factory=list)
    is_questioned: bool = False
    is_unclear: bool = False


def read_dosing(passage: Passage, region: Region, quantities: dict[int, Quantity]) -> Dosing:
    dosing = Dosing()
    later = set(region.later)
    for index in (*region.lead, *region.trail, *region.later):
        quantity = quantities.get(index)
        if quantity is None or quantity.taken:
            continue
        if index in later and not _comes_back(passage, region, quantity, dosing):
            continue
        if _is_amount(passage, region, quantity, dosing):
            quantity.taken = True
            _add(passage, region, quantity, dosing)
    if dosing.count and (dosing.dose is None or dosing.dose.under is not None):
        dosing.dose, dosing.count = dosing.count, None
    if dosing.dose and dosing.dose.unit is None and dosing.corrected:
        dosing.dose.unit = dosing.corrected[-1].unit
    return dosing


def _comes_back(passage: Passage, region: Region, quantity: Quantity, dosing: Dosing) -> bool:
    """Whether a dose said after the talk has moved on is still this medicine's."""
    amount = (quantity.unit or "").split("/")[0]
    if amount not in ("mg", "mcg", "g", "units") or not is_dose(quantity):
        return False
    after = quantity.stop + (passage.word(quantity.stop) == "of")
    is_of_another = passage.word(quantity.stop) == "of" and passage.word(after) not in ("it", "that")
    if is_of_another:
        return False
    if _is_corrected(passage, quantity, quantity.first - _CORRECTION_REACH):
        return True
    in_sentence = not passage.sentences_between(region.name.first, quantity.first)
    has_subject = passage.strangers(
        quantity.first - 1, quantity.first, (*DETAILS, *FILLERS)
    ) and not passage.pause(quantity.first)
    dosing.is_unclear |= in_sentence and dosing.dose is None and not has_subject
    return in_sentence and dosing.dose is None and not has_subject


def _is_corrected(passage: Passage, quantity: Quantity, since: int) -> bool:
    cue = passage.correction(max(since, quantity.first - _CORRECTION_REACH), quantity.first)
    return cue is not None and not passage.strangers(cue.stop, quantity.first, (*DETAILS, *FILLERS, "drug"))


def _is_amount(passage: Passage, region: Region, quantity: Quantity, dosing: Dosing) -> bool:
    name = region.name
    if quantity.unit is not None:
        is_volume = quantity.unit in ("mL", "L")
        is_oxygen = quantity.unit == "L" and "intravenous fluid" not in passage.drugs[name.first].classes
        is_diluent = (
            is_volume and passage.word(quantity.first - 1) in ("in", "/") and quantity.first > name.first
        )
        is_parted = quantity.first < name.first and passage.strangers(
            quantity.stop, name.first, (*DETAILS, *FILLERS)
        )
        is_bare_rate = quantity.unit == "/h" and quantity.first > name.first
        return (is_dose(quantity) or is_bare_rate) and not (
            is_oxygen or is_diluent or (is_parted and is_volume)
        )
    if quantity.under is not None:
        return len(passage.drugs[name.first].ingredients) > 1 and quantity.first == name.stop
    if quantity.first < name.first:
        # "4 of Zofran", "two Panadol" and "5, sorry, 10 mg of morphine"
        is_counted = quantity.value <= _MOST_TABLETS or passage.before("verb", quantity.first) is not None
        is_beside = passage.word(quantity.stop) in ("of", "not") or (
            quantity.stop == name.first and is_counted
        )
        belongs_to_a_sign = passage.leading("sign", quantity.first, 3) or passage.leading(
            "other_measure", quantity.first, 2
        )
        return is_beside and not (belongs_to_a_sign and passage.word(quantity.stop) != "of")
    if passage.before("not_now", name.first - (passage.word(name.first - 1) in ("the", "her", "his"))):
        return False
    if dosing.corrected and dosing.dose is None:
        return passage.word(quantity.first - 1) in ("was", "is", "'s")
    if dosing.dose or dosing.rate:
        last = max((one.stop for one in (dosing.dose, dosing.rate) if one), default=name.stop)
        is_change = passage.word(quantity.first - 1) in ("to", "from", "not") and not passage.cues(
            "sign", last, quantity.first
        )
        return (
            _is_corrected(passage, quantity, last) or is_change or bool(passage.over("aside", quantity.first))
        )
    between = [passage.word(index) for index in range(name.stop, quantity.first)]
    is_beside = all(
        passage.is_any(("route", "medicine_link"), index) for index in range(name.stop, quantity.first)
    )
    is_set = between[-1:] in (["to"], ["at"], ["from"], ["is"]) or between[-2:] in (
        ["dose", "of"],
        ["rate", "of"],
    )
    is_set = (
        is_set
        and len(between) <= 5
        and not any(
            passage.is_any(("sign", "hint"), index) and passage.word(index) != "rate"
            for index in range(name.stop, quantity.first)
        )
    )
    return (is_beside and passage.pause(quantity.first) != ".") or is_set


def _add(passage: Passage, region: Region, quantity: Quantity, dosing: Dosing) -> None:
    aside = passage.over("aside", quantity.first)
    if aside and aside.meaning == "question" and aside is not passage.over("aside", region.name.first):
        dosing.is_questioned = True
        return
    if passage.before("instead", quantity.first):
        dosing.corrected.append(quantity)
        return
    is_limit = passage.leading("limit", quantity.first, 4) and not _is_changed(passage, region, quantity)
    if is_limit and (dosing.dose or dosing.count):
        return
    slot = _slot(passage, region, quantity, dosing)
    old: Quantity | None = getattr(dosing, slot)
    if old is None:
        setattr(dosing, slot, quantity)
    elif _is_corrected(passage, quantity, old.stop):
        dosing.corrected.append(old)
        dosing.is_questioned = False
        _replace(dosing, slot, old, quantity)
    elif passage.word(quantity.first - 1) in ("from", "was") or passage.leading("usual", quantity.first, 3):
        quantity.unit = quantity.unit or old.unit
        dosing.earlier.append(quantity)
    elif _is_changed(passage, region, quantity) or slot == "rate":
        dosing.earlier.append(old)
        _replace(dosing, slot, old, quantity)
    elif (old.value, old.unit) == (quantity.value, quantity.unit) and old.stop == quantity.first:
        return
    elif quantity.unit == "mL" or old.unit == "mL":
        # A volume beside a strength is the same dose: "5 mL, that's 10 mg".
        dosing.dose = old if quantity.unit == "mL" else quantity
    elif passage.cues("joiner", old.stop, quantity.first) or passage.cues("verb", old.stop, quantity.first):
        dosing.others.append(quantity)
    else:
        dosing.is_unclear = True


def _replace(dosing: Dosing, slot: str, old: Quantity, new: Quantity) -> None:
    new.unit = new.unit or old.unit
    old.unit = old.unit or new.unit
    setattr(dosing, slot, new)


def _slot(passage: Passage, region: Region, quantity: Quantity, dosing: Dosing) -> str:
    if quantity.unit in COUNTED_UNITS:
        return "count"
    if quantity.unit is not None:
        is_rate = quantity.unit.endswith(("/h", "/min"))
        if is_rate and dosing.dose and dosing.dose.unit is None and passage.word(quantity.first - 1) == "to":
            dosing.rate, dosing.dose = dosing.dose, None
        is_patch = any(
            cue.meaning == "transdermal"
            for cue in passage.cues("route", region.lead.start, quantity.stop + 3)
        )
        return "rate" if is_rate and not is_patch else "dose"
    last = max(
        (one for one in (dosing.dose, dosing.rate, dosing.count) if one),
        key=lambda one: one.first,
        default=None,
    )
    if last is not None:
        return "rate" if last is dosing.rate else "count" if last is dosing.count else "dose"
    is_fluid = "intravenous fluid" in passage.drugs[region.name.first].classes
    is_running = is_fluid or passage.cues("infusion", region.name.stop, quantity.first)
    return "rate" if is_running and passage.word(quantity.first - 1) in ("at", "to", "from") else "dose"


def _is_changed(passage: Passage, region: Region, quantity: Quantity) -> bool:
    lead = {passage.word(index) for index in range(max(region.name.stop, quantity.first - 3), quantity.first)}
    has_verb = any(cue.meaning == "change" for cue in passage.cues("verb", region.lead.start, quantity.first))
    is_from_to = (
        passage.word(quantity.first - 1) == "to" and passage.over("quantity", quantity.first - 2) is not None
    )
    return "now" in lead or is_from_to or ("to" in lead and (has_verb or "down" in lead))
