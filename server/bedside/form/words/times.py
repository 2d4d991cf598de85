"""Times of day, and words such as "overnight"."""

from dataclasses import dataclass
from typing import cast

from bedside.form.facts import Tense, When
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity

_FIXED = {"midnight": "00:00", "noon": "12:00"}


@dataclass(frozen=True, slots=True)
class Moment:
    first: int
    stop: int
    when: When


def mark_clock_times(passage: Passage, quantities: list[Quantity]) -> None:
    """Adds to the group `clock` the bare numbers that stand for a time, and takes them."""
    for quantity in quantities:
        if _clock_face(quantity) and not quantity.taken and _is_time(passage, quantity):
            quantity.taken = True
            passage.mark("clock", Cue(quantity.first, quantity.stop, "bare"))


def moments(passage: Passage, first: int, stop: int) -> list[Moment]:
    """The times said in a stretch. "At 10 last night" is one."""
    clocks = [_clock_moment(passage, cue) for cue in passage.cues("clock", first, stop)]
    found = [moment for moment in clocks if moment]
    for cue in passage.cues("time", first, stop):
        words, tense = passage.said(cue.first, cue.stop).lower(), cast(Tense, cue.meaning)
        beside = [moment for moment in found if moment.when.clock and _touch(moment, cue)]
        if not beside:
            found.append(Moment(cue.first, cue.stop, When(words, tense)))
        elif not passage.over("clock", cue.first):
            clock = beside[0]
            when = When(f"{clock.when.text} {words}", tense, clock.when.clock)
            if tense != "now":
                found[found.index(clock)] = Moment(
                    min(clock.first, cue.first), max(clock.stop, cue.stop), when
                )
    return sorted(found, key=lambda moment: moment.first)


def _touch(moment: Moment, cue: Cue) -> bool:
    return cue.first <= moment.stop and moment.first - 1 <= cue.stop


def _clock_face(quantity: Quantity) -> tuple[int, int] | None:
    figures = quantity.figures
    if not quantity.is_plain:
        return None
    if "." in figures:
        hour, _, minute = figures.partition(".")
    else:
        hour, minute = (figures, "00") if len(figures) <= 2 else (figures[:-2], figures[-2:])
    valid = len(minute) == 2 and int(minute) < 60 and int(hour) <= 24
    return (int(hour), int(minute)) if valid else None


def _is_time(passage: Passage, quantity: Quantity) -> bool:
    first, figures = quantity.first, quantity.figures
    if len(figures) == 4 and figures[0] == "0" and "." not in figures:
        return True
    if _corrects_a_time(passage, first) or _is_in_a_list_of_times(passage, quantity):
        return True
    lead = first - 1 - (passage.says(first - 1, "about around") and passage.says(first - 2, "at"))
    is_long = len(figures) == 4 and "." not in figures
    if not passage.over("before_clock", lead):
        if (
            is_long
            and passage.is_any(("drug", "sign", "observations"), first + 1)
            and not passage.over("drug", lead)
        ):
            return True
        # "Her 1400 dose", and "the 6 obs".
        return passage.says(lead, "the her his") and (is_long or bool(passage.over("sign", first + 1)))
    if passage.says(lead - 1, "'s is are 're") and passage.says(lead - 2, "he she they"):
        return is_long
    if is_long:
        return not passage.leading("infusion", first, 3)
    if passage.says(lead, "from for") or passage.says(quantity.stop, "of"):
        return False
    if passage.says(lead, "about around"):
        return not _awaits_value(passage, lead) and not passage.says(lead - 1, "to is was of")
    # "BGL at 6 was 7.2" gives a time, and "resps at 18" a value.
    return not _awaits_value(passage, lead) or _value_follows(passage, quantity.stop)


def _is_in_a_list_of_times(passage: Passage, quantity: Quantity) -> bool:
    """ "At 6, 12 and 18"."""
    if passage.says(quantity.first - 1, "and"):
        return passage.over("clock", quantity.first - 2) is not None and passage.pause(quantity.stop) != ""
    is_followed = passage.says(quantity.stop, "and") and passage.says(quantity.stop + 1, "#")
    return (
        is_followed and passage.over("clock", quantity.first - 1) is not None and "." not in quantity.figures
    )


def _corrects_a_time(passage: Passage, first: int) -> bool:
    """ "At 950, sorry, 1030"."""
    index = first - 1
    while passage.is_any(("correction", "before_clock"), index):
        index -= 1
    if index == first - 1 or not passage.over("clock", index) or not passage.correction(index, first):
        return False
    # In "BGL 12 at 6, sorry, 14" it may as well be the value, which matters more.
    clock = passage.over("clock", index)
    assert clock is not None
    value = passage.over("quantity", clock.first - 2)
    return value is None or value.meaning not in ("", "%") or len(passage.said(first, first + 1)) > 3


def _awaits_value(passage: Passage, lead: int) -> bool:
    """Whether a sign or an infusion has been named in this sentence, and given no number since."""
    for index in range(
        lead - (passage.over("hint", lead) is None), max(passage.sentence(lead)[0], lead - 7) - 1, -1
    ):
        if passage.is_any(("quantity", "drug"), index) and not passage.over("sign", index):
            return False
        if passage.is_any(("sign", "hint", "oxygen", "infusion"), index):
            return True
        if passage.says(index, "due recheck repeat again given checked done taken started began"):
            return False
    return False


def _value_follows(passage: Passage, index: int) -> bool:
    while passage.over("time", index):
        index += 1
    return passage.says(index, "was is were of showed read it # please")


def _clock_moment(passage: Passage, cue: Cue) -> Moment | None:
    numbers = [token.number for token in passage.tokens[cue.first : cue.stop] if token.number]
    if cue.meaning in _FIXED:
        return Moment(cue.first, cue.stop, When(_FIXED[cue.meaning], "clock", _FIXED[cue.meaning]))
    figures = "".join(number.figures for number in numbers)
    face = _clock_face(Quantity(cue.first, cue.stop, 0, figures))
    if face is None:
        return None
    hour, minute = face
    minute = {"half": 30, "quarter": 15}.get(cue.meaning, minute)
    if cue.meaning in ("am", "pm") and hour <= 12:
        hour = hour % 12 + (12 if cue.meaning == "pm" else 0)
    # "At 6" may be morning or evening, so it is not made to look like the 24-hour clock.
    is_certain = cue.meaning in ("am", "pm") or hour > 12 or len(figures) == 4
    text = f"{hour:02}:{minute:02}" if is_certain else f"{hour}:{minute:02}"
    return Moment(cue.first, cue.stop, When(text, "clock", text))
