"""The observations that are said in words: air or oxygen, and consciousness."""

from typing import cast

from bedside.form.facts import Circumstance, Fact, Observation, Reason
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.form.words.times import moments

_REACH = 6
_SAME_BREATH_CHARACTERS = 45
_GIVES_OXYGEN = frozenset({"on", "via", "with", "requiring", "needing", "receiving", "through", "using"})
_ON_ARRIVAL = frozenset({"found", "came", "admitted", "presented"})
_SINCE = frozenset({"now", "is", "'s", "remains", "still"})
_CONFUSIONS = ("confused", "new confusion")


def read_states(passage: Passage, values: list[Fact]) -> list[Fact]:
    observations = [fact for fact in values if isinstance(fact, Observation)]
    return [*_oxygen(passage, observations), *_consciousness(passage), *_circumstances(passage)]


def _state(passage: Passage, cue: Cue, kind: str, value: str) -> Observation:
    start, end = passage.offsets(cue.first, cue.stop)
    state = Observation(start=start, end=end, kind=kind, value=value)
    first, stop = passage.clause(cue.first)
    first, stop = max(first, cue.first - _REACH), min(stop, cue.stop + 2)
    said = [moment.when for moment in moments(passage, first, stop)]
    state.time = said[-1] if said else None
    state.is_past = any(when.tense == "past" for when in said)
    if aside := passage.over("aside", cue.first):
        state.reason = cast(Reason, aside.meaning)
    elif passage.cues("usual", first, stop):
        state.reason = "history"
    elif any(passage.cues(group, first, cue.first) for group in ("condition", "target")):
        state.reason = "not measured"
    elif any(when.tense == "future" for when in said):
        state.reason = "not measured"
    return state


def _oxygen(passage: Passage, observations: list[Observation]) -> list[Observation]:
    flows = [fact for fact in observations if fact.kind in ("oxygen_flow", "fio2")]
    saturations = [fact for fact in observations if fact.kind == "spo2"]
    states = [
        Observation(start=flow.start, end=flow.end, kind="oxygen", value="oxygen" if flow.value else "air")
        for flow in flows
    ]
    for state, flow in zip(states, flows, strict=True):
        _share_time(flow, saturations)
        state.time, state.is_past = flow.time, flow.is_past
        state.reason = None if flow.reason == "not measured" and flow.value_max else flow.reason
    for cue in passage.cues("oxygen"):
        start, end = passage.offsets(cue.first, cue.stop)
        beside = [state for state in states if -25 <= start - state.end <= 25 or 0 <= state.start - end <= 25]
        if cue.meaning == "air":
            if _is_air(passage, cue):
                states.append(_state(passage, cue, "oxygen", "air"))
                _share_time(states[-1], saturations)
        elif beside and beside[-1].value == "oxygen":
            beside[-1].detail = beside[-1].detail if cue.meaning == "oxygen" else cue.meaning
        elif _is_given(passage, cue):
            states.append(_state(passage, cue, "oxygen", "oxygen"))
            states[-1].detail = None if cue.meaning == "oxygen" else cue.meaning
    return [state for state in states if state.reason in (None, "question", "other person")]


def _share_time(state: Observation, saturations: list[Observation]) -> None:
    """The oxygen said with a saturation is as old as that saturation."""
    for saturation in saturations:
        if 0 <= state.start - saturation.end <= 12:
            saturation.time = saturation.time or state.time
            saturation.is_past = saturation.is_past or (state.is_past and saturation.time == state.time)
            state.time, state.is_past = saturation.time, saturation.is_past
            if saturation.reason in ("history", "other person"):
                state.reason = state.reason or saturation.reason


def _is_air(passage: Passage, cue: Cue) -> bool:
    if passage.word(cue.first) == "ra":
        # Also rheumatoid arthritis.
        return passage.word(cue.first - 1) == "on" or passage.over("quantity", cue.first - 1) is not None
    return not passage.is_negated(cue.first) and passage.word(cue.stop) not in ("mattress", "bed", "entry")


