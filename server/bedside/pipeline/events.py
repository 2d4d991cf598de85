"""What a stream tells its listener."""

from dataclasses import dataclass

from bedside.transcript import Segment


@dataclass(frozen=True, slots=True)
class Draft:
    """The whole draft after the last settled segment. It replaces the previous draft."""

    text: str


@dataclass(frozen=True, slots=True)
class Final:
    """A settled segment, and the draft that remains after it."""

    segment: Segment
    draft: str


@dataclass(frozen=True, slots=True)
class Finished:
    """The stream was stopped, and every word has been given as `Final`. Nothing follows."""


@dataclass(frozen=True, slots=True)
class Failed:
    """Decoding or the listener failed. Nothing follows; open a new stream to try again."""

    error: Exception


Event = Draft | Final | Finished | Failed
