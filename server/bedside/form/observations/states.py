"""The observations that are said in words: air or oxygen, and consciousness."""

from collections.abc import Iterator

from bedside.form.facts import Circumstance, Fact, Observation
from bedside.form.observations.readings import OXYGEN
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.form.words.times import moments

_REACH = 6
_SAME_PHRASE_CHARACTERS = 25
_SAME_BREATH_CHARACTERS = 45
_JUST_AFTER_CHARACTERS = 12
# "Confused but alert" is confused. Of each pair said in one breath, the first stands.
_OUTRANKS = {("new confusion", "alert"), ("confused", "alert"), ("new confusion", "confused")}


def read_states(passage: Passage, values: list[Fact]) -> list[Fact]:
    observations = [fact for fact in values if isinstance(fact, Observation)]
    return [*_oxygen(passage, observations), *_consciousness(passage), *_circumstances(passage)]


def _state(passage: Passage, cue: Cue, kind: str, value: str) -> Observation:
    start, end = passage.offsets(cue.first, cue.stop)
    state = Observation(start=start, end=end, kind=kind, value=value, reason=passage.aside(cue.first))
    first, stop = passage.clause(cue.first)
    first, stop = max(first, cue.first - _REACH), min(stop, cue.stop + 2)
    said = [moment.when for moment in moments(passage, first, stop)]
    tenses = {when.tense for when in said}
    state.time, state.is_past = (said[-1] if said else None), "past" in tenses
    if passage.cues("usual", first, stop):
        state.reason = state.reason or "history"
    if "future" in tenses or any(passage.cues(group, first, cue.first) for group in ("condition", "target")):
        state.reason = state.reason or "not measured"
    return state


def _oxygen(passage: Passage, observations: list[Observation]) -> list[Observation]:
    saturations = [fact for fact in observations if fact.kind == "spo2"]
    states = [_state_of_flow(fact, saturations) for fact in observations if fact.kind in OXYGEN]
    for cue in passage.cues("oxygen"):
        if cue.meaning == "air":
            if _is_air(passage, cue):
                states.append(_state(passage, cue, "oxygen", "air"))
                _share_time(states[-1], saturations)
            continue
        start, end = passage.offsets(cue.first, cue.stop)
        beside = [
            state
            for state in states
            if state.value == "oxygen"
            and max(start - state.end, state.start - end) <= _SAME_PHRASE_CHARACTERS
        ]
        if not beside and _is_given(passage, cue):
            beside = [_state(passage, cue, "oxygen", "oxygen")]
            states += beside
        if beside and cue.meaning != "oxygen":
            beside[-1].detail = cue.meaning
    return [state for state in states if state.reason is None]


def _state_of_flow(flow: Observation, saturations: list[Observation]) -> Observation:
    _share_time(flow, saturations)
    is_air = flow.value == (21 if flow.kind == "fio2" else 0)
    state = Observation(start=flow.start, end=flow.end, kind="oxygen", value="air" if is_air else "oxygen")
    state.time, state.is_past = flow.time, flow.is_past
    # "On 2 to 3 litres" gives no flow, and is oxygen all the same.
    state.reason = None if flow.reason == "not measured" and flow.value_max else flow.reason
    return state


def _share_time(state: Observation, saturations: list[Observation]) -> None:
    """The oxygen said with a saturation is as old as that saturation."""
    for saturation in saturations:
        if 0 <= state.start - saturation.end <= _JUST_AFTER_CHARACTERS:
            saturation.time = saturation.time or state.time
            saturation.is_past |= state.is_past and saturation.time == state.time
            state.time, state.is_past = saturation.time, saturation.is_past
            if saturation.reason in ("history", "other person"):
                state.reason = state.reason or saturation.reason


def _is_air(passage: Passage, cue: Cue) -> bool:
    if passage.says(cue.first, "ra"):
        # Also rheumatoid arthritis.
        return passage.says(cue.first - 1, "on") or passage.over("quantity", cue.first - 1) is not None
    return not passage.is_negated(cue.first) and not passage.says(cue.stop, "mattress bed entry")


def _is_given(passage: Passage, cue: Cue) -> bool:
    lead = passage.skip(cue.first - 1, "a the some supplemental humidified her his", -1)
    is_on = passage.says(lead, "on via with requiring needing receiving through using")
    is_only_at_times = any(passage.cues(group, cue.stop, cue.stop + 2) for group in ("frequency", "prn"))
    return is_on and not is_only_at_times and not passage.is_negated(cue.first)


def _consciousness(passage: Passage) -> list[Observation]:
    states: list[Observation] = []
    for cue in passage.cues("consciousness"):
        if (
            passage.is_negated(cue.first)
            or passage.leading("history", cue.first, 3)
            or _is_usual_confusion(passage, cue)
        ):
            continue
        state = _state(passage, cue, "consciousness", cue.meaning)
        if _was_on_arrival(passage, cue):
            state.reason = state.reason or "history"
        elif cue.meaning == "new confusion" and state.reason == "history":
            state.reason = None  # "More confused than usual"
        if cue.meaning == "confused":
            state.flag("unclear", "It was not said whether this confusion is new. It is scored as new.")
        is_outranked = (
            states and _outranks(states[-1], state) and not passage.correction(cue.first - 3, cue.first)
        )
        if not is_outranked and state.reason != "not measured":
            states.append(state)
    return states


def _is_usual_confusion(passage: Passage, cue: Cue) -> bool:
    first, stop = passage.sentence(cue.first)
    nearby = max(first, cue.first - _REACH), min(stop, cue.stop + _REACH + 2)
    return cue.meaning == "confused" and bool(passage.cues("usual_confusion", *nearby))


def _was_on_arrival(passage: Passage, cue: Cue) -> bool:
    lead = passage.clause(cue.first)[0], cue.first
    on_arrival = passage.says_within(*lead, "found came admitted presented")
    return on_arrival and not passage.says_within(*lead, "now is 's remains still")


def _outranks(before: Observation, state: Observation) -> bool:
    is_one_breath = state.start - before.end <= _SAME_BREATH_CHARACTERS and before.time == state.time
    is_vaguer = (state.value == "drowsy" and before.value != "alert") or (
        before.value,
        state.value,
    ) in _OUTRANKS
    return is_one_breath and is_vaguer and before.reason is None


def _circumstances(passage: Passage) -> Iterator[Circumstance]:
    for group in ("spo2_scale", "pregnancy", "child"):
        for cue in passage.cues(group):
            if (
                passage.aside(cue.first)
                or passage.is_negated(cue.first)
                or passage.before("history", cue.first)
            ):
                continue
            start, end = passage.offsets(cue.first, cue.stop)
            if group != "spo2_scale":
                yield Circumstance(start=start, end=end, kind="child" if group == "child" else "pregnant")
            elif scale := _spo2_scale(passage, cue):
                yield Circumstance(
                    start=start, end=end, kind="spo2 scale 2" if scale == 2 else "spo2 scale 1"
                )


def _spo2_scale(passage: Passage, cue: Cue) -> int | None:
    """ "Scale 2" counts only as a statement, and not as a part of "sliding scale 2 units"."""
    number = passage.tokens[cue.stop - 1].number
    lead = max(passage.clause(cue.first)[0], cue.first - _REACH), cue.first
    is_something_else = (
        passage.says(cue.first - 1, "sliding pain coma bristol stool sedation")
        or passage.says(cue.stop, "units unit out / to")
        or passage.says_within(*lead, "should may might consider review")
        or any(passage.cues(group, *lead) for group in ("condition", "doubt"))
    )
    return int(number.value) if number and number.value in (1, 2) and not is_something_else else None
