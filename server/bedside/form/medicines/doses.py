"""The dose and rate of one medicine, through corrections and changes."""

from dataclasses import dataclass, field
from typing import Literal

from bedside.form.medicines.names import COUNTED_UNITS, is_dose, is_fluid
from bedside.form.medicines.regions import DETAILS, FILLERS, Region, strangers
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity

Slot = Literal["dose", "rate", "count"]

_CORRECTION_REACH = 8
_MOST_TABLETS = 4
_LONGEST_SETTING = 5
_MEASURE_REACH = 12
_BEFORE_A_BARE_DOSE = "to now on for getting taking having takes gets gave had took"
_ONLY_OF_DRUGS = ("mg", "mcg", "g", "units")


@dataclass(slots=True)
class Dosing:
    """`others` are further doses of the same drug: "40 mg in the morning and 20 mg at noon".

    Those of them that a planned change will bring in are also in `upcoming`.
    """

    dose: Quantity | None = None
    rate: Quantity | None = None
    count: Quantity | None = None
    corrected: list[Quantity] = field(default_factory=list)
    earlier: list[Quantity] = field(default_factory=list)
    others: list[Quantity] = field(default_factory=list)
    upcoming: list[Quantity] = field(default_factory=list)
    is_questioned: bool = False
    is_unclear: bool = False

    @property
    def amounts(self) -> list[Quantity]:
        return [amount for amount in (self.dose, self.rate, self.count) if amount]


def read_dosing(passage: Passage, region: Region, quantities: dict[int, Quantity]) -> Dosing:
    reader = _Reader(passage, region)
    for index in (*region.lead, *region.trail, *region.later):
        if index in quantities and not quantities[index].taken:
            reader.read(quantities[index])
    dosing = reader.dosing
    # Of "co-codamol 30/500, two tablets", the tablets are the dose.
    if dosing.count and (dosing.dose is None or dosing.dose.under is not None):
        dosing.dose, dosing.count = dosing.count, None
    if dosing.dose and dosing.corrected:
        dosing.dose.unit = dosing.dose.unit or dosing.corrected[-1].unit
    return dosing


