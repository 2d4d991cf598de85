"""Turns the numbers that belong to signs into observations, targets and stated scores."""

from dataclasses import replace
from typing import cast

from bedside.form.facts import Fact, Observation, Reason, StatedScore, Target, When
from bedside.form.observations.fit import BLOOD_PRESSURE, POUNDS_PER_STONE, STATED_SCORES, Fitter
from bedside.form.observations.owners import BETWEEN, Owners, Reading
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity
from bedside.form.words.times import Moment, moments

_LEAD_WORDS = 7
_TARGET_NOUNS = (
    "target",
    "goal",
    "aim",
    "parameter",
    "criteria",
    "trigger",
    "threshold",
    "limit",
    "dry",
    "ideal",
)
_COMA_SCALE_PARTS = ({"e", "eyes", "eye"}, {"v", "verbal", "voice"}, {"m", "motor"})


def read_values(passage: Passage, quantities: list[Quantity], fitter: Fitter) -> list[Fact]:
    coma_scales = _coma_scale_parts(passage, quantities)
    readings = Owners(passage, fitter).assign(_with_compounds(passage, quantities))
    facts = _Values(passage, fitter, readings).read()
    if not any(isinstance(fact, Observation) and fact.kind == "gcs" for fact in facts):
        facts += coma_scales
    return facts


def _coma_scale_parts(passage: Passage, quantities: list[Quantity]) -> list[Observation]:
    """The sum of "E4 V5 M6", which is charted unless the total is said too."""
    totals = []
    for parts in zip(quantities, quantities[1:], quantities[2:], strict=False):
        names = [passage.word(part.first - 1) for part in parts]
        if all(name in spellings for name, spellings in zip(names, _COMA_SCALE_PARTS, strict=True)):
            start, end = passage.offsets(parts[0].first - 1, parts[2].stop)
            total = sum(part.value for part in parts)
            totals.append(Observation(start=start, end=end, kind="gcs", value=total, unit="/15"))
            totals[-1].reason = None if 3 <= total <= 15 else "impossible"
            for part in parts:
                part.taken = True
    return totals


def _with_compounds(passage: Passage, quantities: list[Quantity]) -> list[Quantity]:
    """Joins two numbers that make one value: "BP 120, 80", "temp 37 5" and "11 stone 4"."""
    joined: list[Quantity] = []
    for quantity in quantities:
        if quantity.unit == "stone":
            quantity = replace(quantity, value=quantity.value * POUNDS_PER_STONE, unit="lb")
        before = joined[-1] if joined else None
        if before is None or before.stop != quantity.first or before.taken or quantity.taken:
            joined.append(quantity)
            continue
        signs = [*passage.cues("sign", before.first - 3, before.first)]
        kind = signs[-1].meaning if signs and before.is_plain else None
        if passage.word(before.stop - 1).startswith("stone") and quantity.value < POUNDS_PER_STONE:
            joined[-1] = replace(before, stop=quantity.stop, value=before.value + quantity.value)
        elif kind == BLOOD_PRESSURE and quantity.is_plain and 25 <= quantity.value < before.value - 10:
            joined[-1] = replace(before, stop=quantity.stop, under=quantity.value, is_guess=True)
        elif kind == "temperature" and _is_tenths(before, quantity):
            value = float(f"{before.figures}.{quantity.figures}")
            joined[-1] = replace(before, stop=quantity.stop, value=value, unit=quantity.unit, is_guess=True)
        else:
            joined.append(quantity)
    return joined


def _is_tenths(whole: Quantity, digit: Quantity) -> bool:
    return (
        whole.figures.isdigit()
        and len(digit.figures) == 1
        and digit.under is None
        and (digit.unit or "°").startswith("°")
    )


