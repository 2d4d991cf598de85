"""Words as the recogniser hears them, and the stretch of audio that it is asked about."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from bedside.audio.activity import Speech
from bedside.speech.vocabulary import Tokens


@dataclass(frozen=True, slots=True)
class Heard:
    text: str  # with its punctuation, and the space before it
    tokens: Tokens
    start: float  # seconds from the start of the recording
    end: float
    confidence: float

    @property
    def key(self) -> str:
        """The word without its case and punctuation."""
        return "".join(filter(str.isalnum, self.text.lower()))


def join(words: Iterable[Heard]) -> str:
    return "".join(word.text for word in words).strip()


def tokens_of(words: Iterable[Heard]) -> Tokens:
    return tuple(token for word in words for token in word.tokens)


class Ending(Enum):
    """How a window ends."""

    OPEN = auto()  # in mid-speech
    BREATH = auto()  # at a gap that may be no more than a breath
    OVERDUE = auto()  # in mid-speech, and some of it has waited long enough
    PAUSED = auto()  # at a pause, which the sentence may outlast
    CLOSED = auto()  # at a long pause, a flush or the stop

    @property
    def is_early(self) -> bool:
        """An early pass is short and optional, and settles only words that are beyond doubt."""
        return self in (Ending.OPEN, Ending.BREATH)

    @property
    def is_in_speech(self) -> bool:
        return self in (Ending.OPEN, Ending.OVERDUE)


@dataclass(frozen=True, slots=True)
class Window:
    """Audio to decode. It starts with `known` words, so a cut there can harm nothing new."""

    start: float
    end: float
    ending: Ending
    earlier: tuple[Heard, ...]  # said before the window
    known: tuple[Heard, ...]
    speech: tuple[Speech, ...]  # after the known words
    guess: tuple[Heard, ...]  # what may follow the known words
    held: tuple[Heard, ...] = ()  # sure words of the last pass, which had to wait
    at_limit: bool = False  # no later window could hold more of this speech