class _Reader:
    def __init__(self, passage: Passage, region: Region) -> None:
        self.passage, self.region, self.name = passage, region, region.name
        self.dosing = Dosing()

    def read(self, quantity: Quantity) -> None:
        is_own = (
            self._comes_back(quantity) if quantity.first in self.region.later else self._is_amount(quantity)
        )
        if is_own:
            quantity.taken = True
            self._add(quantity)
        elif self._could_replace_the_dose(quantity):
            self.dosing.is_unclear = True

    def _could_replace_the_dose(self, quantity: Quantity) -> bool:
        """Whether a number that nothing accounts for may be a second thought, or a later dose."""
        passage, amount = self.passage, self.dosing.dose or self.dosing.rate
        if amount is None or quantity.unit not in (None, amount.unit) or quantity.under is not None:
            return False
        gap = max(amount.stop, self.name.stop), quantity.first
        if passage.over("clock", quantity.first) or self._names_a_measure(*gap):
            return False
        is_led_up_to = passage.says(quantity.first - 1, _BEFORE_A_BARE_DOSE) and passage.pause(quantity.stop)
        is_near = not passage.sentences_between(self.name.first, quantity.first)
        is_a_later_dose = (
            is_led_up_to and is_near and not (self._was_given(quantity) and self._follows_a_measure())
        )
        return bool(is_a_later_dose or passage.correction(*gap))

    def _names_a_measure(self, first: int, stop: int) -> bool:
        """The "rate" of an infusion is its own, and a drug such as potassium is not its blood level."""
        passage = self.passage
        return any(
            not passage.over("infusion", cue.first) and cue.first != self.name.first
            for group in ("sign", "hint", "other_measure")
            for cue in passage.cues(group, first, stop)
        )

    def _follows_a_measure(self) -> bool:
        """After "pain was 8, gave morphine 5 mg", a bare number is more likely the pain than a dose."""
        return self._names_a_measure(self.name.first - _MEASURE_REACH, self.name.first)

    def _is_altered_to(self, quantity: Quantity, since: int) -> bool:
        """As in "increased to 50" and "cut it to 5". A pulse, too, can drop or go down."""
        passage = self.passage
        verbs = passage.cues("verb", max(since, quantity.first - _LONGEST_SETTING), quantity.first)
        return passage.says(quantity.first - 1, "to from") and any(
            verb.meaning == "change" and not passage.says(verb.first, "dropped dropping gone went going")
            for verb in verbs
        )

    def _is_a_new_amount(self, quantity: Quantity, since: int) -> bool:
        """Whether a bare number after the dose or rate is a later one, or the one before."""
        passage, lead = self.passage, quantity.first - 1
        if self._names_a_measure(since, quantity.first):
            return False
        is_what_was_taken = passage.says(lead, "gave had took") and passage.pause(quantity.stop) != ""
        if is_what_was_taken or passage.says(lead, "not from"):
            return True
        if self._is_altered_to(quantity, self.region.lead.start) or (
            lead == since and passage.says(lead, "to")
        ):
            self.dosing.is_unclear |= self._follows_a_measure()
            return True
        # With no verb, "now 80" and "down to 80" may as well be a pulse or a weight.
        has_another_subject = passage.says_within(since, lead, "he she from") or (
            passage.says_within(since, lead, "rate") and self.dosing.rate is None
        )
        is_an_effect = has_another_subject or self._was_given(quantity) or self._follows_a_measure()
        is_new = passage.says(lead, "to now") and not is_an_effect
        self.dosing.is_unclear |= is_new
        return is_new

    def _was_given(self, quantity: Quantity) -> bool:
        verbs = self.passage.cues("verb", self.region.lead.start, quantity.first)
        return any(verb.meaning == "gave" for verb in verbs)

    def _comes_back(self, quantity: Quantity) -> bool:
        """Whether a dose said after the talk has moved on is still this medicine's."""
        passage = self.passage
        if quantity.is_plain and self._is_altered_to(quantity, self.name.stop):
            is_of_it = passage.says_within(quantity.first - 3, quantity.first, "it dose")
            is_own = is_of_it and not self._names_a_measure(self.name.stop, quantity.first)
            self.dosing.is_unclear |= is_own and self._follows_a_measure()
            return is_own
        is_of_another = passage.says(quantity.stop, "of") and not passage.says(quantity.stop + 1, "it that")
        if (
            is_of_another
            or not is_dose(quantity)
            or (quantity.unit or "").split("/")[0] not in _ONLY_OF_DRUGS
        ):
            return False
        if self._is_a_correction(quantity, self.name.stop):
            return True
        has_a_subject = strangers(passage, quantity.first - 1, quantity.first) and not passage.pause(
            quantity.first
        )
        if has_a_subject or passage.sentences_between(self.name.first, quantity.first):
            return False
        self.dosing.is_unclear = True
        return self.dosing.dose is None

    def _is_a_correction(self, quantity: Quantity, since: int) -> bool:
        cue = self.passage.correction(max(since, quantity.first - _CORRECTION_REACH), quantity.first)
        return cue is not None and not self.passage.strangers(
            cue.stop, quantity.first, (*DETAILS, *FILLERS, "drug")
        )

    def _is_amount(self, quantity: Quantity) -> bool:
        if quantity.unit is not None:
            return self._has_a_fitting_unit(quantity)
        if quantity.under is not None:
            is_a_combination = len(self.passage.drugs[self.name.first].ingredients) > 1
            return is_a_combination and quantity.first == self.name.stop
        return (
            self._leads_to_name(quantity)
            if quantity.first < self.name.first
            else self._follows_name(quantity)
        )

    def _has_a_fitting_unit(self, quantity: Quantity) -> bool:
        passage, follows = self.passage, quantity.first > self.name.first
        if quantity.unit not in ("mL", "L"):
            return is_dose(quantity) or (follows and quantity.unit == "/h")
        if quantity.unit == "L" and not is_fluid(passage.drugs[self.name.first]):
            return False
        # A volume may be what the drug is diluted in, or something else's.
        return not (
            passage.says(quantity.first - 1, "in /")
            if follows
            else strangers(passage, quantity.stop, self.name.first)
        )

    def _leads_to_name(self, quantity: Quantity) -> bool:
        """A bare number, as in "4 of Zofran" and "two Panadol"."""
        passage = self.passage
        if passage.says(quantity.stop, "of"):
            return True
        is_counted = quantity.value <= _MOST_TABLETS or passage.before("verb", quantity.first) is not None
        is_a_result = passage.leading("sign", quantity.first, 3) or passage.leading(
            "other_measure", quantity.first, 2
        )
        return not is_a_result and (
            passage.says(quantity.stop, "not") or (is_counted and quantity.stop == self.name.first)
        )

    def _follows_name(self, quantity: Quantity) -> bool:
        """A bare number, as in "metoprolol 25" and "increased to 50", but not "pulse after metoprolol 88"."""
        passage, dosing, lead = self.passage, self.dosing, quantity.first - 1
        if passage.before("not_now", passage.with_article(self.name.first)):
            return False
        if dosing.corrected and dosing.dose is None:
            return passage.says(lead, "was is 's")
        if dosing.dose or dosing.rate:
            last = max(amount.stop for amount in dosing.amounts)
            return (
                self._is_a_new_amount(quantity, last)
                or self._is_a_correction(quantity, last)
                or passage.aside(quantity.first) is not None
            )
        between = range(self.name.stop, quantity.first)
        if all(passage.is_any(("route", "medicine_link"), index) for index in between):
            return passage.pause(quantity.first) != "."
        is_set = passage.says(lead, "to at from is") or (
            passage.says(lead, "of") and passage.says(lead - 1, "dose rate")
        )
        names_a_sign = any(
            passage.is_any(("sign", "hint"), index) and not passage.says(index, "rate") for index in between
        )
        return is_set and len(between) <= _LONGEST_SETTING and not names_a_sign

    def _add(self, quantity: Quantity) -> None:
        passage, dosing = self.passage, self.dosing
        is_a_limit = passage.leading("limit", quantity.first, 4) and not self._is_a_change(quantity)
        # "Increased by 20 mg" does not say what the dose now is.
        is_a_step = passage.says(quantity.first - 1, "by") and passage.before("change", quantity.first)
        if passage.aside(quantity.first) == "question" and passage.aside(self.name.first) != "question":
            dosing.is_questioned = True
        elif passage.before("instead", quantity.first):
            dosing.corrected.append(quantity)
        elif not (is_a_step or (is_a_limit and (dosing.dose or dosing.count))):
            slot = self._slot(quantity)
            old: Quantity | None = getattr(dosing, slot)
            setattr(dosing, slot, self._one_of(old, quantity, slot) if old else quantity)

    def _one_of(self, old: Quantity, new: Quantity, slot: Slot) -> Quantity:
        """Which of two amounts stands. The other is noted for what it is."""
        passage, dosing = self.passage, self.dosing
        old.unit, new.unit = old.unit or new.unit, new.unit or old.unit
        is_next = old.stop == new.first
        if is_next and (old.value, old.unit) == (new.value, new.unit):
            return old
        is_a_second_try = is_next and passage.has_second_thoughts(new.first, new.stop)
        if is_a_second_try or self._is_a_correction(new, old.stop):
            dosing.corrected.append(old)
            dosing.is_unclear |= is_a_second_try
            dosing.is_questioned = False
            return new
        if passage.says(new.first - 1, "from was") or passage.leading("usual", new.first, 3):
            dosing.earlier.append(new)
            return old
        if slot == "dose" and self._is_a_change(new) and self._is_still_to_come(old, new):
            dosing.others.append(new)
            dosing.upcoming.append(new)
            return old
        if slot == "rate" or self._is_a_change(new) or passage.leading("stock", old.first, 2):
            dosing.earlier.append(old)
            return new
        if (old.unit == "mL") != (new.unit == "mL"):
            # A volume beside a strength is the same dose: "5 mL, that's 10 mg".
            # With a verb between them, the strength may be that of the bottle: "10 mg in 10 mL, gave 3 mL".
            dosing.is_unclear |= new.unit == "mL" and bool(passage.cues("verb", old.stop, new.first))
            return new if old.unit == "mL" else old
        if passage.cues("joiner", old.stop, new.first) or passage.cues("verb", old.stop, new.first):
            dosing.others.append(new)
        else:
            dosing.is_unclear = True
        return old

    def _is_still_to_come(self, old: Quantity, new: Quantity) -> bool:
        """As in "will be increased to 600 mg" and "dropping to 30 mg tomorrow"."""
        passage = self.passage
        verbs = passage.cues("verb", old.stop, new.first)
        if not verbs or passage.says(old.first - 1, "from"):
            return False
        is_done = passage.word(verbs[-1].first).endswith("ed") or passage.says(verbs[-1].first, "gone went")
        is_dated = any(cue.meaning == "future" for cue in passage.cues("time", new.stop, new.stop + 3))
        return bool(passage.cues("will", old.stop, new.first)) or (is_dated and not is_done)

    def _slot(self, quantity: Quantity) -> Slot:
        passage, dosing = self.passage, self.dosing
        if quantity.unit in COUNTED_UNITS:
            return "count"
        if quantity.unit is not None:
            return "rate" if quantity.unit.endswith(("/h", "/min")) else "dose"
        if dosing.amounts:
            last = max(dosing.amounts, key=lambda amount: amount.first)
            return "rate" if last is dosing.rate else "count" if last is dosing.count else "dose"
        is_running = is_fluid(passage.drugs[self.name.first]) or passage.cues(
            "infusion", self.name.stop, quantity.first
        )
        return "rate" if is_running and passage.says(quantity.first - 1, "at to from") else "dose"

    def _is_a_change(self, quantity: Quantity) -> bool:
        """As in "now 50 mg" and "increased to 50 mg"."""
        passage = self.passage
        lead = max(self.name.stop, quantity.first - 3), quantity.first
        has_verb = any(
            cue.meaning == "change" for cue in passage.cues("verb", self.region.lead.start, quantity.first)
        )
        is_moving = (
            has_verb or passage.says_within(*lead, "down") or passage.over("quantity", quantity.first - 2)
        )
        return passage.says_within(*lead, "now") or (passage.says_within(*lead, "to") and bool(is_moving))
