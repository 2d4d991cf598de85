"""A medicine's route, frequency and times."""

from collections.abc import Sequence
from itertools import pairwise

from bedside.form.facts import Medication
from bedside.form.medicines.regions import Region
from bedside.form.medicines.status import Verb
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.form.words.times import Moment, moments

_TIMES_A_DAY = {"1": "daily", "2": "BD", "3": "TDS", "4": "QID"}
_TIME_REACH = 8


def find_details(passage: Passage, region: Region, group: str) -> list[Cue]:
    places = {*region.lead, *region.trail}
    own_aside = passage.over("aside", region.name.first)
    return [
        cue
        for cue in passage.cues(group, region.lead.start, max(places, default=0) + 1)
        if cue.first in places
        and not passage.before("instead", cue.first)
        and passage.over("aside", cue.first) in (None, own_aside)
        and not (cue.first > region.name.first and _is_of_what_follows(passage, cue))
    ]


def _is_of_what_follows(passage: Passage, cue: Cue) -> bool:
    """In "on aspirin, 4 hourly obs" the detail is not the medicine's."""
    has_noun = any(passage.after(group, cue.stop) for group in ("observations", "sign", "other_measure"))
    starts_afresh = passage.pause(cue.first) != "" or passage.says(cue.first - 1, "on for and")
    return has_noun and starts_afresh and not passage.cues("quantity", cue.stop, cue.stop + 4)


def _final(passage: Passage, cues: Sequence[Cue]) -> Cue | None:
    """The first of several details, unless a later one corrects or changes it."""
    chosen = cues[0] if cues else None
    for before, cue in pairwise(cues):
        is_changed = passage.says_within(before.stop, cue.first, "to now") and not passage.cues(
            "limit", before.stop, cue.first
        )
        if is_changed or passage.correction(before.stop, cue.first):
            chosen = cue
    return chosen


def route_code(passage: Passage, routes: list[Cue]) -> str | None:
    if len(routes) > 1 and passage.says(routes[0].stop, "or /") and routes[1].first == routes[0].stop + 1:
        return f"{routes[0].meaning}/{routes[1].meaning}"
    route = _final(passage, routes)
    return route.meaning if route else None


def frequency_code(passage: Passage, frequencies: list[Cue]) -> str | None:
    cue = _final(passage, frequencies)
    if cue is None:
        return None
    count = "-".join(
        f"{token.number.value:g}" for token in passage.tokens[cue.first : cue.stop] if token.number
    )
    return {
        "times_a_day": _TIMES_A_DAY.get(count, f"{count} times a day"),
        "every_hours": f"q{count}h",
        "every_minutes": f"every {count} minutes",
        "every_days": f"every {count} days",
    }.get(cue.meaning, cue.meaning)


def find_times(passage: Passage, region: Region) -> list[Moment]:
    places = {*region.lead, *region.trail}
    found = moments(passage, region.lead.start, max(places, default=0) + 1)
    return [moment for moment in found if moment.first in places and moment.when.tense != "now"]


def is_one_occasion(passage: Passage, moment: Moment) -> bool:
    """ "Tonight" and "at 3" can tell a status. "In the morning" and "at noon" may as well be every day."""
    is_habit = moment.when.text == "in the morning" or passage.says(moment.first, "noon midday")
    return not is_habit and not passage.cues("next_dose", moment.first - 5, moment.first)


def place_times(passage: Passage, medication: Medication, verbs: list[Verb], times: list[Moment]) -> None:
    """Each time goes with the verb before it. A later one replaces an earlier, unless it is vaguer."""
    for moment in times:
        before = [verb for verb in verbs if verb.cue.first < moment.first] or verbs[:1]
        status = before[-1].status if before else medication.status
        first = max(passage.clause(moment.first)[0], moment.first - _TIME_REACH)
        is_last = passage.says_within(first, moment.first, "last")
        if passage.says_within(first, moment.first, "next") or (status == "planned" and not is_last):
            if moment.when.clock or medication.due is None:
                medication.due = moment.when
        elif (status == "given" or is_last) and (moment.when.clock or medication.last_given is None):
            medication.last_given = moment.when
