"""Shares out the words around several drugs, so that each detail goes to its own drug."""

from dataclasses import dataclass, field

from bedside.form.medicines.names import is_dose
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity

DETAILS = ("quantity", "route", "frequency", "prn", "verb", "time", "clock")
FILLERS = ("medicine_link", "negation", "correction", "other_number", "doubt", "request", "instead", "limit")
_OTHER_TOPICS = (
    "sign",
    "line",
    "allergy",
    "no_allergies",
    "other_measure",
    "observations",
    "oxygen",
    "appointment",
)
_LONGEST_LEAD = 14
_LONGEST_TRAIL = 45
_LONGEST_PURPOSE = 3
_LEADING_VERBS = frozenset(
    "gave give had received got on takes taking took uses started commenced start needs for he she i we they please "
    "no not nil neither".split()
)
# A new sentence goes on with the same medicine only if it begins like this.
_CARRIES_ON = frozenset(
    "it that this which last next dose due given # sorry no i we she he her his the but and so".split()
)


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
    own_first = _without_others_words(passage, first, name, before, quantities)
    if own_first > first or (before and first == before.name.stop):
        return own_first
    return _with_stray_dose(passage, _with_slip(passage, first, floor, before), floor, before, quantities)


def _ends_lead(passage: Passage, first: int, name: Cue) -> bool:
    if passage.pause(first) or passage.over("joiner", first - 1):
        return True
    if passage.word(first) == "on" and passage.is_any(("route", "frequency", "prn"), first - 1):
        return True
    if passage.after("clause", first) and passage.word(first) not in ("also", "currently"):
        return True
    if _is_other_topic(passage, first - 1):
        return True
    # One or two unknown words may be a subject or an adjective: "night staff gave her usual metoprolol".
    return len(passage.strangers(first - 1, name.first, (*DETAILS, *FILLERS))) > 2


def _is_other_topic(passage: Passage, index: int) -> bool:
    is_detail = passage.is_any(("route", "frequency", "verb", "infusion"), index)
    return passage.is_any(_OTHER_TOPICS, index) and not is_detail


def _with_slip(passage: Passage, first: int, floor: int, before: Region | None) -> int:
    """In "had fifty, no, fifteen mg of codeine", the lead takes in the dose that was corrected."""
    index = first
    while passage.over("correction", index - 1):
        index -= 1
    slip = passage.over("quantity", index - 1)
    if slip is None or not passage.over("quantity", first) or index == first:
        return first
    start = max(floor, passage.clause(slip.first)[0])
    is_own = (before is None or start > before.name.stop) and not passage.strangers(
        start, slip.first, (*DETAILS, *FILLERS)
    )
    return start if is_own else first


def _with_stray_dose(
    passage: Passage, first: int, floor: int, before: Region | None, quantities: dict[int, Quantity]
) -> int:
    """A recogniser's comma may part a dose from the drug that follows it: "gave 1 gram, paracetamol"."""
    cue = passage.over("quantity", first - 1)
    if cue is None or not is_dose(quantities[cue.first]) or cue.first < floor:
        return first
    has_subject = passage.strangers(max(floor, passage.clause(cue.first)[0]), cue.first, (*DETAILS, *FILLERS))
    if has_subject or passage.after("clause", first) or passage.word(first) in _LEADING_VERBS:
        return first
    if before and not passage.before("verb", cue.first):
        return first
    if before and not any(passage.starts_clause(index) for index in range(before.name.stop, cue.first)):
        return first
    return max(floor, passage.clause(cue.first)[0])


def _without_others_words(
    passage: Passage, first: int, name: Cue, before: Region | None, quantities: dict[int, Quantity]
) -> int:
    """With no punctuation, a lead can reach back into what was said of the last drug or sign."""
    is_run_on = before is not None and first == before.name.stop and not passage.pause(first)
    amounts = [
        cue for cue in passage.cues("quantity", first, name.first) if not passage.over("clock", cue.first)
    ]
    if amounts and _leads_to(passage, amounts, name, before if is_run_on else None, quantities):
        if not is_run_on:
            return first
        floor = amounts[-2].stop if len(amounts) > 1 and not _is_slip(passage, amounts) else first
        return _with_leading_words(passage, amounts[-2 if _is_slip(passage, amounts) else -1].first, floor)
    if not amounts and not is_run_on:
        return first
    floor = amounts[-1].stop if amounts else first
    return _with_leading_words(passage, _with_own_route(passage, name, floor, before), floor)


