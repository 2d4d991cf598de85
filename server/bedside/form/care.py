"""Lines and drains, risks, resuscitation status and findings."""

from collections.abc import Iterator
from typing import TypeVar

from bedside.form.facts import Fact, Finding, Line, Resuscitation, Risk
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage

_Fact = TypeVar("_Fact", bound=Fact)
_NEARBY = 7
_UNSETTLED = "discuss discussing discussion consider considering unsigned revoked rescinded reversed expired"


def read_care(passage: Passage) -> list[Fact]:
    return [*_lines(passage), *_risks(passage), *_resuscitation(passage), *_findings(passage)]


def placed(passage: Passage, cue: Cue, fact: _Fact) -> _Fact:
    """The fact, set aside if its words are a question or about someone else."""
    fact.reason = passage.aside(cue.first) or fact.reason
    return fact


def _lines(passage: Passage) -> Iterator[Line]:
    cues = passage.cues("line")
    for position, cue in enumerate(cues):
        if passage.says(cue.first - 1, "via through") and passage.says(cue.first, "cannula"):
            continue
        first, stop = passage.clause(cue.first)
        first = max(first, cue.first - _NEARBY, cues[position - 1].stop if position else 0)
        stop = min(stop, cue.stop + _NEARBY, cues[position + 1].first if position + 1 < len(cues) else stop)
        # "PICC, left arm"
        sites = passage.cues("site", cue.stop, max(stop, cue.stop + 1)) or passage.cues(
            "site", cue.first - 3, cue.first
        )
        site = passage.said(sites[0].first, sites[0].stop).lower() if sites else None
        start, end = passage.offsets(cue.first, max([cue.stop, *(one.stop for one in sites[:1])]))
        line = Line(
            start=start, end=end, kind=cue.meaning, site=site, status=_line_status(passage, cue, first, stop)
        )
        if passage.is_negated(cue.first):
            line.reason = "denied"
        yield placed(passage, cue, line)


def _line_status(passage: Passage, cue: Cue, first: int, stop: int) -> str:
    for state in passage.cues("line_state", first, stop):
        is_ahead = passage.cues("future", max(first, state.first - 3), state.first) or passage.is_negated(
            state.first
        )
        if (
            state.meaning == "removed"
            and not is_ahead
            and not passage.leading("condition", state.first, _NEARBY)
        ):
            return "removed"
        is_beside = (
            state.stop >= cue.first - 1 if state.first < cue.first else passage.says(state.first, "to")
        )
        if state.meaning == "planned" and is_beside:
            return "planned"
    return "in place"


def _risks(passage: Passage) -> Iterator[Risk]:
    for cue in passage.cues("risk"):
        start, end = passage.offsets(cue.first, cue.stop)
        risk = Risk(start=start, end=end, kind=cue.meaning)
        if passage.is_negated(cue.first) or passage.says(cue.stop, "negative"):
            risk.reason = "denied"
        yield placed(passage, cue, risk)


def _resuscitation(passage: Passage) -> Iterator[Resuscitation]:
    for cue in passage.cues("resuscitation"):
        start, end = passage.offsets(cue.first, cue.stop)
        fact = Resuscitation(start=start, end=end, status=cue.meaning)
        first, stop = passage.clause(cue.first)
        nearby = max(first, cue.first - _NEARBY), min(stop, cue.stop + 4)
        if passage.says_within(*nearby, _UNSETTLED):
            fact.status = "undecided"
        elif passage.is_negated(cue.first):
            # "No DNR in place" does not say that the patient is for resuscitation.
            fact.status = "not for resuscitation" if cue.meaning == "for resuscitation" else "undecided"
        if passage.leading("doubt", cue.first, _NEARBY) or passage.leading("condition", cue.first, _NEARBY):
            fact.flag("doubt", "The speaker was not sure of this.")
        yield placed(passage, cue, fact)


def _findings(passage: Passage) -> Iterator[Finding]:
    before: Cue | None = None
    status = "present"
    for cue in passage.cues("finding"):
        is_a_purpose = passage.says(cue.first - 1, "for") and not passage.before("negation", cue.first)
        is_supposed = passage.leading("condition", cue.first, _NEARBY) or passage.over("risk", cue.first)
        is_a_reaction = passage.over("reaction", cue.first) and passage.cues(
            "allergy", passage.sentence(cue.first)[0], cue.first
        )
        if is_a_purpose or is_supposed or is_a_reaction:
            continue
        status = _finding_status(passage, cue, before, status)
        start, end = passage.offsets(cue.first, cue.stop)
        what = passage.said(cue.first, cue.stop)
        yield placed(
            passage,
            cue,
            Finding(start=start, end=end, what=what if what.isupper() else what.lower(), status=status),
        )
        before = cue


def _finding_status(passage: Passage, cue: Cue, before: Cue | None, status_before: str) -> str:
    """The nearest governing word decides. With none, an item of a list is as the item before it."""
    first = max(passage.clause(cue.first)[0], cue.first - _NEARBY, before.stop if before else 0)
    governors = [
        (governor.first, status)
        for group, status in (("negation", "absent"), ("doubt", "possible"), ("history", "history"))
        for governor in passage.cues(group, first, cue.first)
        if not passage.over("no_allergies", governor.first)
    ]
    stop = min(passage.clause(cue.first)[1], cue.stop + 4)
    if passage.says_within(cue.stop, stop, "resolved ruled excluded negative free gone"):
        return "absent"
    if governors:
        return "absent" if any(status == "absent" for _, status in governors) else max(governors)[1]
    if before is None or passage.sentences_between(before.first, cue.first) or cue.first - before.stop > 4:
        return "present"
    gap = range(before.stop, cue.first)
    turns = any(passage.over("present", index) or passage.over("clause", index) for index in gap)
    # "No pain, nausea settling" is no list, but "no pain, nausea or vomiting" is.
    is_open_ended = status_before == "absent" and not passage.cues(
        "joiner", before.stop, min(passage.sentence(cue.first)[1], cue.stop + 3)
    )
    return "present" if turns or is_open_ended else status_before
