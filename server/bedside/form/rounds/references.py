"""Flags what is said of an earlier patient by name, in the middle of a later one's handover."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from bedside.form.patient import Said
from bedside.form.rounds import wording

_REACH_CHARACTERS = 200


def flag_references(said: Said, start: int, end: int, earlier_names: Iterable[str | None]) -> None:
    """As in "I forgot, Tom's sugar was 3.1". Two patients can share a name, so the nurse has to settle it."""
    others = {part: name for name in earlier_names if name for part in name.lower().split()}
    if not others:
        return
    for own in (said.name or "").lower().split():
        others.pop(own, None)
    for match in wording.SPOKEN_OF.finditer(said.text, start, end):
        if name := others.get(match[str(match.lastgroup)].lower()):
            first, stop = (
                bisect_left(said.facts, at, key=lambda fact: fact.start)
                for at in (match.start(), _reference_end(said.text, match, end))
            )
            for fact in said.facts[first:stop]:
                fact.flag("unclear", f"This may have been said of {name}.")


def _reference_end(text: str, match: re.Match[str], end: int) -> int:
    """A name holds for its sentence, and "back to Tom" for the sentences after it too."""
    limit = min(end, match.end() + _REACH_CHARACTERS)
    stop = wording.FULL_STOP.search(text, match.end(), limit)
    return stop.start() if stop and match.lastgroup != "resumed" else limit
