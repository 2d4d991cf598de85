"""What medicines said one after another share, and what one takes from another."""

from dataclasses import dataclass
from itertools import pairwise

from bedside.form.facts import Medication
from bedside.form.medicines.regions import Region
from bedside.form.medicines.status import Verb
from bedside.form.words.passage import Passage

_LONGEST_CORRECTION = 12


@dataclass(slots=True)
class Mention:
    """`extras` are its further doses, and those that it superseded."""

    region: Region
    medication: Medication
    verbs: list[Verb]
    extras: list[Medication]


def relate(passage: Passage, mentions: list[Mention]) -> None:
    pairs = [_Pair(passage, before, after) for before, after in pairwise(mentions)]
    latest: dict[tuple[str, ...], Mention] = {}
    for pair in pairs:
        latest[pair.old.drug.ingredients] = pair.before
        pair.pass_forwards(latest.get(pair.new.drug.ingredients))
    for pair in reversed(pairs):
        pair.pass_backwards()


class _Pair:
    def __init__(self, passage: Passage, before: Mention, after: Mention) -> None:
        self.passage, self.before, self.after = passage, before, after
        self.old, self.new = before.medication, after.medication
        self.first, self.stop = before.region.name.stop, after.region.name.first

    def _gap_says(self, words: str, last: int | None = None) -> bool:
        first = self.first if last is None else max(self.first, self.stop - last)
        return self.passage.says_within(first, self.stop, words)

    def pass_forwards(self, same_drug: Mention | None) -> None:
        """`same_drug` is the last mention of the later drug, which "sorry, the amlodipine" goes back to."""
        old, new = self.old, self.new
        if self._is_a_correction():
            if same_drug is None or not self._gap_says("the her his", 1):
                self._take_over(old)
            elif new.dose is not None:
                self._take_over(same_drug.medication)
        elif self._is_a_switch():
            old.status, new.status = "ceased", new.status or "current"
        elif old.status == "given" and new.reason == "denied" and self._gap_says("but", 3):
            new.status, new.reason = "not given", None
        elif new.status == "given" and self._gap_says("nor", 2):
            old.status = new.status = "not given"
            old.reason = new.reason = None
            self.before.verbs = self.after.verbs
        elif not self.after.verbs and self._is_a_list():
            self._share_leading_verb()

    def _share_leading_verb(self) -> None:
        """As in "gave paracetamol and ibuprofen"."""
        old, new = self.old, self.new
        leading = [verb for verb in self.before.verbs if verb.leads]
        is_own_entry = (
            new.frequency not in (None, "stat") and old.frequency is None and not self._gap_says("and")
        )
        if old.reason == "denied" and self._gap_says("or nor"):
            new.reason = "denied"
        elif leading and leading[-1].status and not is_own_entry and new.reason is None:
            new.status, self.after.verbs = leading[-1].status, leading[-1:]
            new.reason = "history" if old.reason == "history" else None
            if new.status == "given" and self._gap_says("and"):
                old.last_given = old.last_given or new.last_given

    def _is_a_list(self) -> bool:
        passage = self.passage
        has_new_subject = any(
            passage.after("clause", index) and not passage.says(index, "then also")
            for index in range(self.first, self.stop)
        )
        sentences = passage.sentences_between(self.first - 1, self.stop)
        is_tacked_on = sentences == 1 and not self.after.verbs and self._gap_says("and", 3)
        return not self.before.region.later and not has_new_subject and (not sentences or is_tacked_on)

    def _is_a_correction(self) -> bool:
        """ "Morphine 5 mg, sorry, oxycodone" is one. "Sorry, she also had oxycodone" is not."""
        passage, lead_first = self.passage, self.after.region.lead.start
        cue = passage.correction(max(self.first, lead_first - 3), self.stop)
        # A correction followed by a dose or a route has been spent on that.
        if cue is None or self.new.reason or passage.strangers(cue.stop, lead_first, ("correction",)):
            return False
        if self.old.drug.ingredients == self.new.drug.ingredients:
            return self.new.dose is not None
        is_addition = self._gap_says("also and too plus forgot", 6) or passage.says(
            self.after.region.name.stop, "too"
        )
        return (
            not is_addition and not self.before.region.later and self.stop - self.first <= _LONGEST_CORRECTION
        )

    def _take_over(self, old: Medication) -> None:
        new = self.new
        old.reason = "corrected"
        if new.dose is None and old.dose is not None:
            new.dose, new.dose_max = old.dose, old.dose_max
            new.flag("unclear", "This dose was said before the medicine's name was corrected.")
        if new.dose is not None:
            new.unit = new.unit or old.unit
        for name in ("route", "frequency", "prn", "status", "last_given", "due"):
            setattr(new, name, getattr(new, name) or getattr(old, name))

    def _is_a_switch(self) -> bool:
        """As in "changed from warfarin to apixaban"."""
        passage = self.passage
        is_near = not passage.sentences_between(self.first - 1, self.stop) and not self.before.region.later
        has_verb = passage.says_within(
            self.before.region.lead.start, self.stop, "changed switched swapped converted stepped escalated"
        )
        return is_near and has_verb and self._gap_says("to", 4) and not self._gap_says("and", 1)

    def pass_backwards(self) -> None:
        """In "aspirin and clopidogrel were withheld", the verb is of both."""
        old, new, after = self.old, self.new, self.after
        if self.stop - self.first == 1 and self._gap_says("and") and old.dose is None and new.dose is None:
            old.route, old.frequency = old.route or new.route, old.frequency or new.frequency
        if self.before.verbs or not after.verbs or after.verbs[0].leads or not self._is_a_list():
            return
        verb = after.verbs[0]
        is_plural = self.passage.says_within(verb.cue.first - 3, verb.cue.first, "both all were are have")
        is_passed_on = verb.cue.first not in (*after.region.trail, *after.region.later)
        is_joined = is_passed_on or self._gap_says("and plus & with or")
        is_own_entry = old.frequency not in (None, "stat") or old.prn or old.status is not None
        if is_plural or (is_joined and not is_own_entry):
            old.status, self.before.verbs = new.status, [verb]
            old.last_given, old.due = old.last_given or new.last_given, old.due or new.due