def _is_given(passage: Passage, cue: Cue) -> bool:
    lead = cue.first - 1
    while passage.word(lead) in ("a", "the", "some", "supplemental", "humidified", "her", "his"):
        lead -= 1
    is_optional = passage.cues("frequency", cue.stop, cue.stop + 2) or passage.cues(
        "prn", cue.stop, cue.stop + 2
    )
    return passage.word(lead) in _GIVES_OXYGEN and not passage.is_negated(cue.first) and not is_optional


def _consciousness(passage: Passage) -> list[Observation]:
    states: list[Observation] = []
    for cue in passage.cues("consciousness"):
        if passage.is_negated(cue.first) or passage.leading("history", cue.first, 3):
            continue
        first, stop = passage.sentence(cue.first)
        is_usual = passage.cues(
            "usual_confusion", max(first, cue.first - _REACH), min(stop, cue.stop + _REACH + 2)
        )
        if cue.meaning == "confused" and is_usual:
            continue
        state = _state(passage, cue, "consciousness", cue.meaning)
        if cue.meaning == "new confusion" and state.reason == "history":
            state.reason = None
        lead = {passage.word(index) for index in range(passage.clause(cue.first)[0], cue.first)}
        if not lead.isdisjoint(_ON_ARRIVAL) and lead.isdisjoint(_SINCE) and state.reason is None:
            state.reason = "history"
        before = states[-1] if states else None
        if before and state.start - before.end <= _SAME_BREATH_CHARACTERS and before.time == state.time:
            # "Confused but alert" is confused, and "responds to voice, drowsy" responds to voice.
            is_weaker = state.value == "drowsy" or (state.value == "alert" and before.value in _CONFUSIONS)
            is_weaker |= (before.value, state.value) == ("new confusion", "confused")
            if is_weaker and before.reason is None and not passage.correction(cue.first - 3, cue.first):
                continue
        if state.value == "confused":
            state.flag("unclear", "It was not said whether this confusion is new. It is scored as new.")
        if state.reason != "not measured":
            states.append(state)
    return states


def _circumstances(passage: Passage) -> list[Circumstance]:
    found = []
    for group in ("spo2_scale", "pregnancy", "child"):
        for cue in passage.cues(group):
            if passage.over("aside", cue.first) or passage.is_negated(cue.first):
                continue
            start, end = passage.offsets(cue.first, cue.stop)
            if group == "child":
                found.append(Circumstance(start=start, end=end, kind="child"))
            elif group == "pregnancy" and not passage.leading("history", cue.first, 2):
                found.append(Circumstance(start=start, end=end, kind="pregnant"))
            elif group == "spo2_scale" and (scale := _spo2_scale(passage, cue)):
                found.append(
                    Circumstance(start=start, end=end, kind="spo2 scale 2" if scale == 2 else "spo2 scale 1")
                )
    return found


def _spo2_scale(passage: Passage, cue: Cue) -> int | None:
    """ "Scale 2" counts only as a statement, and not as a part of "sliding scale 2 units"."""
    number = passage.tokens[cue.stop - 1].number
    is_another_scale = passage.word(cue.first - 1) in (
        "sliding",
        "pain",
        "coma",
        "bristol",
        "stool",
        "sedation",
    )
    is_unsettled = any(passage.leading(group, cue.first, _REACH) for group in ("condition", "doubt"))
    is_amount = passage.word(cue.stop) in ("units", "unit", "out", "/", "to")
    is_wish = not {"should", "may", "might", "consider", "review"}.isdisjoint(
        passage.word(index)
        for index in range(max(passage.clause(cue.first)[0], cue.first - _REACH), cue.first)
    )
    if (
        number is None
        or number.value not in (1, 2)
        or is_another_scale
        or is_unsettled
        or is_amount
        or is_wish
    ):
        return None
    return int(number.value)
