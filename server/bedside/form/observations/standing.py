"""Whether a reading is a measurement of this patient now, or a target, a bound, history or a denial."""

from dataclasses import dataclass

from bedside.form.facts import Reason
from bedside.form.observations.readings import BETWEEN, OXYGEN, Reading
from bedside.form.words.asides import is_long_ago, may_be_anothers
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage

LEAD_WORDS = 7
_TARGET_NOUNS = (
    "target",
    "goal",
    "aim",
    "parameter",
    "criteria",
    "trigger",
    "threshold",
    "limit",
    "dry",
    "ideal",
)
_STATES_A_VALUE = "is was are were 's 're been currently now weighed weighs"


@dataclass(frozen=True, slots=True)
class Setting:
    """A reading among its neighbours. The words from `first` up to `stop` can qualify it and no other."""

    passage: Passage
    reading: Reading
    before: Reading | None
    first: int
    stop: int


def in_setting(passage: Passage, reading: Reading, before: Reading | None, after: Reading | None) -> Setting:
    first = max(
        before.quantity.stop if before else 0,
        min(reading.first, reading.quantity.first) - LEAD_WORDS,
        passage.clause(reading.first if reading.label else reading.quantity.first)[0],
    )
    return Setting(passage, reading, before, first, after.own_first if after else len(passage))


def bound(setting: Setting) -> str | None:
    """ "above" or "below", if the number is said as a bound."""
    passage, quantity = setting.passage, setting.reading.quantity
    lead = quantity.first - passage.says(quantity.first - 1, "a about = of")
    cue = passage.over("comparison", lead - 1) or passage.after("after_comparison", quantity.stop)
    # In "130 over 80, sorry, over 90" it is the rest of a pressure.
    if cue is None or (passage.says(cue.first, "over") and passage.over("correction", cue.first - 1)):
        return None
    return cue.meaning


def is_target(setting: Setting, *, follows_a_target: bool) -> bool:
    passage, quantity = setting.passage, setting.reading.quantity
    leads = [
        cue for group in ("target", "condition") for cue in passage.cues(group, setting.first, quantity.first)
    ]
    is_called_one = passage.says(quantity.stop, "target goal") and not passage.pause(quantity.stop)
    return bool(
        any(_sets_a_target(setting, cue) for cue in leads)
        or passage.after("after_target", quantity.stop)
        or (is_called_one and not passage.cues("quantity", quantity.stop, quantity.stop + 5))
        or _is_awaited(setting)
        or _is_only_on_offer(setting)
        or _triggers_an_order(setting)
        or (follows_a_target and _carries_on(setting))
    )


def _sets_a_target(setting: Setting, cue: Cue) -> bool:
    passage, reading = setting.passage, setting.reading
    # In "goal MAP 65 BP 102/60" the goal has had its number.
    is_spent = passage.amounts(cue.stop, reading.own_first) and not passage.says(reading.own_first - 1, "or")
    is_a_noun = passage.word(cue.first).startswith(_TARGET_NOUNS) or passage.over("condition", cue.first)
    is_reported = passage.says(reading.quantity.first - 1, "was were") and not is_a_noun
    # In "on hold for surgery pulse 80" the talk has turned to something else.
    has_turned = len(passage.strangers(cue.stop, reading.own_first, BETWEEN)) > (
        2 if is_a_noun and not passage.says(cue.stop, "for to") else 0
    )
    has_turned |= any(
        passage.says(index, "he she") and passage.after("clause", index)
        for index in range(cue.stop, reading.quantity.first)
    )
    return not (is_spent or is_reported or has_turned or passage.over("correction", cue.first))


def _is_awaited(setting: Setting) -> bool:
    passage, number = setting.passage, setting.reading.quantity.first
    cues = passage.cues("awaited", setting.first, number)
    if not cues or passage.pauses_between(cues[-1].first, number):
        return False
    has_happened = any(
        passage.over("past_verb", index)
        or passage.word(index).endswith("ed")
        or passage.says(index, "fell came")
        for index in range(cues[-1].stop, number)
    )
    return not has_happened and not passage.strangers(cues[-1].stop, setting.reading.own_first, BETWEEN)


def _is_only_on_offer(setting: Setting) -> bool:
    """Oxygen that is yet to be given: "if she drops, put her on 2 litres"."""
    passage, quantity = setting.passage, setting.reading.quantity
    if setting.reading.kind not in OXYGEN:
        return False
    first = max(passage.sentence(quantity.first)[0], quantity.first - 2 * LEAD_WORDS)
    is_ordered = passage.says_within(first, quantity.first, "put give start apply increase go pop turn")
    stop = min(passage.clause(quantity.first)[1], quantity.first + LEAD_WORDS)
    return bool(
        passage.cues("prn", quantity.stop, stop)
        or (is_ordered and passage.cues("condition", first, quantity.first))
    )


