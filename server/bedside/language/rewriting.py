"""Text under correction. However many rules touch it, each change leads back to what was heard."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from bedside.language.proposals import Proposal
from bedside.transcript import Check, Edit


@dataclass(frozen=True, slots=True)
class Replacement:
    start: int
    end: int
    written: str
    kind: str


_Stretch = TypeVar("_Stretch", Replacement, Proposal, Check)


def _replaced(text: str, replacements: Iterable[Replacement]) -> str:
    """The text with replacements that are in order and do not overlap."""
    pieces, position = [], 0
    for replacement in replacements:
        pieces += [text[position : replacement.start], replacement.written]
        position = replacement.end
    return "".join([*pieces, text[position:]])


def without_overlaps(stretches: Iterable[_Stretch]) -> list[_Stretch]:
    """In the order of the text. Of two that overlap, the one given first is kept."""
    taken: set[int] = set()
    kept = []
    for stretch in stretches:
        if taken.isdisjoint(range(stretch.start, stretch.end)):
            taken.update(range(stretch.start, stretch.end))
            kept.append(stretch)
    return sorted(kept, key=lambda stretch: stretch.start)


class Rewriting:
    """Offsets that go in and come out are into `text`, unless a name says `raw`."""

    def __init__(self, raw: str) -> None:
        self.raw = raw
        self.text = raw
        self.edits: list[Edit] = []

    def apply(self, replacements: Iterable[Replacement]) -> None:
        """Makes the replacements. One that overlaps an earlier edit is merged with it."""
        changes = without_overlaps(
            each for each in replacements if each.written != self.text[each.start : each.end]
        )
        if not changes:
            return
        text = _replaced(self.text, changes)
        edits = []
        raw_shift = new_shift = 0
        for group in _overlapping([*self.edits, *changes]):
            start, end = group[0].start, max(item.end for item in group)
            raw_start, new_start = start + raw_shift, start + new_shift
            for item in group:
                if isinstance(item, Edit):
                    raw_shift += len(item.heard) - len(item.written)
                else:
                    new_shift += len(item.written) - (item.end - item.start)
            heard, written = self.raw[raw_start : end + raw_shift], text[new_start : end + new_shift]
            kind = next((item for item in group if isinstance(item, Edit)), group[0]).kind
            if heard != written:
                edits.append(Edit(new_start, end + new_shift, heard, written, raw_start, kind))
        self.text, self.edits = text, edits

    def from_raw(self, raw_start: int, raw_end: int) -> tuple[int, int]:
        """Where a stretch of the raw text now stands, widened to whole edits."""
        start, end = raw_start, raw_end
        if count := bisect_right(self.edits, raw_start, key=_heard_start):
            edit = self.edits[count - 1]
            beyond = raw_start - edit.heard_start - len(edit.heard)
            start = edit.start if beyond < 0 else edit.end + beyond
        if count := bisect_left(self.edits, raw_end, key=_heard_start):
            edit = self.edits[count - 1]
            end = edit.end + max(0, raw_end - edit.heard_start - len(edit.heard))
        return start, end


def _heard_start(edit: Edit) -> int:
    return edit.heard_start


def _overlapping(items: list[Edit | Replacement]) -> list[list[Edit | Replacement]]:
    groups: list[list[Edit | Replacement]] = []
    reach = -1
    for item in sorted(items, key=lambda item: (item.start, item.end)):
        if item.start >= reach:
            groups.append([])
        groups[-1].append(item)
        reach = max(reach, item.end)
    return groups
