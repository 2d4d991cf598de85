"""Where live text may be settled without parting words that are only understood together."""

import string
from collections.abc import Sequence
from itertools import pairwise

from bedside.language.numbers import LABELS, is_numeric
from bedside.language.phrases import COMMANDS, NEGATIONS, TITLES, word_set
from bedside.language.units import CODES, UNIT_WORDS

# Words that stand between the parts of a number or of a rate.
_LINKS = word_set("point over and a an oh o to or out of on per half slash by")
_AFTER_A_NUMBER = frozenset(form.split()[0] for form in CODES) | word_set(
    "am pm a.m p.m o'clock hourly hour hours minute minutes year years times"
)
_PREFIXES = frozenset(["hyper", "hypo", "non", "anti", "milli", "micro"])
_PAIRS = frozenset(pair for phrase in (*COMMANDS, *CODES) for pair in pairwise(phrase.split()))
_OPENERS = frozenset(first for phrase in COMMANDS for first in phrase.split()[:-1])
_LONGEST_LINK_WORDS = 3


def may_cut(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether the text may be settled between these raw words.

    `after` is empty when the next word is not known yet. A full stop proves nothing here: a
    recogniser writes one wherever its audio happens to end.
    """
    left = [_bare(word) for word in before[-_LONGEST_LINK_WORDS - 1 :]]
    right = [_bare(word) for word in after[: _LONGEST_LINK_WORDS + 1]]
    if not left:
        return True
    last = left[-1]
    if last in TITLES or last in _PREFIXES:
        return False
    if not right:
        return not (
            _links_back_to_a_number(left, units=False)
            or _is_letter(last)
            or last in _OPENERS
            or last in LABELS
            or last in ("point", "per")
        )
    ends_a_clause = before[-1].rstrip()[-1:] in ".,;:?!"
    return not (
        (last, right[0]) in _PAIRS
        or _is_a_mark(right)
        or (_is_letter(last) and _is_letter(right[0]))
        or (last in NEGATIONS and not ends_a_clause)
        or ((last in LABELS or last in ("point", "a")) and is_numeric(right[0]))
        or _splits_a_quantity(left, right)
    )


def _is_a_mark(right: list[str]) -> bool:
    """Spoken punctuation belongs to the word before it."""
    return any(" ".join(right[:length]) in COMMANDS for length in (1, 2))


def _bare(word: str) -> str:
    return word.strip().strip(string.punctuation.replace("%", "")).lower()


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isalpha()


def _links_back_to_a_number(left: list[str], *, units: bool) -> bool:
    for word in reversed(left):
        if is_numeric(word):
            return True
        if word not in _LINKS and not (units and word in UNIT_WORDS):
            return False
    return False


def _splits_a_quantity(left: list[str], right: list[str]) -> bool:
    if not _links_back_to_a_number(left, units=True):
        return False
    if "per" in (left[-1], right[0]):
        return True
    following = next((word for word in right if word not in _LINKS), None)
    if following is None:
        return True
    after_its_unit = left[-1] in UNIT_WORDS and following == right[0]
    return not after_its_unit and (is_numeric(following) or following in _AFTER_A_NUMBER)
