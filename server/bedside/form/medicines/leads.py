"""Where the words about each drug begin: "gave her 5 mg of" comes before its name."""

from bedside.form.medicines.names import is_dose
from bedside.form.medicines.regions import FILLERS, Region, fill_trail, is_other_topic, strangers
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity

_LONGEST_LEAD = 14
# One or two unknown words may be a subject or an adjective: "night staff gave her usual metoprolol".
_MOST_STRANGERS = 2
_ONLY_BEFORE_A_DRUG = (
    "gave give had received got on takes taking took uses started commenced start needs for "
    "he she i we they please no not nil neither"
)


def find_regions(passage: Passage, names: list[Cue], quantities: dict[int, Quantity]) -> list[Region]:
    regions: list[Region] = []
    for name in names:
        first = _Lead(passage, name, regions[-1] if regions else None, quantities).start()
        regions.append(Region(name, range(first, name.first)))
    stops = [*(region.lead.start for region in regions[1:]), len(passage)]
    for region, stop in zip(regions, stops, strict=False):
        fill_trail(passage, region, stop)
    return regions


class _Lead:
    def __init__(
        self, passage: Passage, name: Cue, before: Region | None, quantities: dict[int, Quantity]
    ) -> None:
        self.passage, self.name, self.before, self.quantities = passage, name, before, quantities
        self.floor = max(before.name.stop if before else 0, name.first - _LONGEST_LEAD)

    def start(self) -> int:
        first = self.name.first
        while first > self.floor and not self._begins_at(first):
            first -= 1
        reaches_last_drug = self.before is not None and first == self.before.name.stop
        # With no punctuation, the walk back can take in what was said of the last drug or sign.
        runs_on_from = self.before if reaches_last_drug and not self.passage.pause(first) else None
        own_first = self._without_others_words(first, runs_on_from)
        if own_first > first or runs_on_from:
            return own_first
        first = self._with_slip(first)
        return first if reaches_last_drug else self._with_stray_dose(first)

    def _begins_at(self, first: int) -> bool:
        passage = self.passage
        return bool(
            passage.pause(first)
            or (passage.over("joiner", first - 1) and not passage.is_any(("verb", "route"), first - 1))
            or (passage.says(first, "on") and passage.is_any(("route", "frequency", "prn"), first - 1))
            or (passage.after("clause", first) and not passage.says(first, "also currently"))
            or is_other_topic(passage, first - 1)
            or len(strangers(passage, first - 1, self.name.first)) > _MOST_STRANGERS
        )

    def _with_slip(self, first: int) -> int:
        """In "had fifty, no, fifteen mg of codeine", the lead takes in the dose that was corrected."""
        passage, index = self.passage, first
        while passage.over("correction", index - 1):
            index -= 1
        slip = passage.over("quantity", index - 1)
        if slip is None or index == first or not passage.over("quantity", first):
            return first
        start = max(self.floor, passage.clause(slip.first)[0])
        is_last_drugs = self.before and start == self.before.name.stop and passage.pause(start) != "."
        return first if is_last_drugs or strangers(passage, start, slip.first) else start

    def _with_stray_dose(self, first: int) -> int:
        """A recogniser's comma may part a dose from the drug that follows it: "gave 1 gram, paracetamol"."""
        passage = self.passage
        dose = passage.over("quantity", first - 1)
        if dose is None or dose.first < self.floor or not self._is_dose(dose):
            return first
        start = max(self.floor, passage.clause(dose.first)[0])
        starts_afresh = passage.after("clause", first) or passage.says(first, _ONLY_BEFORE_A_DRUG)
        is_last_drugs = self.before and not (
            passage.before("verb", dose.first) and passage.starts_clause(start)
        )
        return first if starts_afresh or is_last_drugs or strangers(passage, start, dose.first) else start

    def _without_others_words(self, first: int, runs_on_from: Region | None) -> int:
        amounts = self.passage.amounts(first, self.name.first)
        has_own_dose = bool(amounts) and self._is_own(amounts[-1], runs_on_from)
        if runs_on_from is None and (has_own_dose or not amounts):
            return first
        own = amounts[-2:] if self._is_a_slip(amounts) else amounts[-1:]
        others = amounts[: -len(own)] if has_own_dose else amounts
        floor = others[-1].stop if others else first
        return self._with_leading_words(own[0].first if has_own_dose else self._with_own_route(floor), floor)

    def _is_a_slip(self, amounts: list[Cue]) -> bool:
        """As in "ten, sorry, five mg of morphine"."""
        if len(amounts) < 2 or not self.passage.says(amounts[-1].stop, "of"):
            return False
        return self.passage.correction(amounts[-2].stop, amounts[-1].first) is not None

    def _is_own(self, amount: Cue, runs_on_from: Region | None) -> bool:
        """Whether the last amount before a name is that drug's."""
        passage, name = self.passage, self.name
        between = range(amount.stop, name.first)
        if passage.says(amount.stop, "of") or (passage.says(name.first - 1, "of") and len(between) <= 2):
            return True
        following = self.quantities.get(name.stop + passage.says(name.stop, "at"))
        has_one_after = following and not following.taken and not passage.pause(name.stop)
        if following and has_one_after and (runs_on_from is None or is_dose(following)):
            # In "5 mg morphine 4 mg ondansetron" every dose comes before its drug.
            last_led = runs_on_from is None or self._has_dose(runs_on_from.lead.start, runs_on_from.lead.stop)
            return last_led and self._is_dose(amount) and passage.after("drug", following.stop) is not None
        if runs_on_from is None:
            return True
        is_close = all(passage.is_any(("route", "medicine_link"), index) for index in between)
        is_a_change = passage.says(amount.first - 1, "not now to from") or passage.over(
            "correction", amount.first - 1
        )
        is_spare = self._has_dose(runs_on_from.lead.start, amount.first)
        return (
            is_close and not is_a_change and (is_spare or passage.says(amount.first - 1, _ONLY_BEFORE_A_DRUG))
        )

    def _is_dose(self, amount: Cue) -> bool:
        return is_dose(self.quantities[amount.first])

    def _has_dose(self, first: int, stop: int) -> bool:
        return any(map(self._is_dose, self.passage.amounts(first, stop)))

    def _with_own_route(self, floor: int) -> int:
        """A route or PRN between two drugs is the first one's, unless that has one or a verb comes before."""
        passage = self.passage
        for group in ("route", "prn"):
            cue = passage.over(group, self.name.first - 1)
            if cue and cue.first >= floor:
                is_spare = self.before is None or passage.cues(group, self.before.lead.start, cue.first)
                is_led = passage.says(cue.first - 1, f"{_ONLY_BEFORE_A_DRUG} to from")
                if is_led or (is_spare and not passage.over("correction", cue.first - 1)):
                    return cue.first
        return self.name.first

    def _with_leading_words(self, first: int, floor: int) -> int:
        passage, index = self.passage, first
        while index > floor and passage.is_any(("link", "verb", *FILLERS), index - 1):
            index -= 1
            is_active = passage.over("verb", index) and not passage.says(
                index - 1, "was were been is are not"
            )
            has_an_object = is_active and passage.says(index + 1, "her his the from")
            is_not_given = passage.says(index, "no not") and passage.says(index + 1, "given")
            if has_an_object or (passage.says(index, f"{_ONLY_BEFORE_A_DRUG} to") and not is_not_given):
                first = index
        return first
