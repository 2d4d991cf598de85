"""Decides which sign each number belongs to."""

from dataclasses import dataclass

from bedside.form.observations.fit import BLOOD_PRESSURE, STATED_SCORES, Fit, Fitter
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity

# What may stand between a sign and its value without turning the talk to something else.
BETWEEN = (
    "sign_link sign hint time clock quantity other_number frequency oxygen position comparison target usual "
    "at_times change correction observations drug doubt site after_comparison"
).split()
_LONGEST_GAP = 16
_LONGEST_SEQUEL = 30
_LONGEST_PAIRING = 8
_MOST_STRANGERS = 3
_OXYGEN = ("oxygen_flow", "fio2")
_LOWEST_LIKELY_SPO2 = 61
_HIGHEST_BARE_FLOW = 15


@dataclass(slots=True)
class Reading:
    """A number and its sign. `first` is where the words that lead up to it begin."""

    kind: str
    quantity: Quantity
    fit: Fit
    first: int
    label: Cue | None = None
    follows: "Reading | None" = None
    corrects: bool = False
    is_unclear: bool = False


class Owners:
    """Goes through the numbers in order, remembering the signs that were named and still lack a value."""

    def __init__(self, passage: Passage, fitter: Fitter) -> None:
        self.passage = passage
        self.fitter = fitter
        self.readings: list[Reading] = []
        self._used: set[Cue] = set()

    def assign(self, quantities: list[Quantity]) -> list[Reading]:
        for quantity in quantities:
            if quantity.taken or self._is_a_change(quantity):
                continue
            reading = (
                self._oxygen(quantity)
                or self._named_before(quantity)
                or self._named_after(quantity)
                or self._hinted(quantity)
                or self._sequel(quantity)
                or self._by_shape(quantity)
                or self._named_before(quantity, even_if_impossible=True)
            )
            if reading:
                quantity.taken = True
                self._keep(reading)
            elif (
                self.readings and self.readings[-1].quantity.stop == quantity.first and quantity.unit is None
            ):
                self.readings[-1].is_unclear |= self.passage.pause(quantity.first) in ("", ",")
        return self.readings

    def _keep(self, reading: Reading) -> None:
        if reading.label:
            self._used.add(reading.label)
            same = [earlier for earlier in self._recent(reading.quantity) if _same_sign(earlier, reading)]
            if same and self.passage.correction(
                max(same[0].quantity.stop, reading.first - 5), reading.quantity.first
            ):
                reading.follows, reading.corrects = same[0], True
        self.readings.append(reading)

    def _is_a_change(self, quantity: Quantity) -> bool:
        """ "Down 2 kg" is no weight."""
        passage = self.passage
        if quantity.under is not None or quantity.unit in ("L", "L/min"):
            return False
        return bool(passage.before("change", quantity.first) or passage.after("after_change", quantity.stop))

    def _open_labels(self, group: str, quantity: Quantity) -> list[Cue]:
        """The signs named since the last value, nearest first. "Pulse and resps" are taken in turn."""
        passage = self.passage
        labels = passage.cues(group, quantity.first - _LONGEST_GAP, quantity.first)
        labels = [label for label in reversed(labels) if label not in self._used]
        is_pair = (
            len(labels) > 1
            and passage.word(labels[1].stop) == "and"
            and labels[0].first - labels[1].stop <= 2
        )
        if is_pair and passage.word(quantity.stop) == "and" and passage.word(quantity.stop + 1) == "#":
            labels[:2] = labels[1], labels[0]
        return labels

    def _named_before(self, quantity: Quantity, *, even_if_impossible: bool = False) -> Reading | None:
        passage = self.passage
        for label in self._open_labels("sign", quantity):
            fit = self.fitter.fit(label.meaning, quantity)
            if fit is None or not (fit.is_possible or even_if_impossible) or self._is_closed(label, quantity):
                continue
            if passage.cues("other_measure", label.stop, quantity.first) and not self._is_ratio(
                quantity, fit
            ):
                continue
            strangers = passage.strangers(label.stop, quantity.first, BETWEEN)
            sentences = passage.sentences_between(label.first, quantity.first)
            reading = Reading(label.meaning, quantity, fit, label.first, label)
            if not strangers and sentences <= 1 and not self._is_circumstance(quantity):
                reading.is_unclear = self._names_something(quantity)
                return reading
            if fit.is_telling and sentences <= 1 and passage.word(quantity.stop) != "of":
                return reading
            if fit.is_usual and not sentences and self._may_bridge(label, strangers, quantity):
                reading.is_unclear = True
                return reading
        return None

    def _is_closed(self, label: Cue, quantity: Quantity) -> bool:
        """A sign stops waiting for its value once it is denied or another sign has been given one."""
        if label.meaning == "pain" and quantity.under is None and self._is_only_a_symptom(label, quantity):
            return True
        last = next((r for r in reversed(self.readings) if r.kind not in _OXYGEN), None)
        is_paired = self.passage.word(quantity.first - 1) == "and"
        return last is not None and last.quantity.first > label.first and not is_paired

    def _is_only_a_symptom(self, label: Cue, quantity: Quantity) -> bool:
        """Pain is often named with no score, so a bare number after it has to stand alone."""
        passage = self.passage
        if label.stop < quantity.first and (
            passage.leading("negation", label.first, 3) or passage.word(label.first - 1) == "for"
        ):
            return True
        is_counting = (
            not passage.pause(quantity.stop) and passage.word(quantity.stop) not in passage.known_words
        )
        return is_counting and passage.pauses_between(label.first, quantity.first)

    @staticmethod
    def _is_ratio(quantity: Quantity, fit: Fit) -> bool:
        return fit.is_telling and quantity.under not in (None, 10)

    def _may_bridge(self, label: Cue, strangers: list[int], quantity: Quantity) -> bool:
        """In "BP stable, lactate was 2" the number has a subject of its own."""
        passage = self.passage
        has_own_subject = strangers[-1] == quantity.first - 1 or any(
            passage.word(index - 1) in ("her", "his") or passage.word(index + 1) in ("is", "was", "of")
            for index in strangers
        )
        return (
            len(strangers) <= _MOST_STRANGERS
            and not has_own_subject
            and not passage.pauses_between(label.first, strangers[-1])
        )

    def _is_circumstance(self, quantity: Quantity) -> bool:
        """ "Pain in 2 places" gives no score."""
        return quantity.is_plain and self.passage.word(quantity.first - 1) in (
            "in",
            "for",
            "with",
            "after",
            "since",
        )

    def _names_something(self, quantity: Quantity) -> bool:
        """Whether the number counts the word after it, as in "pain, 2 blankets given"."""
        passage, stop = self.passage, quantity.stop
        is_plural = passage.word(stop).endswith("s") and passage.word(stop) not in passage.known_words
        return quantity.is_plain and not passage.pause(stop) and is_plural

    def _named_after(self, quantity: Quantity) -> Reading | None:
        """ "90 systolic", and "7 out of 10 chest pain"."""
        passage = self.passage
        is_on = passage.word(quantity.stop) == "on"
        reach = 4 if quantity.under == 10 else 3 if is_on else 1
        for label in passage.cues("sign", quantity.stop, quantity.stop + reach):
            fit = self.fitter.fit(label.meaning, quantity)
            has_own_value = passage.word(label.stop) in ("#", "is", "was", "of") and not passage.pause(
                label.stop
            )
            is_named_so = label.meaning in (
                ("gcs", "pain", *STATED_SCORES) if is_on else ("systolic_bp", "diastolic_bp")
            )
            if fit and fit.is_usual and not passage.pauses_between(quantity.stop - 1, label.first):
                if ((fit.is_telling and not is_on) or is_named_so) and not has_own_value:
                    return Reading(label.meaning, quantity, fit, quantity.first, label)
        return None

    def _hinted(self, quantity: Quantity) -> Reading | None:
        passage = self.passage
        for label in self._open_labels("hint", quantity)[:2]:
            fit = self.fitter.fit(label.meaning, quantity)
            if fit is None or not fit.is_usual or self._is_closed(label, quantity):
                continue
            is_letter = len(passage.word(label.first)) == 1 or passage.word(label.first) in (
                "pr",
                "sat",
                "sets",
            )
            if is_letter and (label.stop != quantity.first or passage.pause(quantity.first)):
                continue
            if passage.word(label.first) == "rate" and not passage.leading("hint", label.first, 5):
                continue
            if (
                label.meaning == BLOOD_PRESSURE
                and passage.word(label.first) == "pressure"
                and not fit.is_telling
            ):
                continue
            is_near = (
                not passage.sentences_between(label.first, quantity.first) or label.stop == quantity.first
            )
            is_clear = not passage.strangers(label.stop, quantity.first, BETWEEN)
            if (
                is_near
                and is_clear
                and not self._is_circumstance(quantity)
                and not passage.cues("other_measure", label.stop, quantity.first)
            ):
                return Reading(label.meaning, quantity, fit, label.first, label)
        return None

    def _recent(self, quantity: Quantity) -> list[Reading]:
        """The readings that the speaker may still be talking of, latest first."""
        return [
            reading
            for reading in reversed(self.readings[-_LONGEST_SEQUEL:])
            if quantity.first - reading.quantity.stop <= _LONGEST_SEQUEL
            and self.passage.sentences_between(reading.quantity.first, quantity.first) <= 3
        ]

    def _sequel(self, quantity: Quantity) -> Reading | None:
        """A correction, or a further reading, of a sign that is not named again."""
        recent = self._recent(quantity)
        if not recent:
            return None
        passage = self.passage
        gap_first = recent[0].quantity.stop
        cue = passage.correction(gap_first, quantity.first)
        if cue and not passage.strangers(gap_first, quantity.first, (*BETWEEN, "question", "retraction")):
            return self._correction(quantity, recent)
        if passage.cues("other_measure", gap_first, quantity.first):
            return None
        if recent[0].kind not in (*_OXYGEN, "spo2") and self._kind_by_shape(quantity) == "spo2":
            return None
        # Saturations are followed by their oxygen, and then by the next saturation.
        is_paired = recent[0].kind in (*_OXYGEN, "spo2", "diastolic_bp")
        for earlier in recent[: 3 if is_paired else 1]:
            fit = self.fitter.fit(earlier.kind, quantity)
            if fit and fit.is_usual and fit.unit == earlier.fit.unit:
                return self._further(Reading(earlier.kind, quantity, fit, gap_first, follows=earlier))
        fit = self.fitter.fit("spo2", quantity)
        if (
            recent[0].kind in _OXYGEN
            and fit
            and fit.is_usual
            and not passage.strangers(gap_first, quantity.first, BETWEEN)
        ):
            return Reading("spo2", quantity, fit, gap_first, is_unclear=not fit.is_telling)
        return None

    def _correction(self, quantity: Quantity, recent: list[Reading]) -> Reading | None:
        last = recent[0]
        if last.quantity.under is not None and last.fit.unit == "mmHg" and quantity.is_plain:
            return self._half_of_a_pressure(quantity, last)
        fits = [(earlier, self.fitter.fit(earlier.kind, quantity)) for earlier in recent]
        likely = [(earlier, fit) for earlier, fit in fits if fit and fit.is_usual]
        for earlier, fit in likely or fits[:1]:
            if fit:
                is_unclear = earlier is not last and not (fit.is_telling or last.kind in _OXYGEN)
                return Reading(
                    earlier.kind, quantity, fit, last.quantity.stop, None, earlier, True, is_unclear
                )
        return None

    def _half_of_a_pressure(self, quantity: Quantity, last: Reading) -> Reading | None:
        """In "130 over 80, sorry, 85" the new number replaces the half that it is nearer to."""
        old = last.quantity
        assert old.under is not None
        is_named = self.passage.word(quantity.first - 1) == "over"
        if is_named or abs(quantity.value - old.under) < abs(quantity.value - old.value):
            quantity.value, quantity.under = old.value, quantity.value
        else:
            quantity.under = old.under
        fit = self.fitter.fit(BLOOD_PRESSURE, quantity)
        return (
            Reading(BLOOD_PRESSURE, quantity, fit, old.stop, None, last, True, not is_named) if fit else None
        )

    def _further(self, reading: Reading) -> Reading | None:
        passage, quantity = self.passage, reading.quantity
        if reading.fit.is_telling and passage.word(quantity.stop) != "of":
            is_led_by_a_stranger = passage.strangers(quantity.first - 1, quantity.first, BETWEEN)
            reading.is_unclear = bool(is_led_by_a_stranger) and not passage.pause(quantity.first)
            return reading
        if (
            self._names_something(quantity)
            or reading.kind in STATED_SCORES
            and quantity.first - reading.first > 6
        ):
            return None
        lead = quantity.first
        while (
            lead > reading.first and passage.is_any(("link", *BETWEEN), lead - 1) and not passage.pause(lead)
        ):
            lead -= 1
        cues = ("again", "time", "clock", "position", "negation")
        if not any(
            passage.is_any(cues, index) for index in range(min(lead, quantity.first - 1), quantity.first)
        ):
            # A bare number after a value may be the next in a series, or another sign in an unnamed list.
            is_placed = passage.after("position", quantity.stop) or passage.after(
                "before_clock", quantity.stop
            )
            reading.is_unclear = not (is_placed or passage.after("time", quantity.stop))
            is_series = reading.kind == "blood_glucose" and lead == reading.first
            return reading if lead == reading.first and (is_series or not reading.is_unclear) else None
        if lead > reading.first and not passage.pause(lead):
            # An unknown word leads up to it, and may be its subject.
            has_new_clause = any(passage.starts_clause(index) for index in range(lead, quantity.first))
            is_repeat = any(cue.meaning == "now" for cue in passage.cues("time", lead, quantity.first))
            has_moved = passage.word(quantity.first - 2) in ("up", "down", "back")
            if not (has_new_clause or is_repeat or has_moved):
                return None
            reading.is_unclear = not has_new_clause
        return reading

    def _oxygen(self, quantity: Quantity) -> Reading | None:
        passage = self.passage
        device_before, device_after = self._device(quantity, -1), self._device(quantity, 1)
        is_on = passage.word(quantity.first - 1) == "on"
        last = self.readings[-1] if self.readings else None
        after_sats = (
            last
            and last.kind in ("spo2", *_OXYGEN)
            and quantity.first - last.quantity.stop <= _LONGEST_PAIRING
        )
        is_led_by_a_stranger = passage.strangers(
            quantity.first - 1, quantity.first, BETWEEN
        ) and not passage.pause(quantity.first)
        if is_led_by_a_stranger and not device_after and quantity.unit != "L/min":
            return None
        kind = None
        if quantity.unit in ("L", "L/min"):
            drug = passage.drugs.get(quantity.stop)
            is_fluid = bool(
                passage.after("fluid", quantity.stop) or (drug and "intravenous fluid" in drug.classes)
            )
            is_fluid |= passage.word(quantity.stop) in ("of", "over")
            is_fluid |= passage.is_any(("fluid", "other_measure"), quantity.first - 1) and not passage.pause(
                quantity.first
            )
            near_sats = after_sats or any(
                cue.meaning == "spo2" for cue in self._open_labels("sign", quantity)
            )
            is_gas = quantity.unit == "L/min" or device_before or is_on or near_sats
            kind = (
                "oxygen_flow"
                if device_after or passage.over("oxygen", quantity.stop - 1) or (is_gas and not is_fluid)
                else None
            )
        elif quantity.unit == "%":
            follows_at_once = last is not None and quantity.first - last.quantity.stop <= 1
            is_low = quantity.value < _LOWEST_LIKELY_SPO2
            is_gas = (is_on or is_low) and (
                device_before or device_after or (after_sats and (is_on or follows_at_once))
            )
            names_sats = any(cue.meaning == "spo2" for cue in self._open_labels("sign", quantity))
            kind = "fio2" if is_gas and (is_on or not names_sats) else None
        elif quantity.is_plain and quantity.value <= _HIGHEST_BARE_FLOW:
            is_set = device_before and passage.word(quantity.first - 1) in ("at", "to", "on")
            kind = "oxygen_flow" if (is_on and (after_sats or device_after)) or is_set else None
        fit = self.fitter.fit(kind, quantity) if kind else None
        if kind is None or fit is None:
            return None
        first = device_before.first if device_before else quantity.first
        reading = Reading(kind, quantity, fit, first)
        if last and last.kind == kind and after_sats:
            reading.follows = last
            reading.corrects = passage.correction(last.quantity.stop, quantity.first) is not None
        return reading

    def _device(self, quantity: Quantity, step: int) -> Cue | None:
        """The word for oxygen or its mask on one side of a quantity, with only linking words between."""
        passage = self.passage
        index = quantity.stop if step > 0 else quantity.first - 1
        for _ in range(3 if step > 0 else 6):
            if passage.pause(index + (step < 0)) in (".", "?") or passage.word(index) in ("and", "but"):
                break
            if cue := passage.over("oxygen", index):
                return cue if cue.meaning != "air" else None
            if not passage.is_any(("link", "sign_link", "time"), index):
                break
            index += step
        return None

    def _by_shape(self, quantity: Quantity) -> Reading | None:
        """A value whose sign is not named, but which can be nothing else."""
        passage = self.passage
        measure = passage.leading("other_measure", quantity.first, 4)
        if (
            measure
            and quantity.under in (None, 10)
            and not passage.cues("oxygen", measure.stop, quantity.first)
        ):
            return None
        measure = passage.after("other_measure", quantity.stop)
        if passage.word(quantity.stop) == "of" or (
            measure and passage.word(measure.stop) not in ("#", "is", "was")
        ):
            return None
        kind = self._kind_by_shape(quantity)
        fit = self.fitter.fit(kind, quantity) if kind else None
        if kind is None or fit is None or not fit.is_usual:
            return None
        return Reading(kind, quantity, fit, quantity.first)

    def _kind_by_shape(self, quantity: Quantity) -> str | None:
        passage = self.passage
        if quantity.under is not None:
            is_date = (
                passage.word(quantity.first - 1) in ("the", "on", "since", "/")
                or passage.word(quantity.stop) == "/"
            )
            return None if is_date else {10.0: "pain"}.get(quantity.under, BLOOD_PRESSURE)
        nearby = passage.cues("oxygen", quantity.first - 4, quantity.stop + 4)
        is_on_oxygen = passage.word(quantity.stop) == "on" and passage.over("quantity", quantity.stop + 1)
        in_a_set = passage.cues("observations", quantity.first - _LONGEST_GAP, quantity.first)
        if quantity.unit == "%" and (nearby or is_on_oxygen or in_a_set):
            return "spo2"
        if quantity.unit is None:
            is_on = passage.word(quantity.stop) == "on" and (
                is_on_oxygen or passage.over("oxygen", quantity.stop + 1)
            )
            if (is_on and quantity.value >= 70) or passage.word(quantity.first - 1) == "o2":
                return "spo2"
            return "temperature" if in_a_set and not quantity.value.is_integer() else None
        units = {"/min": "heart_rate", "breaths": "respiratory_rate", "kg": "weight", "lb": "weight"}
        return "temperature" if quantity.unit.startswith("°") else units.get(quantity.unit)


def _same_sign(one: Reading, other: Reading) -> bool:
    return one.kind == other.kind or {one.kind, other.kind} == {BLOOD_PRESSURE, "systolic_bp"}