def _triggers_an_order(setting: Setting) -> bool:
    """As in "give the hydralazine for a systolic of 180"."""
    passage, first = setting.passage, setting.reading.own_first
    is_a_reason = passage.says(first - 2, "for") and passage.says(first - 1, "a an any")
    return is_a_reason and passage.says(
        passage.skip(passage.clause(first)[0], "please so"), "give hold withhold"
    )


def _carries_on(setting: Setting) -> bool:
    """As in "call for a pulse of 130 or a temp of 38.5", but not "keep sats above 92 and her pulse is 80"."""
    passage, reading, before = setting.passage, setting.reading, setting.before
    assert before is not None
    first, stop = before.quantity.stop, reading.quantity.first
    is_its_oxygen = reading.kind in OXYGEN and stop - first == 1 and passage.says(first, "on with")
    if reading.corrects or (is_its_oxygen and not passage.pause(first)):
        return True
    if stop - first > LEAD_WORDS or passage.sentences_between(before.quantity.first, stop):
        return False
    is_listed = (passage.says(first, "and") and reading.label) or bound(setting) or reading.quantity.up_to
    is_statement = passage.says_within(first, stop, _STATES_A_VALUE) or passage.cues("time", first, stop)
    return passage.says(first, "or") or bool(is_listed and not is_statement)


def why_not_charted(setting: Setting) -> Reason | None:
    passage, reading, quantity = setting.passage, setting.reading, setting.reading.quantity
    if aside := passage.aside(quantity.first):
        return aside
    if passage.before("instead", quantity.first - passage.says(quantity.first - 1, "a on at")):
        return "corrected"
    if not reading.fit.is_possible:
        return "impossible"
    if bound(setting) or quantity.up_to is not None:
        return "not measured"
    if _is_denied(setting):
        return "denied"
    if _is_usual(setting) or is_long_ago(passage, reading.own_first, quantity.stop):
        return "history"
    is_taken_off = reading.kind in OXYGEN and passage.says(passage.with_article(quantity.first) - 1, "off")
    return "earlier" if is_taken_off else None


def _is_denied(setting: Setting) -> bool:
    """As in "she doesn't have a temp of 38"."""
    passage, label = setting.passage, setting.reading.label
    if label is None or not passage.says(label.stop, "of") or not passage.says(label.first - 1, "a"):
        return False
    negation = passage.leading("negation", label.first, 3)
    return negation is not None and passage.says(negation.first, "not never")


def _is_usual(setting: Setting) -> bool:
    passage, quantity = setting.passage, setting.reading.quantity
    before = passage.cues("usual", setting.first, quantity.first)
    if before and not passage.cues("time", before[-1].stop, quantity.first):
        return True
    stop = min(setting.stop, passage.clause(quantity.stop - 1)[1], quantity.stop + 4)
    return any(
        cue.stop >= stop or passage.pause(cue.stop) for cue in passage.cues("usual", quantity.stop, stop)
    )


def is_in_doubt(setting: Setting) -> bool:
    passage, quantity = setting.passage, setting.reading.quantity
    after = passage.over("doubt", quantity.stop)
    is_afterthought = after and passage.says(quantity.stop, "i or") and passage.pause(after.stop)
    return bool(passage.cues("doubt", setting.first, quantity.first) or is_afterthought)


def may_be_no_measurement(setting: Setting) -> bool:
    """Whether its sentence leaves room for it to be someone else's, from long ago, or only supposed."""
    passage, number = setting.passage, setting.reading.quantity.first
    first = max(passage.sentence(number)[0], number - 2 * LEAD_WORDS)
    supposed = [cue for group in ("long_ago", "condition") for cue in passage.cues(group, first, number)]
    is_open = any(
        not passage.pauses_between(cue.first, number) and not passage.amounts(cue.stop, number)
        for cue in supposed
    )
    return is_open or _is_only_an_instance(setting) or may_be_anothers(passage, first, number)


def _is_only_an_instance(setting: Setting) -> bool:
    """As in "a temp of 38 needs cultures" and "her sugar will be 20 by then"."""
    passage, label, quantity = setting.passage, setting.reading.label, setting.reading.quantity
    if label is None:
        return False
    is_a_subject = passage.says(quantity.stop, "is needs means") and not passage.pause(quantity.stop)
    is_general = is_a_subject and passage.says(label.first - 1, "a an any")
    return is_general or passage.says_within(label.stop, quantity.first, "will 'll would")
