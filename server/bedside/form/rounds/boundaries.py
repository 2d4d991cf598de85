"""Where each patient of a round begins."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from bedside.form.rounds.mentions import REACH_CHARACTERS, Mention, find_mentions
from bedside.form.rounds.wording import CONTENT

# An introduction names its bed, room, name and age within this many characters of each other.
_INTRODUCTION_CHARACTERS = 70
_PARTS_APART_CHARACTERS = 30
_SAMPLE_CHARACTERS = 400


@dataclass(frozen=True, slots=True)
class Identity:
    start: int = 0
    bed: str | None = None
    room: str | None = None
    name: str | None = None
    age: str | None = None


class Boundaries:
    """Follows a growing text. Only the mentions near a change are looked at again."""

    def __init__(self) -> None:
        self.starts = [0]
        self.mentions: list[Mention] = []
        self._current: list[Identity] = []  # who is being spoken of after each mention

    def update(self, text: str, changed_from: int) -> int:
        """Returns the offset before which every patient begins where it did."""
        first = max(0, changed_from - 2 * REACH_CHARACTERS)
        while first and text[first - 1].isalnum() and changed_from - first < 3 * REACH_CHARACTERS:
            first -= 1
        kept = bisect_left(self.mentions, first, key=lambda mention: mention.at)
        del self.mentions[kept:], self._current[kept:]
        current = self._current[-1] if self._current else Identity()
        del self.starts[bisect_left(self.starts, current.start) + 1 :]
        settled = current.start
        for mention in find_mentions(text, first):
            if _is_another(text, current, mention):
                current = self._begin(text, current, mention)
                self.starts.append(current.start)
            current = _noted(current, mention)
            self.mentions.append(mention)
            self._current.append(current)
        return settled

    def _begin(self, text: str, current: Identity, mention: Mention) -> Identity:
        """The new patient, from the start of the introduction: its "room 2" may be nothing new."""
        parts: list[Mention] = []
        start = mention.start
        for part in reversed(self.mentions):
            is_near = start - part.at <= _PARTS_APART_CHARACTERS and not CONTENT.search(text, part.at, start)
            is_repeat = part.kind != "next" and part.kind in (mention.kind, *(other.kind for other in parts))
            if not is_near or is_repeat or _ends_a_handover(part) or part.start <= current.start:
                break
            parts.insert(0, part)
            start = min(start, part.start)
        return _identity(start, parts)

    def identity(self, start: int, end: int) -> Identity:
        """Who a stretch is about, whether the nurse or the reader marked it out."""
        first, stop = (bisect_left(self.mentions, at, key=lambda mention: mention.at) for at in (start, end))
        return _identity(start, self.mentions[first:stop])


def _ends_a_handover(mention: Mention) -> bool:
    """As "that was bed 4" does."""
    return mention.kind in ("bed", "room") and mention.role != "introduces"


def _identity(start: int, mentions: Iterable[Mention]) -> Identity:
    identity = Identity(start)
    for mention in mentions:
        identity = _noted(identity, mention)
    return identity


def _noted(identity: Identity, mention: Mention) -> Identity:
    """The first bed, room, name and age said are the patient's, until one is corrected."""
    if mention.kind == "next" or (getattr(identity, mention.kind) and mention.role != "corrects"):
        return identity
    changes: dict[str, Any] = {mention.kind: mention.value}
    return replace(identity, **changes)


def _is_another(text: str, current: Identity, mention: Mention) -> bool:
    if mention.role != "introduces" or mention.start <= current.start:
        return False
    is_known = any((current.bed, current.room, current.name, current.age))
    has_content = CONTENT.search(text, current.start, min(mention.start, current.start + _SAMPLE_CHARACTERS))
    if mention.kind == "next":
        # "Bed 5, the new admission, ..." is one introduction.
        return bool(has_content or (is_known and not mention.may_be_current))
    known: str | None = getattr(current, mention.kind)
    if known is not None:
        # An age is given once, so the same one much later belongs to a new introduction.
        is_said_again = mention.kind == "age" and mention.at - current.start > _SAMPLE_CHARACTERS // 2
        return (is_said_again and mention.is_named) or set(known.split()).isdisjoint(mention.value.split())
    if mention.at - current.start <= _INTRODUCTION_CHARACTERS and is_known:
        return False
    if mention.kind == "name":
        # "Bed 4, Ann Lee ... Mrs Lee is a diabetic" is still Ann Lee.
        said = text[current.start : min(mention.start, current.start + _SAMPLE_CHARACTERS)].lower()
        return bool(has_content) and mention.is_named and mention.value.split()[-1] not in said
    # After "the new admission has a fever", a bed alone is enough to leave that nameless patient.
    is_new = mention.is_named or (current.start > 0 and not is_known)
    return bool(has_content) and is_new and mention.opens_sentence and mention.kind != "age"
