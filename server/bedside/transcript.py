"""What was heard and what was written. Offsets count code points, and `end` is exclusive."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Word:
    """One recognised word, with its punctuation. It stands at `offset` in its segment's `raw`."""

    text: str
    offset: int
    start: float  # seconds from the start of the recording
    end: float
    confidence: float  # 0 to 1


@dataclass(frozen=True, slots=True)
class Edit:
    """A change to the recogniser's text: `written` stands at start:end of the corrected text."""

    start: int
    end: int
    heard: str
    written: str
    heard_start: int  # where `heard` stands in the raw text
    kind: str


@dataclass(frozen=True, slots=True)
class Check:
    """A stretch of the corrected text that a nurse should look at, and why."""

    start: int
    end: int
    kind: str
    message: str
    choices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Segment:
    """A settled stretch of a handover. Segments joined by a space give the whole text."""

    index: int
    start: float  # seconds from the start of the recording
    end: float
    raw: str
    text: str
    words: tuple[Word, ...] = ()
    edits: tuple[Edit, ...] = ()
    checks: tuple[Check, ...] = ()
    revision: int = 0
