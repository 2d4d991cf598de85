"""What was done with a medicine, from the verbs about it."""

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
_OF_THE_EXCEPTION: dict[str, Status] = {
    "gave": "not given",
    "hold": "current",
    "refuse": "current",
    "stop": "current",
}
_OUTCOMES = ("given", "not given", "withheld", "refused", "ceased")
_MODIFIER_REACH = 5
_CONDITION_REACH = 12


@dataclass(frozen=True, slots=True)
class Verb:
    cue: Cue
    status: Status | None  # None denies that the medicine is taken at all
    leads: bool
    is_last_dose: bool
    is_next_dose: bool


def read_verb(passage: Passage, cue: Cue, region: Region) -> Verb:
    leads = cue.first < region.name.first
    clause_first = passage.clause(cue.first)[0]
    # The words from `first` to the verb can change its sense. "No morphine given" reaches past the name.
    if leads:
        first = max(clause_first, cue.first - _MODIFIER_REACH)
    elif passage.cues("negation", region.lead.start, region.lead.stop):
        first = max(clause_first, region.lead.start)
    else:
        first = max(clause_first, cue.first - _MODIFIER_REACH, region.name.stop)
    if _is_negated(passage, cue, first, region):
        status = _negated(passage, cue, first, region)
    else:
        status = _affirmed(passage, cue, first, region)
    is_last = any(
        not passage.says(last.stop, "night") for last in passage.cues("last_dose", first, cue.stop + 3)
    )
    return Verb(cue, status, leads, is_last, bool(passage.cues("next_dose", first, cue.stop + 1)))


def _is_negated(passage: Passage, cue: Cue, first: int, region: Region) -> bool:
    if (
        cue.first < region.name.first
        and passage.says(cue.stop, "no none nil")
        and not passage.pause(cue.stop)
    ):
        return cue.meaning in ("gave", "on", "due") and not passage.correction(cue.stop, cue.stop + 1)
    if passage.says(cue.first - 2, "yet") and passage.says(cue.first - 1, "to"):
        return True
    # "She was supposed to get it, but didn't."
    last = max([region.name.stop, *region.trail])
    if cue.meaning in ("give", "due") and passage.says(last, "not") and passage.says(last - 1, "did has"):
        return True
    negations = [
        negation
        for negation in passage.cues("negation", first, cue.first)
        if negation.stop <= cue.first and not passage.over("no_allergies", negation.first)
    ]
    return bool(negations) and not passage.strangers(
        negations[-1].stop, cue.first, (*DETAILS, *FILLERS, "drug")
    )


def _negated(passage: Passage, cue: Cue, first: int, region: Region) -> Status | None:
    lead = passage.word(cue.first - 2), passage.word(cue.first - 1)
    if cue.meaning in ("give", "gave") and lead in (("do", "not"), ("not", "to")):
        return "withheld"
    if passage.word(cue.first).startswith(("restart", "recommenc", "resum")):
        return "withheld"
    is_a_habit = passage.says(cue.first, "take") and passage.says_within(first, cue.first, "does")
    if cue.meaning not in ("on", "order") and not is_a_habit:
        return _NEGATED.get(cue.meaning, "current")
    is_over = passage.says_within(first, region.name.stop + 3, "more anymore longer")
    return "ceased" if is_over else None


def _affirmed(passage: Passage, cue: Cue, first: int, region: Region) -> Status:
    def follows(words: str) -> bool:
        return passage.says_within(first, cue.first, words)

    if cue.meaning == "on" and _is_a_past_habit(passage, cue, region):
        return "ceased"
    if cue.meaning in ("hold", "stop", "end", "refuse") and _is_conditional(passage, cue, region):
        return "current"
    if _is_in_future(passage, cue, first):
        is_allowed = cue.meaning in ("give", "gave") and follows("can may") and not follows("you")
        return "current" if is_allowed else _IN_FUTURE.get(cue.meaning, _PLAIN[cue.meaning])
    if cue.meaning == "give" and follows("did"):
        return "given"
    is_a_habit = passage.says(cue.first, "giving") or (
        cue.meaning == "give" and passage.says(cue.first - 1, "i we they")
    )
    return "current" if is_a_habit else _PLAIN[cue.meaning]