def _is_slip(passage: Passage, amounts: list[Cue]) -> bool:
    """ "Ten, sorry, five mg of morphine"."""
    return (
        len(amounts) > 1
        and passage.word(amounts[-1].stop) == "of"
        and bool(passage.correction(amounts[-2].stop, amounts[-1].first))
    )


def _leads_to(
    passage: Passage, amounts: list[Cue], name: Cue, before: Region | None, quantities: dict[int, Quantity]
) -> bool:
    """Whether the last amount before a name is that drug's."""
    amount = amounts[-1]
    between = range(amount.stop, name.first)
    if passage.word(amount.stop) == "of" or passage.word(name.first - 1) == "of" and len(between) <= 2:
        return True
    following = quantities.get(name.stop + (passage.word(name.stop) == "at"))
    if (
        following
        and not following.taken
        and not passage.pause(name.stop)
        and (before is None or is_dose(following))
    ):
        has_its_own = before is not None and any(
            _is_dose_at(cue, quantities)
            for cue in passage.cues("quantity", before.lead.start, before.lead.stop)
        )
        # In "5 mg morphine 4 mg ondansetron" every dose comes before its drug.
        is_next_drugs = passage.over("drug", following.stop) and not passage.pause(following.stop)
        return bool(is_next_drugs) and (before is None or has_its_own) and _is_dose_at(amount, quantities)
    if before is None:
        return True
    had_dose = any(
        _is_dose_at(cue, quantities) for cue in passage.cues("quantity", before.lead.start, amount.first)
    )
    is_close = all(passage.is_any(("route", "medicine_link"), index) for index in between)
    is_change = passage.word(amount.first - 1) in ("not", "now", "to", "from") or passage.over(
        "correction", amount.first - 1
    )
    return is_close and not is_change and (had_dose or passage.word(amount.first - 1) in _LEADING_VERBS)


def _is_dose_at(cue: Cue, quantities: dict[int, Quantity]) -> bool:
    return is_dose(quantities[cue.first])


def _with_own_route(passage: Passage, name: Cue, floor: int, before: Region | None) -> int:
    """A route or PRN between two drugs is the first one's, unless that has one or a verb comes before."""
    for group in ("route", "prn"):
        cue = passage.over(group, name.first - 1)
        if cue and cue.first >= floor:
            is_second = before is None or passage.cues(group, before.lead.start, cue.first)
            is_corrected = passage.over("correction", cue.first - 1)
            is_led = passage.word(cue.first - 1) in (*_LEADING_VERBS, "to", "from")
            return cue.first if (is_second and not is_corrected) or is_led else name.first
    return name.first


def _with_leading_words(passage: Passage, first: int, floor: int) -> int:
    """Takes in the words that can only come before a drug, such as "gave her"."""
    index = first
    while index > floor and passage.is_any(("link", "verb", *FILLERS), index - 1):
        index -= 1
        word, verb = passage.word(index), passage.over("verb", index)
        is_passive = passage.word(index - 1) in ("was", "were", "been", "is", "are", "not")
        has_object = verb and passage.word(index + 1) in ("her", "his", "the", "from") and not is_passive
        is_of_last_verb = word in ("no", "not") and passage.word(index + 1) == "given"
        if (word in _LEADING_VERBS and not is_of_last_verb) or has_object or word == "to":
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
        is_topic = _is_other_topic(passage, index)
        if is_topic or not is_known:
            # "For hip pain" does not change the subject, but "pain is 3" does.
            purpose_words -= 1
            has_moved_on |= purpose_words < 0 or (is_topic and _has_value(passage, index))
        elif passage.over("purpose", index):
            purpose_words = _LONGEST_PURPOSE
        elif index <= region.name.stop + 1 and passage.word(index) in ("was", "is", "been"):
            purpose_words = 1
        (region.later if has_moved_on else region.trail).append(index)


def _carries_on(passage: Passage, index: int) -> bool:
    if passage.is_any(("correction", "route", "frequency", "prn", "quantity", "question"), index):
        return True
    stop = passage.clause(index)[1]
    is_bare = not passage.strangers(index, stop, (*DETAILS, *FILLERS))
    refers = any(
        passage.word(word) in ("it", "dose", "one", "that", "next", "last") for word in range(index, stop)
    )
    starts_with_detail = passage.is_any(("verb", "clock", "before_clock", "negation"), index)
    return (passage.word(index) in _CARRIES_ON and refers) or (is_bare and starts_with_detail)


def _has_value(passage: Passage, index: int) -> bool:
    ahead = index + 1 + (passage.word(index + 1) in ("is", "was", "of"))
    quantity = passage.over("quantity", ahead)
    return quantity is not None and quantity.meaning in ("", "%", "mmHg") and not passage.over("clock", ahead)
