"""Shares out the words around several drugs, so that each detail goes to its own drug."""

from dataclasses import dataclass, field

from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage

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
_LONGEST_TRAIL = 45
_LONGEST_PURPOSE = 3
_MOST_SENTENCES = 3


@dataclass(slots=True)
class Region:
    """A drug's name, the tokens before it that are about it, and those after."""

    name: Cue
    lead: range
    trail: list[int] = field(default_factory=list)
    # Tokens after the talk has moved on, where only "so I held it" or a correction can still refer back.
    later: list[int] = field(default_factory=list)


def strangers(passage: Passage, first: int, stop: int) -> list[int]:
    """The tokens of a stretch that have no place among a medicine's details."""
    return passage.strangers(first, stop, (*DETAILS, *FILLERS))


def is_other_topic(passage: Passage, index: int) -> bool:
    is_detail = passage.is_any(("route", "frequency", "verb", "infusion"), index)
    return passage.is_any(_OTHER_TOPICS, index) and not is_detail


def fill_trail(passage: Passage, region: Region, stop: int) -> None:
    """Gives a region the tokens after its name, up to the next drug's words at `stop`."""
    has_moved_on = False
    unknown_words_allowed = 0
    for index in range(region.name.stop, min(stop, region.name.stop + _LONGEST_TRAIL)):
        if passage.sentences_between(region.name.first, index) > _MOST_SENTENCES:
            return
        if passage.starts_clause(index) or passage.over("joiner", index):
            unknown_words_allowed = 0
        if passage.pause(index) in (".", "?") and not _carries_on(passage, index):
            has_moved_on = True
        is_topic = is_other_topic(passage, index)
        if is_topic or strangers(passage, index, index + 1):
            # "For hip pain" does not change the subject, but "pain is 3" does.
            unknown_words_allowed -= 1
            has_moved_on |= unknown_words_allowed < 0 or (is_topic and _has_value(passage, index))
        elif passage.over("purpose", index):
            unknown_words_allowed = _LONGEST_PURPOSE
        elif index <= region.name.stop + 1 and passage.says(index, "was is been"):
            unknown_words_allowed = 1
        (region.later if has_moved_on else region.trail).append(index)


def _carries_on(passage: Passage, index: int) -> bool:
    """Whether a new sentence goes on with the same medicine."""
    if passage.is_any(("correction", "route", "frequency", "prn", "quantity", "question"), index):
        return True
    if passage.pause(index) == "?" and not passage.aside(index - 1) and passage.over("drug", index - 1):
        return True
    stop = passage.clause(index)[1]
    if passage.is_any(("verb", "clock", "before_clock", "negation"), index) and not strangers(
        passage, index, stop
    ):
        return True
    begins_plainly = passage.says(
        index, "it that this which last next dose i we she he her his the but and so"
    )
    return begins_plainly and passage.says_within(index, stop, "it dose one that next last")


def _has_value(passage: Passage, index: int) -> bool:
    ahead = index + 1 + passage.says(index + 1, "is was of")
    return any(amount.meaning in ("", "%", "mmHg") for amount in passage.amounts(ahead, ahead + 1))