class _Values:
    def __init__(self, passage: Passage, fitter: Fitter, readings: list[Reading]) -> None:
        self.passage = passage
        self.fitter = fitter
        self.readings = readings
        self._facts: dict[int, list[Fact]] = {}
        self._times_used: set[int] = set()
        self._set_time: When | None = None

    def read(self) -> list[Fact]:
        for position, reading in enumerate(self.readings):
            before = self.readings[position - 1] if position else None
            following = self.readings[position + 1 : position + 2]
            stop = _lead_up(following[0]) if following else len(self.passage)
            facts = self._facts_of(reading, before, stop)
            self._facts[id(reading)] = facts
            self._apply_correction(reading, facts)
            self._apply_other_sign(reading, facts, stop)
        return [fact for facts in self._facts.values() for fact in facts]

    def _facts_of(self, reading: Reading, before: Reading | None, stop: int) -> list[Fact]:
        passage, quantity = self.passage, reading.quantity
        # The words that can qualify this value, and no earlier one.
        first = max(
            before.quantity.stop if before else 0,
            min(reading.first, quantity.first) - _LEAD_WORDS,
            passage.clause(reading.first if reading.label else quantity.first)[0],
        )
        start, end = self._offsets(reading)
        side = self._side(quantity)
        if self._is_target(reading, before, first) or (side and reading.kind in STATED_SCORES):
            return self._targets(reading, side, start, end)
        facts: list[Fact]
        if reading.kind in STATED_SCORES:
            facts = [StatedScore(start=start, end=end, chart=reading.kind, value=quantity.value)]
        else:
            time = self._time(reading, before, stop)
            position = self._position(reading, first, stop)
            facts = [
                Observation(
                    start=start,
                    end=end,
                    kind=kind,
                    value=value,
                    value_max=quantity.up_to,
                    unit=reading.fit.unit,
                    time=time,
                    detail=position,
                    is_past=self._is_past(reading, time, first),
                )
                for kind, value in _parts(reading)
            ]
        for fact in facts:
            fact.reason = self._reason(reading, first, stop, side)
            self._flag(fact, reading, first)
        return facts

    def _offsets(self, reading: Reading) -> tuple[int, int]:
        first, stop = reading.quantity.first, reading.quantity.stop
        if reading.label:
            first, stop = min(first, reading.label.first), max(stop, reading.label.stop)
        return self.passage.offsets(first, stop)

    def _side(self, quantity: Quantity) -> str | None:
        """Whether the number is a bound, as in "above 92"."""
        passage = self.passage
        lead = quantity.first - (passage.word(quantity.first - 1) in ("a", "about", "=", "of"))
        cue = passage.over("comparison", lead - 1) or passage.after("after_comparison", quantity.stop)
        if cue is None or (passage.word(cue.first) == "over" and passage.over("correction", cue.first - 1)):
            return None
        return cue.meaning

    def _is_target(self, reading: Reading, before: Reading | None, first: int) -> bool:
        passage, quantity = self.passage, reading.quantity
        for cue in (
            *passage.cues("target", first, quantity.first),
            *passage.cues("condition", first, quantity.first),
        ):
            # In "goal MAP 65 BP 102/60" the goal has had its number.
            numbers = [
                one
                for one in passage.cues("quantity", cue.stop, _lead_up(reading))
                if not passage.over("clock", one.first)
            ]
            is_spent = numbers and passage.word(_lead_up(reading) - 1) != "or"
            is_a_noun = passage.word(cue.first).startswith(_TARGET_NOUNS) or passage.over(
                "condition", cue.first
            )
            is_reported = passage.word(quantity.first - 1) in ("was", "were") and not is_a_noun
            if not is_spent and not is_reported and not passage.over("correction", cue.first):
                return True
        if passage.after("after_target", quantity.stop) or self._is_consequence(reading):
            return True
        if passage.word(quantity.stop) in ("target", "goal") and not passage.pause(quantity.stop):
            return not passage.cues("quantity", quantity.stop, quantity.stop + 5)
        if before is None or not any(isinstance(fact, Target) for fact in self._facts[id(before)]):
            return False
        gap = [passage.word(index) for index in range(before.quantity.stop, quantity.first)]
        if reading.corrects or (
            reading.kind == "oxygen_flow"
            and gap in (["on"], ["with"])
            and not passage.pause(before.quantity.stop)
        ):
            return True
        # "Call for a pulse of 130 or a temp of 38.5", but not "keep sats above 92 and her pulse is 80".
        is_listed = (
            gap[:1] == ["or"]
            or (gap[:1] == ["and"] and reading.label is not None)
            or bool(self._side(quantity) or quantity.up_to)
        )
        is_statement = not {"is", "was", "are", "were", "'s", "'re", "been", "currently", "now"}.isdisjoint(
            gap
        )
        same_sentence = not passage.sentences_between(before.quantity.first, quantity.first)
        return (
            is_listed
            and same_sentence
            and len(gap) <= _LEAD_WORDS
            and (gap[:1] == ["or"] or not is_statement)
        )

    def _is_consequence(self, reading: Reading) -> bool:
        """Oxygen that is only to be given: "if she drops, put her on 2 litres"."""
        passage, index = self.passage, reading.quantity.first
        if reading.kind not in ("oxygen_flow", "fio2"):
            return False
        first = max(passage.sentence(index)[0], index - 2 * _LEAD_WORDS)
        verbs = {passage.word(word) for word in range(first, index)}
        is_optional = passage.cues(
            "prn", reading.quantity.stop, min(passage.clause(index)[1], index + _LEAD_WORDS)
        )
        is_ordered = not verbs.isdisjoint({"put", "give", "start", "apply", "increase", "go", "pop", "turn"})
        return bool(is_optional or (is_ordered and passage.cues("condition", first, index)))

    def _targets(self, reading: Reading, side: str | None, start: int, end: int) -> list[Fact]:
        targets: list[Fact] = []
        for kind, value in _parts(reading):
            low = None if side == "below" else value
            high = reading.quantity.up_to or (None if side == "above" else value)
            unit = reading.fit.unit or None
            targets.append(Target(start=start, end=end, kind=kind, low=low, high=high, unit=unit))
        return targets

    def _reason(self, reading: Reading, first: int, stop: int, side: str | None) -> Reason | None:
        passage, quantity = self.passage, reading.quantity
        if aside := passage.over("aside", quantity.first):
            return cast(Reason, aside.meaning)
        lead = quantity.first - (passage.word(quantity.first - 1) in ("a", "on", "at"))
        if passage.before("instead", lead):
            return "corrected"
        if not reading.fit.is_possible:
            return "impossible"
        if side or quantity.up_to is not None:
            return "not measured"
        trail = min(stop, passage.clause(quantity.stop - 1)[1], quantity.stop + 4)
        is_usual_after = [
            cue
            for cue in passage.cues("usual", quantity.stop, trail)
            if cue.stop >= trail or passage.pause(cue.stop)
        ]
        usual = passage.cues("usual", first, quantity.first)
        is_today = usual and passage.cues("time", usual[-1].stop, quantity.first)
        if (usual and not is_today) or is_usual_after:
            return "history"
        if reading.kind in ("oxygen_flow", "fio2") and self._is_taken_off(quantity):
            return "earlier"
        return None

    def _is_taken_off(self, quantity: Quantity) -> bool:
        lead = quantity.first - (self.passage.word(quantity.first - 1) in ("the", "her", "his"))
        return self.passage.word(lead - 1) == "off"

    def _flag(self, fact: Fact, reading: Reading, first: int) -> None:
        passage, quantity = self.passage, reading.quantity
        if not reading.fit.is_possible:
            fact.flag("impossible", "This value is not possible. Listen to it again.")
        elif not reading.fit.is_usual:
            fact.flag("unusual", "This value is far from usual. Check that it was heard right.")
        if reading.is_unclear or quantity.is_guess:
            fact.flag("unclear", "It is not certain that this is the value that was meant.")
        doubt_after = passage.over("doubt", quantity.stop)
        is_afterthought = (
            doubt_after and passage.word(quantity.stop) in ("i", "or") and passage.pause(doubt_after.stop)
        )
        if passage.cues("doubt", first, quantity.first) or is_afterthought:
            fact.flag("doubt", "The speaker was not sure of this.")
        if reading.kind == "weight" and quantity.unit is None:
            fact.flag("no unit", f"No unit was said, so {reading.fit.unit} is assumed.")
        is_foreign = (reading.fit.unit == "mg/dL") != (self.fitter.locale == "en-US")
        if reading.kind == "blood_glucose" and quantity.unit is None and is_foreign:
            fact.flag("no unit", f"No unit was said, and {reading.fit.unit} is not this ward's.")

    def _apply_correction(self, reading: Reading, facts: list[Fact]) -> None:
        if reading.follows is None:
            self._apply_new_label(reading)
            return
        earlier = self._facts[id(reading.follows)]
        if facts[0].reason == "question":
            for fact in earlier:
                fact.flag("doubt", "This value was questioned.")
        elif reading.corrects and facts[0].reason != "corrected":
            for fact in earlier:
                fact.reason = "corrected"
            for old, new in zip(earlier, facts, strict=False):
                if isinstance(old, Observation) and isinstance(new, Observation):
                    new.time, new.detail = new.time or old.time, new.detail or old.detail
                    new.is_past = old.is_past and new.time == old.time

    def _apply_new_label(self, reading: Reading) -> None:
        """ "Pulse 18, sorry, resps 18" gives the same number to another sign."""
        position = self.readings.index(reading)
        before = self.readings[position - 1] if position else None
        if before and before.quantity.value == reading.quantity.value:
            if self.passage.correction(before.quantity.stop, reading.quantity.first):
                for fact in self._facts[id(before)]:
                    fact.reason = "corrected"

    def _apply_other_sign(self, reading: Reading, facts: list[Fact], stop: int) -> None:
        """ "Pulse 120, no, that's her systolic" moves the number to the sign named last."""
        passage, quantity = self.passage, reading.quantity
        labels = passage.cues("sign", quantity.stop, min(stop, quantity.stop + _LEAD_WORDS))
        if (
            not labels
            or labels[0].meaning == reading.kind
            or not passage.correction(quantity.stop, labels[0].first)
        ):
            return
        fit = self.fitter.fit(labels[0].meaning, quantity)
        if fit and fit.is_usual and isinstance(facts[0], Observation) and passage.pause(labels[0].stop):
            kind = "systolic_bp" if labels[0].meaning == BLOOD_PRESSURE else labels[0].meaning
            moved = replace(
                facts[0], kind=kind, unit=fit.unit, end=passage.tokens[labels[0].stop - 1].end, flags=()
            )
            moved.flag("unclear", "This number was first said for another sign.")
            facts[0].reason = "corrected"
            self._facts[id(moved)] = [moved]

    def _position(self, reading: Reading, first: int, stop: int) -> str | None:
        """Lying or standing for a pressure or pulse, and rest or movement for pain."""
        passage, quantity = self.passage, reading.quantity
        if reading.kind in ("temperature", "blood_glucose", "weight", "gcs", "oxygen_flow", "fio2"):
            return None
        leading = [
            cue
            for cue in passage.cues("position", first, quantity.first)
            if cue.first not in self._times_used
        ]
        cues = leading or passage.cues("position", quantity.stop, min(stop + 1, quantity.stop + 2))
        if not cues or (not leading and passage.pause(cues[0].first)):
            return None
        self._times_used.add(cues[0].first)
        return cues[0].meaning

    def _is_past(self, reading: Reading, time: When | None, first: int) -> bool:
        passage, quantity = self.passage, reading.quantity
        if time and time.tense in ("past", "now"):
            return time.tense == "past"
        if passage.word(quantity.first - 1) == "from" or passage.cues("at_times", first, quantity.first):
            return True
        if reading.follows is None or reading.corrects:
            return False
        # "Pulse is 88, it was 120"
        lead = [passage.word(index) for index in range(first, quantity.first)]
        said_before = {
            passage.word(index) for index in range(reading.follows.first, reading.follows.quantity.first)
        }
        is_present = not said_before.isdisjoint({"is", "are", "'s", "now", "currently"})
        return is_present and lead[-1:] in (["was"], ["were"], ["been"]) and time is None

    def _time(self, reading: Reading, before: Reading | None, stop: int) -> When | None:
        """The time said before the value, or else after it, or else for the whole set."""
        passage, quantity = self.passage, reading.quantity
        gap_first = before.quantity.stop if before else 0
        if before and (reading.follows or passage.strangers(gap_first, _lead_up(reading), BETWEEN)):
            self._set_time = self._set_time if reading.corrects else None
        leading = [
            moment
            for moment in moments(passage, max(gap_first, _lead_up(reading) - _LEAD_WORDS), quantity.first)
            if moment.first not in self._times_used and self._leads_to(moment, reading)
        ]
        if leading:
            moment = next((moment for moment in leading if moment.when.clock), leading[-1])
            tenses = {moment.when.tense for moment in leading}
            if moment.first < _lead_up(reading) or reading.follows is None and not reading.label:
                self._set_time = moment.when
            if moment.when.tense != "now" or moment.when.text not in ("last", "latest"):
                return replace(moment.when, tense="past") if "past" in tenses else moment.when
        trail = min(stop, passage.clause(quantity.stop - 1)[1]) if stop > quantity.stop else quantity.stop
        for moment in moments(passage, quantity.stop, trail):
            if not passage.strangers(quantity.stop, moment.first, BETWEEN) and not self._opens_next(moment):
                self._times_used.add(moment.first)
                return moment.when if moment.when.tense != "future" else self._set_time
        return leading[-1].when if leading else self._set_time

    def _leads_to(self, moment: Moment, reading: Reading) -> bool:
        passage, first = self.passage, _lead_up(reading)
        if moment.when.tense == "future":
            return False
        if moment.first >= first:
            return True
        is_of_a_set = passage.cues("observations", moment.first - 4, first)
        is_near = not passage.sentences_between(moment.first, first) or is_of_a_set
        ends_a_clause = passage.pause(moment.stop) and passage.strangers(
            passage.clause(moment.first)[0], moment.first, BETWEEN
        )
        return bool(is_near) and not ends_a_clause and not passage.strangers(moment.stop, first, BETWEEN)

    def _opens_next(self, moment: Moment) -> bool:
        """In "38.5 now 37.2" the time belongs to the second value."""
        passage = self.passage
        if passage.pause(moment.stop) or passage.word(moment.stop) in ("and", "but"):
            return False
        ahead = range(moment.stop, moment.stop + 4)
        has_value_ahead = any(passage.over("quantity", index) for index in ahead)
        looks_back = any(passage.word(index) in ("was", "were", "from") for index in ahead[:2])
        is_repeat = moment.when.text.startswith(("re", "last", "latest"))
        return has_value_ahead and (is_repeat or looks_back != (moment.when.tense == "now"))


def _lead_up(reading: Reading) -> int:
    """Where a reading's own words begin."""
    label: Cue | None = reading.label
    return min(label.first, reading.quantity.first) if label else reading.quantity.first


def _parts(reading: Reading) -> list[tuple[str, float]]:
    quantity = reading.quantity
    if reading.fit.unit != "mmHg" or reading.kind == "diastolic_bp":
        return [(reading.kind, quantity.value)]
    diastolic = [] if quantity.under is None else [("diastolic_bp", quantity.under)]
    return [("systolic_bp", quantity.value), *diastolic]
