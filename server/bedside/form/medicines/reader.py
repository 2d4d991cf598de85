"""Reads the medicines of a passage."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import cast

from bedside.form.facts import Medication, Reason
from bedside.form.medicines.doses import Dosing, read_dosing
from bedside.form.medicines.names import UNKNOWN, treatments
from bedside.form.medicines.regions import Region, find_regions
from bedside.form.medicines.status import Verb, find_verbs, settle
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity
from bedside.form.words.times import Moment, moments

_TIMES_A_DAY = {1: "daily", 2: "BD", 3: "TDS", 4: "QID"}
_PLURAL = frozenset({"both", "all", "were", "are", "have"})
_DEEDS = ("gave", "hold", "refuse", "stop", "start", "on")
_SWITCHES = frozenset({"changed", "switched", "swapped", "converted", "stepped", "escalated"})


@dataclass(slots=True)
class _Mention:
    region: Region
    medication: Medication
    verbs: list[Verb]
    extras: list[Medication]


def read_medicines(passage: Passage, quantities: list[Quantity]) -> list[Medication]:
    by_place = {quantity.first: quantity for quantity in quantities}
    regions = find_regions(passage, treatments(passage, by_place), by_place)
    mentions = [_read(passage, region, by_place) for region in regions]
    pairs = list(pairwise(mentions))
    for before, mention in pairs:
        _follow_on(passage, before, mention)
    for before, mention in reversed(pairs):
        _share_backwards(passage, before, mention)
    return [found for mention in mentions for found in (mention.medication, *mention.extras)]


def _read(passage: Passage, region: Region, quantities: dict[int, Quantity]) -> _Mention:
    dosing = read_dosing(passage, region, quantities)
    # Each further dose takes the words from its own clause onwards.
    cuts = [_cut_before(passage, other) for other in dosing.others]
    own = replace(
        region, trail=[i for i in region.trail if not cuts or i < cuts[0]], later=[] if cuts else region.later
    )
    medication, verbs = _medication(passage, own, dosing)
    extras = []
    for other, first, stop in zip(dosing.others, cuts, [*cuts[1:], len(passage)], strict=False):
        part = Region(
            region.name,
            range(region.name.first, region.name.first),
            [i for i in region.trail if first <= i < stop],
        )
        extra, _ = _medication(passage, part, Dosing(dose=other))
        extra.status, extra.route = extra.status or medication.status, extra.route or medication.route
        extras.append(extra)
    for reason, olds in (("corrected", dosing.corrected), ("earlier", dosing.earlier)):
        for old in olds:
            start, end = passage.offsets(old.first, old.stop)
            superseded = Medication(start=start, end=end, drug=medication.drug, reason=cast(Reason, reason))
            superseded.dose, superseded.unit = old.value, old.unit or medication.unit
            extras.append(superseded)
    return _Mention(own, medication, verbs, extras)


def _cut_before(passage: Passage, quantity: Quantity) -> int:
    first = passage.clause(quantity.first)[0]
    joiners = passage.cues("joiner", first, quantity.first)
    return joiners[-1].first if joiners else max(first, quantity.first - 3)


def _medication(passage: Passage, region: Region, dosing: Dosing) -> tuple[Medication, list[Verb]]:
    name = region.name
    routes, frequencies, prns = (_details(passage, region, group) for group in ("route", "frequency", "prn"))
    verbs = find_verbs(passage, region)
    amounts = [one for one in (dosing.dose, dosing.rate, dosing.count) if one]
    said: list[Cue | Quantity] = [name, *amounts, *routes, *frequencies, *prns]
    start, end = passage.offsets(min(one.first for one in said), max(one.stop for one in said))
    medication = Medication(start=start, end=end, drug=passage.drugs[name.first], prn=bool(prns))
    if dosing.dose:
        medication.dose, medication.dose_max, medication.unit = (
            dosing.dose.value,
            dosing.dose.up_to,
            dosing.dose.unit,
        )
    if dosing.rate:
        medication.rate, medication.rate_unit = dosing.rate.value, dosing.rate.unit
    medication.route = _route(passage, routes)
    medication.frequency = _frequency(passage, frequencies)
    times = _times(passage, region)
    is_regular = medication.frequency not in (None, "stat")
    medication.status = settle(
        [verb for verb in verbs if verb.status],
        is_regular=is_regular,
        times=[moment.when for moment in times if _is_one_occasion(passage, moment)],
    )
    if not verbs and medication.status == "given":
        medication.flag("unclear", "A time was said, but not that the dose was given.")
    _place_times(passage, medication, verbs, times)
    medication.reason = _reason(passage, region, dosing, verbs)
    if medication.reason == "denied" and passage.word(name.first - 1) in ("no", "nil") and times:
        # "No warfarin tonight" is about one dose, and "no warfarin" about the drug.
        medication.status = "withheld" if times[0].when.tense == "future" else "not given"
        medication.reason = medication.due = medication.last_given = None
    _flag(passage, region, dosing, medication)
    return medication, verbs


def _details(passage: Passage, region: Region, group: str) -> list[Cue]:
    places = {*region.lead, *region.trail}
    own_aside = passage.over("aside", region.name.first)
    return [
        cue
        for cue in passage.cues(group, region.lead.start, max(places, default=0) + 1)
        if cue.first in places
        and not passage.before("instead", cue.first)
        and not (cue.first > region.name.first and _is_of_what_follows(passage, cue))
        and passage.over("aside", cue.first) in (None, own_aside)
        # "Up to 4 g a day" is a limit, and no frequency.
        and not (
            group == "frequency"
            and cue.first > region.name.first
            and passage.leading("limit", cue.first, 5)
            and passage.cues(group, region.name.stop, cue.first)
        )
    ]


def _is_of_what_follows(passage: Passage, cue: Cue) -> bool:
    """In "on aspirin, 4 hourly obs" and "on aspirin on daily BGLs", the detail is not the medicine's."""
    has_noun = passage.is_any(("observations", "sign", "other_measure"), cue.stop) and not passage.pause(
        cue.stop
    )
    starts_afresh = passage.pause(cue.first) or passage.word(cue.first - 1) in ("on", "for", "and")
    return has_noun and bool(starts_afresh) and not passage.cues("quantity", cue.stop, cue.stop + 4)


