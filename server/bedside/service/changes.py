"""A nurse's changes to a segment's text, with its edits and checks moved to match."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from bedside.errors import BedsideError
from bedside.transcript import Check, Edit, Segment

_Item = TypeVar("_Item")


def item(items: Sequence[_Item], place: int, what: str) -> _Item:
    if not 0 <= place < len(items):
        raise BedsideError(f"This segment has no {what} {place}.")
    return items[place]


def undo(segment: Segment, edit_place: int) -> Segment:
    """Puts back what was heard."""
    edit = item(segment.edits, edit_place, "edit")
    edits = [*segment.edits[:edit_place], *_moved(segment.edits[edit_place + 1 :], edit.written, edit.heard)]
    return _rewritten(segment, edit.start, edit.end, edit.heard, edits)


def confirm(segment: Segment, check_place: int) -> Segment:
    check = item(segment.checks, check_place, "check")
    return replace(segment, checks=tuple(other for other in segment.checks if other is not check))


def choose(segment: Segment, check_place: int, choice_place: int) -> Segment:
    """Writes one of a check's choices, as an edit that can itself be undone."""
    check = item(segment.checks, check_place, "check")
    choice = item(check.choices, choice_place, "choice")
    before = [edit for edit in segment.edits if edit.end <= check.start]
    after = [edit for edit in segment.edits[len(before) :] if edit.start >= check.end]
    # Edits that the choice writes over become part of it.
    covered = segment.edits[len(before) : len(segment.edits) - len(after)]
    start = min([check.start, *(edit.start for edit in covered)])
    end = max([check.end, *(edit.end for edit in covered)])
    heard_start = start + _length_lost(before)
    heard = segment.raw[heard_start : end + _length_lost([*before, *covered])]
    written = segment.text[start : check.start] + choice + segment.text[check.end : end]
    chosen = (
        [Edit(start, start + len(written), heard, written, heard_start, "chosen")] if written != heard else []
    )
    edits = [*before, *chosen, *_moved(after, segment.text[start:end], written)]
    return _rewritten(confirm(segment, check_place), check.start, check.end, choice, edits)


def _length_lost(edits: Sequence[Edit]) -> int:
    return sum(len(edit.heard) - len(edit.written) for edit in edits)


def _moved(edits: Sequence[Edit], old: str, new: str) -> list[Edit]:
    shift = len(new) - len(old)
    return [replace(edit, start=edit.start + shift, end=edit.end + shift) for edit in edits]


def _rewritten(segment: Segment, start: int, end: int, words: str, edits: Sequence[Edit]) -> Segment:
    shift = len(words) - (end - start)

    def follow(check: Check) -> Check:
        if check.end <= start:
            return check
        if check.start >= end:
            return replace(check, start=check.start + shift, end=check.end + shift)
        # The doubt stays until it is confirmed, but its choices fit only the very words that they replace.
        choices = check.choices if (check.start, check.end) == (start, end) else ()
        return replace(check, start=min(check.start, start), end=max(check.end, end) + shift, choices=choices)

    text = segment.text[:start] + words + segment.text[end:]
    return replace(segment, text=text, edits=tuple(edits), checks=tuple(map(follow, segment.checks)))
