"""What was done with a medicine, from the verbs around its name."""

from dataclasses import dataclass

from bedside.form.facts import Status, When
from bedside.form.medicines.regions import DETAILS, FILLERS, Region
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage

_PLAIN: dict[str, Status] = {
    "gave": "given",
    "give": "planned",
    "hold": "withheld",
    "refuse": "refused",
    "stop": "ceased",
    "end": "ceased",
    "start": "current",
    "begin": "planned",
    "miss": "not given",
    "due": "planned",
    "order": "current",
    "on": "current",
    "change": "current",
}
_NEGATED: dict[str, Status] = {
    "gave": "not given",
    "give": "not given",
    "start": "planned",
    "begin": "planned",
    "miss": "given",
    "due": "not given",
}
_IN_FUTURE: dict[str, Status] = {"gave": "planned", "start": "planned", "stop": "current", "end": "current"}
_OUTCOMES = ("given", "not given", "withheld", "refused", "ceased")
_MODIFIER_REACH = 5
# These are verbs before a name, as in "on warfarin", and something else after it.
_ONLY_BEFORE = frozenset("on has have get got takes taking used is 's be want wants".split())


@dataclass(frozen=True, slots=True)
class Verb:
    cue: Cue
    status: Status | None  # None denies that the medicine is taken at all
    leads: bool
    is_last_dose: bool = False
    is_next_dose: bool = False


def find_verbs(passage: Passage, region: Region) -> list[Verb]:
    lead, trail = region.lead, set(region.trail)
    cues = list(passage.cues("verb", lead.start, lead.stop))
    for cue in passage.cues(
        "verb", region.name.stop, max([region.name.stop, *region.trail, *region.later]) + 1
    ):
        refers_back = _refers_back(passage, cue)
        if (cue.first in trail and _has_no_other_object(passage, cue)) or refers_back:
            if refers_back or passage.word(cue.first) not in _ONLY_BEFORE or cue.meaning == "hold":
                cues.append(cue)
    verbs = [
        _verb(passage, cue, region)
        for cue in cues
        if not _is_auxiliary(passage, cue)
        and not passage.over("route", cue.first)
        and not (cue.first >= region.name.stop and _is_aside(passage, cue, region))
    ]
    if not verbs and (_is_bare_plan(passage, region) or "next" in map(passage.word, lead)):
        return [Verb(Cue(lead.start, lead.start + 1, "due"), "planned", leads=True)]
    return verbs or _shared_verb(passage, region)


def _shared_verb(passage: Passage, region: Region) -> list[Verb]:
    """The verb of "stopped the fluids and the ibuprofen"."""
    joiner = region.lead.start - 1
    if passage.word(joiner) != "and" or passage.cues("frequency", region.name.stop, region.name.stop + 4):
        return []
    cue = passage.leading("verb", joiner, _MODIFIER_REACH)
    if (
        cue is None
        or cue.meaning not in ("gave", "hold", "stop", "refuse")
        or passage.cues("drug", cue.first - 4, joiner)
    ):
        return []
    return [] if passage.word(cue.first) in ("had", "got") else [_verb(passage, cue, region)]


def _is_aside(passage: Passage, cue: Cue, region: Region) -> bool:
    return passage.over("aside", cue.first) is not passage.over("aside", region.name.first)


def _is_bare_plan(passage: Passage, region: Region) -> bool:
    """ "For IV ceftriaxone tonight"."""
    first = region.lead.start
    return bool(region.lead) and passage.word(first) == "for" and passage.starts_clause(first)


def _is_auxiliary(passage: Passage, cue: Cue) -> bool:
    """In "has had", "needs to be held" and "refused to take", only one verb says what was done."""
    if cue.meaning not in ("on", "give", "due") and passage.word(cue.first) not in ("had", "got"):
        return False
    if passage.word(cue.first - 1) == "to" and (before := passage.over("verb", cue.first - 2)):
        return before.meaning in ("refuse", "miss", "stop")
    index = cue.stop
    while passage.word(index) in (
        "not",
        "just",
        "already",
        "also",
        "now",
        "been",
        "be",
        "to",
        "never",
        "still",
        "yet",
    ):
        index += 1
    return passage.after("verb", index) is not None and passage.word(index) not in ("regular", "usual", "on")