def _final(passage: Passage, cues: Sequence[Cue]) -> Cue | None:
    """The first of several details, unless a later one corrects or changes it."""
    chosen = cues[0] if cues else None
    for before, cue in zip(cues, cues[1:], strict=False):
        gap = {passage.word(index) for index in range(before.stop, cue.first)}
        if passage.correction(before.stop, cue.first) or not gap.isdisjoint({"to", "now"}):
            chosen = cue
    return chosen


def _route(passage: Passage, routes: list[Cue]) -> str | None:
    if (
        len(routes) > 1
        and passage.word(routes[0].stop) in ("or", "/")
        and routes[1].first == routes[0].stop + 1
    ):
        return f"{routes[0].meaning}/{routes[1].meaning}"
    route = _final(passage, routes)
    return route.meaning if route else None


def _frequency(passage: Passage, frequencies: list[Cue]) -> str | None:
    cue = _final(passage, frequencies)
    if cue is None:
        return None
    numbers = [token.number.value for token in passage.tokens[cue.first : cue.stop] if token.number]
    count = " to ".join(f"{number:g}" for number in numbers)
    if cue.meaning == "times_a_day":
        return _TIMES_A_DAY.get(int(numbers[0]), f"{count} times a day")
    if cue.meaning == "every_hours":
        return "hourly" if count == "1" else f"{count} hourly"
    if cue.meaning.startswith("every_"):
        return f"every {count} {cue.meaning.removeprefix('every_')}"
    return cue.meaning


def _times(passage: Passage, region: Region) -> list[Moment]:
    places = {*region.lead, *region.trail}
    found = moments(passage, region.lead.start, max(places, default=0) + 1)
    return [moment for moment in found if moment.first in places and moment.when.tense != "now"]


def _is_one_occasion(passage: Passage, moment: Moment) -> bool:
    """ "Tonight" and "at 3" can tell a status. "In the morning" and "at noon" may as well be every day."""
    is_habit = moment.when.text == "in the morning" or passage.word(moment.first) in ("noon", "midday")
    return not is_habit and not passage.cues("next_dose", moment.first - 5, moment.first)


