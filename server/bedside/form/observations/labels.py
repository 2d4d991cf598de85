"""Rules for a number whose sign is named beside it."""

from bedside.form.observations.fit import STATED_SCORES, Fit
from bedside.form.observations.readings import OXYGEN, Reading, SoFar
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity

_MOST_STRANGERS = 3
# "On" leads to the name of a scale: "15 on the GCS".
_SCALES = ("gcs", "pain", *STATED_SCORES)
_HALVES = ("systolic_bp", "diastolic_bp")


def named_before(so_far: SoFar, quantity: Quantity, *, even_if_impossible: bool = False) -> Reading | None:
    """As in "her pulse was 88"."""
    passage = so_far.passage
    for label in _in_turn(passage, so_far.open_labels("sign", quantity), quantity):
        fit = so_far.fitter.fit(label.meaning, quantity)
        if fit is None or not (fit.is_possible or even_if_impossible) or _is_closed(so_far, label, quantity):
            continue
        is_a_pressure = fit.is_telling and fit.unit == "mmHg"
        if passage.cues("other_measure", label.stop, quantity.first) and not is_a_pressure:
            continue
        if reading := _across_the_gap(so_far, label, quantity, fit):
            return reading
    return None


def impossible(so_far: SoFar, quantity: Quantity) -> Reading | None:
    """A number that no other rule wants, and that its sign cannot have."""
    return named_before(so_far, quantity, even_if_impossible=True)


def _in_turn(passage: Passage, labels: list[Cue], quantity: Quantity) -> list[Cue]:
    """In "pulse and resps are 90 and 20", the first number is the first sign's."""
    is_pair = (
        len(labels) > 1 and passage.says(labels[1].stop, "and") and labels[0].first - labels[1].stop <= 2
    )
    if is_pair and passage.says(quantity.stop, "and") and passage.says(quantity.stop + 1, "#"):
        return [labels[1], labels[0], *labels[2:]]
    return labels


def _across_the_gap(so_far: SoFar, label: Cue, quantity: Quantity, fit: Fit) -> Reading | None:
    """The more unknown words there are between a name and a number, the more the number has to tell."""
    passage = so_far.passage
    strangers = so_far.strangers(label.stop, quantity.first)
    sentences = passage.sentences_between(label.first, quantity.first)
    reading = Reading(label.meaning, quantity, fit, label.first, label)
    if sentences > 1:
        return None
    if not strangers:
        reading.is_unclear = so_far.counts_something(quantity)
        return None if _is_a_circumstance(passage, quantity) else reading
    if fit.is_telling and not passage.says(quantity.stop, "of"):
        return reading
    # In "BP stable, ferritin was 200" the number has a subject of its own.
    has_own_subject = strangers[-1] == quantity.first - 1 or any(
        passage.says(index - 1, "her his") or passage.says(index + 1, "is was of") for index in strangers
    )
    is_one_phrase = not sentences and not passage.pauses_between(label.first, strangers[-1])
    reading.is_unclear = True
    is_likely = fit.is_usual and is_one_phrase and len(strangers) <= _MOST_STRANGERS and not has_own_subject
    return reading if is_likely else None


def _is_closed(so_far: SoFar, label: Cue, quantity: Quantity) -> bool:
    """A sign stops waiting for its value once another sign has been given one."""
    if (
        label.meaning == "pain"
        and quantity.under is None
        and _is_only_a_symptom(so_far.passage, label, quantity)
    ):
        return True
    last = next((reading for reading in reversed(so_far.readings) if reading.kind not in OXYGEN), None)
    is_paired = so_far.passage.says(quantity.first - 1, "and")
    return last is not None and last.quantity.first > label.first and not is_paired


def _is_only_a_symptom(passage: Passage, label: Cue, quantity: Quantity) -> bool:
    """Pain is often named with no score, so a bare number after it has to stand alone."""
    is_denied = passage.leading("negation", label.first, 3) is not None
    if label.stop < quantity.first and (is_denied or passage.says(label.first - 1, "for")):
        return True
    has_a_noun = not passage.pause(quantity.stop) and passage.word(quantity.stop) not in passage.known_words
    return has_a_noun and (is_denied or passage.pauses_between(label.first, quantity.first))


def _is_a_circumstance(passage: Passage, quantity: Quantity) -> bool:
    """As in "pain in 2 places"."""
    return quantity.is_plain and passage.says(quantity.first - 1, "in for with after since")


def named_after(so_far: SoFar, quantity: Quantity) -> Reading | None:
    """As in "90 systolic" and "7 out of 10 chest pain"."""
    passage = so_far.passage
    is_on = passage.says(quantity.stop, "on") or (
        passage.says(quantity.stop, "for") and passage.says(quantity.first - 1, "a an")
    )
    reach = 4 if quantity.under == 10 else 3 if is_on else 1
    for label in passage.cues("sign", quantity.stop, quantity.stop + reach):
        fit = so_far.fitter.fit(label.meaning, quantity)
        has_own_value = passage.says(label.stop, "# is was of") and not passage.pause(label.stop)
        if (
            not fit
            or not fit.is_usual
            or has_own_value
            or passage.pauses_between(quantity.stop - 1, label.first)
        ):
            continue
        if label.meaning in (_SCALES if is_on else _HALVES) or (fit.is_telling and not is_on):
            return Reading(label.meaning, quantity, fit, quantity.first, label)
    return None


def hinted(so_far: SoFar, quantity: Quantity) -> Reading | None:
    """As in "tachy at 120". These words have other senses, so the number must be a likely one, and near."""
    passage = so_far.passage
    for label in so_far.open_labels("hint", quantity)[:2]:
        fit = so_far.fitter.fit(label.meaning, quantity)
        if not fit or not fit.is_usual or _is_closed(so_far, label, quantity):
            continue
        is_near = label.stop == quantity.first or not passage.sentences_between(label.first, quantity.first)
        is_parted = (
            so_far.strangers(label.stop, quantity.first)
            or passage.cues("other_measure", label.stop, quantity.first)
            or _is_a_circumstance(passage, quantity)
        )
        if is_near and not is_parted and _is_meant_as_a_sign(passage, label, quantity, fit):
            return Reading(label.meaning, quantity, fit, label.first, label)
    return None


def _is_meant_as_a_sign(passage: Passage, label: Cue, quantity: Quantity, fit: Fit) -> bool:
    if passage.says(label.first, "p r t pr sat sets") and label.stop == label.first + 1:
        return label.stop == quantity.first and not passage.pause(quantity.first)
    if passage.says(label.first, "rate"):
        return passage.leading("hint", label.first, 5) is not None
    return fit.is_telling or not passage.says(label.first, "pressure")
