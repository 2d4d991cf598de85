"""Signs that a decode went wrong. Each guard looks for one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from bedside.audio.activity import Speech
from bedside.speech.words import Heard

LONGEST_LOOP_WORDS = 15
DOUBTFUL_LOG_CONFIDENCE = -1.2
LONGEST_WORD_SECONDS = 2.0
SHORTEST_WORD_SECONDS = 0.1  # on average, over a phrase


@dataclass(frozen=True, slots=True)
class Attempt:
    """One decode, beside the speech that it should account for."""

    words: Sequence[Heard]
    reached_cap: bool
    speech: Sequence[Speech]


def spoken_seconds(speech: Sequence[Speech], start: float = 0, end: float = math.inf) -> float:
    return sum(max(0, min(span.end, end) - max(span.start, start)) for span in speech)


def loop_start(words: Sequence[Heard]) -> int | None:
    """Where a phrase starts to repeat more often, or more quickly, than people repeat themselves."""
    keys = [word.key for word in words]
    for start in range(len(keys)):
        for size in range(1, min(LONGEST_LOOP_WORDS, (len(keys) - start) // 2) + 1):
            phrase, end = keys[start : start + size], start + size
            while keys[end : end + size] == phrase:
                end += size
            repeats = words[start + size : end]
            if (
                len(repeats) >= 3
                and repeats[-1].end - repeats[0].start < len(repeats) * SHORTEST_WORD_SECONDS
            ):
                return start + size
    return None


def before_any_loop(words: Sequence[Heard]) -> Sequence[Heard]:
    return words[: loop_start(words)]


def loops(attempt: Attempt) -> bool:
    return loop_start(attempt.words) is not None


def reached_cap(attempt: Attempt) -> bool:
    return attempt.reached_cap


def skips_speech(attempt: Attempt) -> bool:
    starts = [0, *(word.start for word in attempt.words), math.inf]
    return any(spoken_seconds(attempt.speech, *gap) > LONGEST_WORD_SECONDS for gap in pairwise(starts))


def log_confidence(attempt: Attempt) -> float:
    return fmean(math.log(word.confidence + 1e-9) for word in attempt.words) if attempt.words else -math.inf


def is_doubtful(attempt: Attempt) -> bool:
    return bool(attempt.words) and log_confidence(attempt) < DOUBTFUL_LOG_CONFIDENCE


# The gravest first.
GUARDS: tuple[Callable[[Attempt], bool], ...] = (loops, reached_cap, skips_speech, is_doubtful)


def faults(attempt: Attempt) -> tuple[bool, ...]:
    """Each guard's verdict. Of two attempts, the one whose faults sort first is the better."""
    return tuple(guard(attempt) for guard in GUARDS)