def _place_times(passage: Passage, medication: Medication, verbs: list[Verb], times: list[Moment]) -> None:
    """Each time goes with the verb nearest before it. Of two, the later one said corrects or follows the first."""
    for moment in times:
        before = [verb for verb in verbs if verb.cue.first < moment.first] or verbs[:1]
        status = before[-1].status if before else medication.status
        lead = max(passage.clause(moment.first)[0], moment.first - 8)
        words = {passage.word(index) for index in range(lead, moment.first)}
        if "next" in words or (status == "planned" and "last" not in words):
            medication.due = moment.when if moment.when.clock or medication.due is None else medication.due
        elif status == "given" or "last" in words:
            keeps_clock = medication.last_given and medication.last_given.clock and not moment.when.clock
            medication.last_given = medication.last_given if keeps_clock else moment.when


def _reason(passage: Passage, region: Region, dosing: Dosing, verbs: list[Verb]) -> Reason | None:
    name = region.name
    aside = passage.over("aside", name.first)
    is_answered = aside and dosing.corrected and dosing.dose and dosing.dose.first >= aside.stop
    if aside and not is_answered:
        return cast(Reason, aside.meaning)
    lead = name.first - (passage.word(name.first - 1) in ("the", "her", "his", "any"))
    if passage.before("instead", lead) or (passage.before("negation", lead) and not verbs):
        return "denied"
    if passage.before("negation", lead) and all(verb.leads and verb.cue.meaning == "on" for verb in verbs):
        return "denied"
    if verbs and verbs[-1].status is None:
        return "denied"
    first, stop = passage.sentence(name.first)
    mentions = passage.cues("mere_mention", max(first, name.first - 5), name.first)
    if mentions and dosing.dose is None and not any(verb.cue.meaning in _DEEDS for verb in verbs):
        return "denied"
    if any(passage.word(index).startswith("overdos") for index in range(name.stop, min(stop, name.stop + 7))):
        return "history" if any(passage.word(verb.cue.first) in ("took", "taken") for verb in verbs) else None
    return (
        "history"
        if passage.before("history", lead - (passage.word(lead - 1) == "of"))
        and not verbs
        and dosing.dose is None
        else None
    )


def _flag(passage: Passage, region: Region, dosing: Dosing, medication: Medication) -> None:
    if UNKNOWN in medication.drug.classes:
        medication.flag("unknown medicine", "This name is not in the list of medicines.")
    if any(one and (one.unit or "/").startswith("/") for one in (dosing.dose, dosing.rate)):
        medication.flag("no unit", "No unit was said.")
    if dosing.dose and dosing.dose.under is not None:
        medication.flag("unclear", f"The strength is {dosing.dose.value:g}/{dosing.dose.under:g}.")
    if dosing.count and dosing.count.value != 1:
        count = f"{dosing.count.value:g} {dosing.count.unit}"
        medication.flag("unclear", f"It is not certain whether this is the whole dose or each of {count}.")
    if dosing.is_unclear or (dosing.dose and passage.word(dosing.dose.first - 1) == "#"):
        medication.flag("unclear", "It is not certain that this is the dose that was meant.")
    last = max([region.name.stop, *(one.stop for one in (dosing.dose, dosing.rate) if one)])
    is_unsure = passage.cues(
        "doubt", region.lead.start - 2 * (not passage.pause(region.lead.start)), last
    ) or (passage.over("doubt", last) and passage.word(last) in ("i", "or"))
    if dosing.is_questioned or is_unsure:
        medication.flag("doubt", "The speaker was not sure of this.")


def _gap(passage: Passage, before: _Mention, mention: _Mention) -> list[str]:
    return [passage.word(index) for index in range(before.region.name.stop, mention.region.name.first)]


def _is_listed(passage: Passage, before: _Mention, mention: _Mention) -> bool:
    """Whether two medicines are items of one list."""
    first, stop = before.region.name.first, mention.region.name.first
    new_subject = any(
        passage.after("clause", index) and passage.word(index) not in ("then", "also")
        for index in range(first, stop)
    )
    is_bare = (
        not mention.verbs
        and passage.sentences_between(first, stop) == 1
        and "and" in _gap(passage, before, mention)[-3:]
    )
    return (
        not before.region.later
        and not new_subject
        and (not passage.sentences_between(first, stop) or is_bare)
    )


