"""How long each word of a reference took to reach the screen."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from bedside.scoring.clinical_spelling import clinical


@dataclass(frozen=True)
class Screen:
    """The text after one message, and when it came, in seconds from the first sample."""

    seconds: float
    final: str
    draft: str


def words_of(text):
    return clinical(" ".join(text.split())).split()


def word_ends(reference, timed_words):
    """When each reference word ends, from (text, end) pairs. A misheard word lies between its neighbours."""
    timed = [(word, end) for text, end in timed_words for word in words_of(text)]
    known = {
        block.src_start + step: timed[block.dest_start + step][1]
        for block in Levenshtein.opcodes(reference, [word for word, _ in timed])
        if block.tag in ("equal", "replace")
        for step in range(block.src_end - block.src_start)
    }
    return np.interp(range(len(reference)), list(known), list(known.values()))


def delays(reference, ends, screens):
    """For each word: the wait until it was shown right or made final, and the wait until it was final.

    A word that was never made final counts as final with the last message.
    """
    shown = np.full(len(reference), np.inf)
    final = np.full(len(reference), screens[-1].seconds)
    for screen in screens:
        # No server is credited with a word that has hardly begun.
        begun = reference[: np.searchsorted(ends, screen.seconds + 0.5)]
        settled = _reached(begun, words_of(screen.final))
        final[:settled] = np.minimum(final[:settled], screen.seconds)
        words = words_of(f"{screen.final} {screen.draft}")
        for block in Levenshtein.opcodes(begun[: _reached(begun, words)], words):
            if block.tag == "equal":
                right = slice(block.src_start, block.src_end)
                shown[right] = np.minimum(shown[right], screen.seconds)
    return (np.minimum(shown, final) - ends).clip(0), (final - ends).clip(0)


def _reached(reference, words):
    """How much of the reference the words account for."""
    return min(
        range(len(reference) + 1),
        key=lambda n: (Levenshtein.distance(reference[:n], words), abs(n - len(words))),
    )
