"""Which corrections brought a transcript nearer to its reference, and which took it further away."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from rapidfuzz.distance import Levenshtein

from bedside.scoring.normalisation import fold_ascii_case
from bedside.scoring.scores import Scores


def judge_corrections(before: Scores, after: Scores, top: int) -> dict[str, Any]:
    """Each changed run of words is undone by itself, to see what that does to the word errors.

    A change that normalisation hides, such as words to figures, is no correction.
    """
    verdicts: dict[str, Counter[tuple[str, str]]] = {
        name: Counter() for name in ("helped", "harmed", "neither")
    }
    for texts in zip(after.references, before.hypotheses, after.hypotheses, strict=True):
        reference, raw, corrected = (fold_ascii_case(text).split() for text in texts)
        errors = Levenshtein.distance(reference, corrected)
        for heard, start, end in _changes(raw, corrected):
            undone = [*corrected[:start], *heard, *corrected[end:]]
            gain = Levenshtein.distance(reference, undone, score_hint=errors) - errors
            verdict = "neither" if gain == 0 else "helped" if gain > 0 else "harmed"
            verdicts[verdict][" ".join(heard), " ".join(corrected[start:end])] += 1
    return {
        "wer_before": before.total.wer,
        "wer_after": after.total.wer,
        **{
            verdict: {
                "count": changes.total(),
                "commonest": [
                    {"heard": heard, "written": written, "count": count}
                    for (heard, written), count in changes.most_common(top)
                ],
            }
            for verdict, changes in verdicts.items()
        },
    }


def _changes(raw: Sequence[str], corrected: Sequence[str]) -> Iterator[tuple[Sequence[str], int, int]]:
    """What was heard, and where in the corrected words its replacement starts and ends."""
    for same, run in groupby(Levenshtein.opcodes(raw, corrected), key=lambda block: block.tag == "equal"):
        if not same:
            blocks = list(run)
            yield raw[blocks[0].src_start : blocks[-1].src_end], blocks[0].dest_start, blocks[-1].dest_end