def _refers_back(passage: Passage, cue: Cue) -> bool:
    """ "So I held it", "it was withheld" and "her last dose was given"."""
    if cue.meaning in ("on", "order"):
        return False
    if passage.word(cue.stop) == "it" and not passage.pause(cue.stop):
        return True
    subject = cue.first - 1
    while passage.word(subject) in ("was", "is", "'s", "has", "been", "not", "now", "being"):
        subject -= 1
    is_passive = subject < cue.first - 1 and cue.meaning in ("hold", "stop", "refuse", "gave")
    return passage.word(subject) == "dose" or (
        is_passive and passage.word(subject) in ("it", "so") and cue.meaning != "stop"
    )


def _has_no_other_object(passage: Passage, cue: Cue) -> bool:
    """Tells "refused at 8" from "refused breakfast"."""
    subject = cue.first - 1
    is_passive = passage.is_any(("drug", "quantity", "route"), subject) or passage.word(subject) in (
        "was",
        "were",
        "been",
        "not",
    )
    if is_passive and not passage.pause(cue.first) and cue.meaning not in ("give", "begin", "end"):
        return True
    index = cue.stop
    while passage.word(index) in ("a", "an", "the", "her", "his", "some", "any") and not passage.pause(index):
        index += 1
    if passage.pause(index) or passage.is_any((*DETAILS, *FILLERS), index):
        return True
    if passage.word(index) == "to" and cue.meaning in ("refuse", "due", "start"):
        return passage.over("verb", index + 1) is not None or passage.word(index + 1) == "be"
    # With no punctuation, the next sentence may follow at once.
    is_next_topic = passage.is_any(("sign", "drug", "observations", "no_allergies", "allergy"), index)
    is_next_topic = is_next_topic and index == cue.stop and cue.meaning not in ("give", "begin", "end", "due")
    return passage.is_any(("link", "purpose", "condition", "comparison"), index) or is_next_topic


def _verb(passage: Passage, cue: Cue, region: Region) -> Verb:
    first = max(passage.clause(cue.first)[0], cue.first - _MODIFIER_REACH)
    leads = cue.first < region.name.first
    if not leads and not passage.cues("negation", region.lead.start, region.lead.stop):
        first = max(first, region.name.stop)
    elif not leads:
        first = max(passage.clause(cue.first)[0], region.lead.start)
    before = [passage.word(index) for index in range(first, cue.first)]
    is_negated = _is_negated(passage, cue, first, leads=leads)
    is_future = _is_future(before)
    is_conditional = _is_conditional(passage, cue, region)
    status: Status | None = _PLAIN[cue.meaning]
    if is_negated:
        status = _negated(passage, cue, before)
        is_over = not {"more", "anymore", "longer"}.isdisjoint(
            passage.word(index) for index in region.trail[:3]
        )
        status = "ceased" if status is None and is_over else status
    elif cue.meaning == "on" and _is_past_habit(passage, cue, region):
        status = "ceased"
    elif is_conditional and cue.meaning in ("hold", "stop", "end", "refuse"):
        status = "current"
    elif (
        is_future
        and not {"can", "may"}.isdisjoint(before)
        and "you" not in before
        and cue.meaning in ("give", "gave")
    ):
        status = "current"
    elif is_future:
        status = _IN_FUTURE.get(cue.meaning, status)
    elif cue.meaning == "give" and ("did" in before or before[-1:] in (["i"], ["we"], ["they"])):
        status = "given" if "did" in before else "current"
    elif passage.word(cue.first) == "giving":
        status = "current"
    is_last = any(
        passage.word(last.stop) != "night" for last in passage.cues("last_dose", first, cue.stop + 3)
    )
    return Verb(cue, status, leads, is_last, bool(passage.cues("next_dose", first, cue.stop + 1)))