def _is_in_future(passage: Passage, cue: Cue, first: int) -> bool:
    had_to = passage.says(cue.first - 2, "had") and passage.says(cue.first - 1, "to")
    if had_to or passage.says_within(first, cue.first, "able managed said told asked decided"):
        return False
    has_to = passage.says_within(max(first, cue.first - 2), cue.first, "to")
    return has_to or bool(passage.cues("will", first, cue.first))


def _is_conditional(passage: Passage, cue: Cue, region: Region) -> bool:
    """As in "hold it if her pulse is under 60"."""
    first, stop = passage.sentence(cue.first)
    after = max(cue.stop, region.name.stop)
    if passage.cues("condition", after, min(stop, after + 4)):
        return True
    is_an_order = passage.says(cue.first, "hold withhold stop cease omit pause discontinue")
    has_a_bound = passage.says(after, "for when") and passage.cues("comparison", after, min(stop, after + 7))
    return is_an_order and bool(
        has_a_bound or passage.cues("condition", max(first, cue.first - _CONDITION_REACH), cue.first)
    )


def _is_a_past_habit(passage: Passage, cue: Cue, region: Region) -> bool:
    """ "Was on warfarin until March" is over, and "was on heparin overnight" may not be."""
    was = cue.first < region.name.first and passage.says(cue.first - 1, "was were been")
    return was and any(passage.says(index, "until before previously ago") for index in region.trail[:8])


def as_an_exception(passage: Passage, region: Region) -> Status | None:
    """The lactulose was not given in "she took everything except the lactulose"."""
    exception = passage.before("exception", passage.with_article(region.name.first))
    if exception is None or passage.says(exception.first, "only just"):
        return None
    if passage.says(exception.first, "but") and not passage.says(exception.first - 1, "all everything"):
        return None
    lead = passage.sentence(exception.first)[0], exception.first
    verbs = passage.cues("verb", *lead)
    is_of_all = passage.says_within(exception.first - _MODIFIER_REACH - 2, exception.first, "all everything")
    if not verbs or not is_of_all or passage.cues("negation", *lead):
        return None
    return _OF_THE_EXCEPTION.get(verbs[-1].meaning)


def is_taken_back(passage: Passage, region: Region) -> bool:
    """As in "I thought I gave the digoxin but I didn't"."""
    cues = passage.cues("reversal", region.name.stop, max([region.name.stop, *region.trail]) + 1)
    return any(passage.pause(cue.stop) for cue in cues)


def settle(verbs: list[Verb], *, is_regular: bool, times: list[When]) -> Status | None:
    """The status that the verbs leave, read in order."""
    verbs = [verb for verb in verbs if verb.status]
    is_ongoing = is_regular or any(
        verb.leads and verb.cue.meaning in ("on", "start", "order") for verb in verbs
    )
    status: Status | None = None
    for verb in verbs:
        status = _after(verb, status, is_ongoing=is_ongoing)
    says_only_that_it_is_charted = all(
        verb.cue.meaning == "order" or (verb.cue.meaning == "on" and not verb.leads) for verb in verbs
    )
    tenses = {when.tense for when in times}
    if says_only_that_it_is_charted and not is_regular:
        if "future" in tenses:
            return "planned"
        if not verbs and tenses & {"past", "clock"}:
            return "given"
    return status


def _after(verb: Verb, status: Status | None, *, is_ongoing: bool) -> Status | None:
    is_due = verb.cue.meaning == "due"
    # The last and the next dose of a regular medicine leave it current.
    is_last_of_many = verb.status == "given" and verb.is_last_dose and is_ongoing
    is_next_of_many = verb.status == "planned" and (verb.is_next_dose or (is_ongoing and is_due))
    if not verb.leads and (is_last_of_many or is_next_of_many):
        return status or "current"
    is_restarted = verb.cue.meaning == "start" and verb.status == "current"
    is_only_planned = verb.status == "planned" and status == "current" and (verb.leads or not is_due)
    return (
        verb.status
        if status is None or verb.status in _OUTCOMES or is_restarted or is_only_planned
        else status
    )
