"""Shares out the words around several drugs, so that each detail goes to its own drug."""

from dataclasses import dataclass, field

from bedside.form.medicines.names import is_dose
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity

DETAILS = ("quantity", "route", "frequency", "prn", "verb", "time", "clock")
FILLERS = ("medicine_link", "negation", "correction", "other_number", "doubt", "request", "instead", "limit")
_OTHER_TOPICS = ("sign", "line", "allergy", "no_allergies", "other_measure", "observations", "oxygen", "appointment")
_LONGEST_LEAD = 14
_LONGEST_TRAIL = 45
_LONGEST_PURPOSE = 3
_LEADING_VERBS = frozenset(
    "gave give had received got on takes taking took uses started commenced start needs for he she i we they please "
    "no not".split()
)
# A new sentence goes on with the same medicine only if it begins like this.
_CARRIES_ON = frozenset("it that this which last next dose due given # sorry no i we she he her his the but and so".split())


@dataclass(slots=True)
class Region:
    """A drug's name, the tokens before it that are about it, and those after."""

    name: Cue
    lead: range
    trail: list[int] = field(default_factory=list)
    # Tokens after the talk has moved on, where only "so I held it" or a correction can still refer back.
    later: list[int] = field(default_factory=list)


def find_regions(passage: Passage, names: list[Cue], quantities: dict[int, Quantity]) -> list[Region]:
    regions: list[Region] = []
    for name in names:
        first = _lead_start(passage, name, regions[-1] if regions else None, quantities)
        regions.append(Region(name, range(first, name.first)))
    for region, following in zip(regions, [*regions[1:], None], strict=False):
        stop = following.lead.start if following else len(passage)
        _fill_trail(passage, region, min(stop, region.name.stop + _LONGEST_TRAIL))
    return regions


def _lead_start(passage: Passage, name: Cue, before: Region | None, quantities: dict[int, Quantity]) -> int:
    floor = max(before.name.stop if before else 0, name.first - _LONGEST_LEAD)
    first = name.first
    while first > floor and not _ends_lead(passage, first, name):
        first -= 1
    if before is None or first > before.name.stop or passage.pause(first):
        return _with_stray_dose(passage, first, floor, before, quantities)
    return _split_run(passage, before, name, quantities)


def _ends_lead(passage: Passage, first: int, name: Cue) -> bool:
    if passage.pause(first) or passage.over("joiner", first - 1):
        return True
    if passage.after("clause", first) and passage.word(first) not in ("also", "currently"):
        return True
    if passage.is_any(_OTHER_TOPICS, first - 1) and not passage.is_any(("route", "verb"), first - 1):
        return True
    # One or two unknown words may be a subject or an adjective: "night staff gave her usual metoprolol".
    return len(passage.strangers(first - 1, name.first, (*DETAILS, *FILLERS))) > 2


def _with_stray_dose(
    passage: Passage, first: int, floor: int, before: Region | None, quantities: dict[int, Quantity]
) -> int:
    """A recogniser's comma may part a dose from the drug that follows it: "gave 1 gram, paracetamol"."""
    cue = passage.over("quantity", first - 1)
    if cue is None or not is_dose(quantities[cue.first]) or cue.first < floor:
        return first
    if before and not passage.before("verb", cue.first):
        return first
    if before and not any(passage.starts_clause(index) for index in range(before.name.stop, cue.first)):
        return first
    return max(floor, passage.clause(cue.first)[0])


def _split_run(passage: Passage, before: Region, name: Cue, quantities: dict[int, Quantity]) -> int:
    """Where the next drug's words begin, when nothing marks the end of the last one's."""
    run = range(before.name.stop, name.first)
    doses = [cue.first for cue in passage.cues("quantity", run.start, run.stop) if not passage.over("clock", cue.first)]
    first = name.first
    if doses:
        is_of = any(passage.word(index) == "of" for index in range(doses[-1], run.stop))
        had_dose = any(is_dose(quantities[cue.first]) for cue in passage.cues("quantity", before.lead.start, before.lead.stop))
        if is_of or had_dose or (len(doses) > 1 and not passage.cues("quantity", name.stop, name.stop + 2)):
            first = doses[-1]
    route = passage.over("route", name.first - 1) or passage.over("prn", name.first - 1)
    if route and route.first < first and route.first >= run.start:
        group = "route" if passage.over("route", route.first) else "prn"
        is_second = passage.cues(group, before.lead.start, route.first)
        first = route.first if is_second or passage.word(route.first - 1) in _LEADING_VERBS else first
    index = first
    while index > run.start and (passage.is_any(("link", "verb", *FILLERS), index - 1)):
        index -= 1
        is_possessed = passage.over("verb", index) and passage.word(index + 1) in ("her", "his", "the")
        is_negation_of_verb = passage.word(index) in ("no", "not") and passage.word(index + 1) == "given"
        if (passage.word(index) in _LEADING_VERBS and not is_negation_of_verb) or is_possessed:
            first = index
        if passage.word(index) in ("to", "from") and passage.cues("verb", before.lead.start, index):
            first = index
    return first


def _fill_trail(passage: Passage, region: Region, stop: int) -> None:
    has_moved_on = False
    purpose_words = 0
    for index in range(region.name.stop, stop):
        if passage.sentences_between(region.name.first, index) > 3:
            return
        if passage.starts_clause(index) or passage.over("joiner", index):
            purpose_words = 0
        if passage.pause(index) in (".", "?") and not _carries_on(passage, index):
            has_moved_on = True
        is_known = passage.is_any(("link", *DETAILS, *FILLERS), index)
        is_topic = passage.is_any(_OTHER_TOPICS, index) and not passage.is_any(("route", "frequency"), index)
        if is_topic or not is_known:
            # "For hip pain" does not change the subject, but "pain is 3" does.
            purpose_words -= 1
            has_moved_on |= purpose_words < 0 or (is_topic and _has_value(passage, index))
        elif passage.over("purpose", index):
            purpose_words = _LONGEST_PURPOSE
        (region.later if has_moved_on else region.trail).append(index)


def _carries_on(passage: Passage, index: int) -> bool:
    if passage.is_any(("correction", "route", "frequency", "prn", "quantity", "question"), index):
        return True
    stop = passage.clause(index)[1]
    is_bare = not passage.strangers(index, stop, (*DETAILS, *FILLERS))
    refers = any(passage.word(word) in ("it", "dose", "one", "that", "next", "last") for word in range(index, stop))
    starts_with_detail = passage.is_any(("verb", "clock", "before_clock", "negation"), index)
    return (passage.word(index) in _CARRIES_ON and refers) or (is_bare and starts_with_detail)


def _has_value(passage: Passage, index: int) -> bool:
    ahead = index + 1 + (passage.word(index + 1) in ("is", "was", "of"))
    quantity = passage.over("quantity", ahead)
    return quantity is not None and quantity.meaning in ("", "%", "mmHg") and not passage.over("clock", ahead)