def _is_negated(passage: Passage, cue: Cue, first: int, *, leads: bool) -> bool:
    if passage.word(cue.stop) in ("no", "none", "nil") and not passage.pause(cue.stop) and leads:
        return not passage.correction(cue.stop, cue.stop + 1) and cue.meaning in ("gave", "on", "due")
    negations = [
        negation
        for negation in passage.cues("negation", first, cue.first)
        if not passage.over("no_allergies", negation.first) and negation.stop <= cue.first
    ]
    if passage.word(cue.first - 2) == "yet" and passage.word(cue.first - 1) == "to":
        return True
    if not negations:
        return False
    return not passage.strangers(negations[-1].stop, cue.first, (*DETAILS, *FILLERS, "drug"))


def _negated(passage: Passage, cue: Cue, before: list[str]) -> Status | None:
    if cue.meaning in ("give", "gave") and (before[-2:] in (["do", "not"], ["not", "to"])):
        return "withheld"
    if cue.meaning == "give" and passage.word(cue.first) == "take" and "does" in before:
        return None
    if cue.meaning in ("on", "order"):
        return "ceased" if "longer" in before else None
    return _NEGATED.get(cue.meaning, "current")


def _is_future(before: list[str]) -> bool:
    if (
        not {"able", "said", "told", "asked", "decided"}.isdisjoint(before)
        or "managed" in before
        or before[-2:] == ["had", "to"]
    ):
        return False
    markers = {
        "will",
        "'ll",
        "should",
        "must",
        "can",
        "could",
        "may",
        "might",
        "shall",
        "would",
        "planning",
        "plan",
    }
    return not markers.isdisjoint(before) or "to" in before[-2:]


def _is_conditional(passage: Passage, cue: Cue, region: Region) -> bool:
    first, stop = passage.sentence(cue.first)
    after = max(cue.stop, region.name.stop)
    is_order = passage.word(cue.first) in (
        "hold",
        "withhold",
        "stop",
        "cease",
        "omit",
        "pause",
        "discontinue",
    )
    if is_order and passage.cues("condition", max(first, cue.first - 12), cue.first):
        return True
    bound = passage.word(after) in ("for", "when") and passage.cues("comparison", after, min(stop, after + 7))
    return bool(passage.cues("condition", after, min(stop, after + 4)) or (is_order and bound))


def _is_past_habit(passage: Passage, cue: Cue, region: Region) -> bool:
    """ "Was on warfarin until March" is over; "was on heparin overnight" may not be."""
    was = passage.word(cue.first - 1) in ("was", "were") and cue.first < region.name.first
    ahead = {passage.word(index) for index in region.trail[:8]}
    return was and not ahead.isdisjoint({"until", "before", "previously", "ago"})


def settle(verbs: list[Verb], *, is_regular: bool, times: list[When]) -> Status | None:
    """The status that the verbs leave, read in order. Takes only verbs that have one."""
    status: Status | None = None
    is_ongoing = is_regular or any(
        verb.leads and verb.cue.meaning in ("on", "start", "order") for verb in verbs
    )
    for verb in verbs:
        if verb.status == "given" and verb.is_last_dose and is_ongoing and not verb.leads:
            status = status or "current"
        elif verb.status in _OUTCOMES or (verb.cue.meaning == "start" and verb.status == "current"):
            status = verb.status
        elif (
            verb.status == "planned"
            and not verb.leads
            and (verb.is_next_dose or is_ongoing and verb.cue.meaning == "due")
        ):
            status = status or "current"
        elif status is None or (
            verb.status == "planned" and status == "current" and verb.cue.meaning != "due"
        ):
            status = verb.status
        elif verb.status == "planned" and status == "current" and verb.leads:
            status = "planned"
    only_ordered = all(verb.cue.meaning in ("order", "on") and not verb.leads for verb in verbs)
    if not is_regular and (only_ordered or all(verb.cue.meaning == "order" for verb in verbs)):
        if any(when.tense == "future" for when in times):
            return "planned"
        if not verbs and any(when.tense in ("past", "clock") for when in times):
            return "given"
    return status