def _follow_on(passage: Passage, before: _Mention, mention: _Mention) -> None:
    """What the earlier of two medicines passes on to the later, or loses to it."""
    old, new = before.medication, mention.medication
    name = mention.region.name
    gap = _gap(passage, before, mention)
    correction = passage.correction(max(before.region.name.stop, mention.region.lead.start - 3), name.first)
    if correction and passage.strangers(correction.stop, mention.region.lead.start, ("correction",)):
        correction = None  # It has been spent on a dose or a route.
    if correction and not before.region.later and new.reason is None and _replaces(passage, before, mention):
        _take_over(old, new)
    elif _is_switch(passage, before, mention):
        old.status, new.status = "ceased", new.status or "current"
    elif (
        old.drug.ingredients == new.drug.ingredients
        and correction
        and new.reason is None
        and new.dose is not None
    ):
        _take_over(old, new)
    elif old.status == "given" and new.reason == "denied" and ("but", "not") in pairwise(gap):
        new.status, new.reason = "not given", None
    elif "nor" in gap and "neither" in map(passage.word, before.region.lead) and new.status == "given":
        old.status = new.status = "not given"
        old.reason = new.reason = None
        before.verbs = mention.verbs
    elif not mention.verbs and _is_listed(passage, before, mention):
        leading = [verb for verb in before.verbs if verb.leads]
        starts_own_entry = new.frequency not in (None, "stat") and old.frequency is None and "and" not in gap
        if old.reason == "denied" and not {"or", "nor"}.isdisjoint(gap):
            new.reason = "denied"
        elif leading and leading[-1].status and not starts_own_entry and new.reason is None:
            new.status, mention.verbs = leading[-1].status, leading[-1:]
            if new.status == "given" and new.last_given and not old.last_given and "and" in gap:
                old.last_given = new.last_given


def _replaces(passage: Passage, before: _Mention, mention: _Mention) -> bool:
    """ "Morphine 5 mg, sorry, oxycodone" corrects the drug. "Sorry, she also had oxycodone" does not."""
    gap = _gap(passage, before, mention)
    is_addition = (
        not {"also", "and", "too", "plus", "forgot"}.isdisjoint(gap[-6:])
        or passage.word(mention.region.name.stop) == "too"
    )
    return (
        not is_addition
        and before.medication.drug.ingredients != mention.medication.drug.ingredients
        and len(gap) <= 12
    )


def _take_over(old: Medication, new: Medication) -> None:
    old.reason = "corrected"
    if new.dose is None and old.dose is not None:
        new.dose, new.dose_max, new.unit = old.dose, old.dose_max, old.unit
        new.flag("unclear", "This dose was said before the medicine's name was corrected.")
    new.unit = new.unit or (old.unit if new.dose is not None else None)
    new.route, new.frequency = new.route or old.route, new.frequency or old.frequency
    new.status, new.last_given, new.due = (
        new.status or old.status,
        new.last_given or old.last_given,
        new.due or old.due,
    )
    new.prn |= old.prn


def _is_switch(passage: Passage, before: _Mention, mention: _Mention) -> bool:
    """ "Changed from warfarin to apixaban"."""
    first, stop = before.region.lead.start, mention.region.name.first
    words = {passage.word(index) for index in range(first, stop)}
    is_near = not passage.sentences_between(before.region.name.first, stop) and not before.region.later
    return (
        is_near
        and not _SWITCHES.isdisjoint(words)
        and "to" in _gap(passage, before, mention)[-4:]
        and passage.word(stop - 1) != "and"
    )


def _share_backwards(passage: Passage, before: _Mention, mention: _Mention) -> None:
    """In "aspirin and clopidogrel were withheld", the verb is of both."""
    old, new = before.medication, mention.medication
    if _gap(passage, before, mention) == ["and"] and old.dose is None and new.dose is None:
        old.route, old.frequency = old.route or new.route, old.frequency or new.frequency
    if (
        before.verbs
        or not mention.verbs
        or mention.verbs[0].leads
        or not _is_listed(passage, before, mention)
    ):
        return
    verb = mention.verbs[0]
    is_plural = not _PLURAL.isdisjoint(
        passage.word(index) for index in range(verb.cue.first - 3, verb.cue.first)
    )
    is_inherited = verb.cue.first not in {*mention.region.trail, *mention.region.later}
    is_joined = not {"and", "plus", "&", "with", "or"}.isdisjoint(_gap(passage, before, mention))
    is_own_entry = old.frequency not in (None, "stat") or old.prn or old.status is not None
    if (is_joined or is_inherited or is_plural) and (is_plural or not is_own_entry):
        old.status, before.verbs = new.status, [verb]
        old.last_given, old.due = old.last_given or new.last_given, old.due or new.due
