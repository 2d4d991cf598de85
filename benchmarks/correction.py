"""Measures text correction on real recogniser output, and times it.

python benchmarks/correction.py DATA accuracy   # utterances improved and worsened
python benchmarks/correction.py DATA speed      # milliseconds a sentence

DATA is the folder of evaluation sets. The rules were tuned on the even ids only.
"""

import argparse
import json
import resource
import statistics
import time
from pathlib import Path

from bedside.language.correction import Corrector
from bedside.language.lexicon import Lexicon
from bedside.scoring.options import Options
from bedside.scoring.scores import score_pairs

SPOKEN_MARKS = "punctuation"


def word_errors(references, texts, normalise):
    return score_pairs(zip(references, texts, strict=True), Options(normalise)).error_counts


def without_marks(correction):
    """The corrected text with spoken punctuation put back as it was heard."""
    text = correction.text
    for edit in reversed(correction.edits):
        if edit.kind == SPOKEN_MARKS:
            text = text[: edit.start] + edit.heard + text[edit.end :]
    return text


def accuracy(corrector, utterances):
    references = [utterance["reference"] for utterance in utterances]
    heard = [utterance["text"] for utterance in utterances]
    corrections = [corrector.correct(text) for text in heard]
    corrected = [correction.text for correction in corrections]
    odd = [utterance["id"] % 2 == 1 for utterance in utterances]
    print("| Edits | Normalising | Utterances | Count | Improved | Worsened | Word errors |")
    print("|---|---|---|---|---|---|---|")
    for edits, texts, normalise in (
        ("all", corrected, "clinical"),
        ("all", corrected, "basic"),
        ("but punctuation", list(map(without_marks, corrections)), "clinical"),
    ):
        before, after = (word_errors(references, each, normalise) for each in (heard, texts))
        for name, chosen in (("all", slice(None)), ("odd ids", odd)):
            gain = before[chosen] - after[chosen]
            improved, worsened = (gain > 0).sum(), (gain < 0).sum()
            print(
                f"| {edits} | {normalise} | {name} | {len(gain):,} | {improved} ({improved / len(gain):.1%}) "
                f"| {worsened} | {before[chosen].sum():,} to {after[chosen].sum():,} |"
            )
    mended = sum(
        any(e.kind in ("drug", "term") for e in corrector.correct(text).edits) for text in references
    )
    print(f"\n{mended} of {len(references):,} references, typos and all, had a word mended.")


def speed(corrector, utterances):
    """Each sentence is timed the first time that it is seen, so no cache holds its words."""
    times_ms = []
    for utterance in utterances:
        started = time.perf_counter()
        corrector.correct(utterance["text"])
        times_ms.append(1000 * (time.perf_counter() - started))
    percentiles = statistics.quantiles(times_ms, n=100)
    print(
        f"{len(times_ms):,} sentences: mean {statistics.mean(times_ms):.2f} ms, "
        f"median {percentiles[49]:.2f} ms, 95th percentile {percentiles[94]:.2f} ms"
    )
    for count in (len(utterances) // 10, len(utterances)):
        document = " ".join(utterance["text"] for utterance in utterances[:count])
        started = time.perf_counter()
        corrector.correct(document)
        print(f"{count:,} sentences as one document: {time.perf_counter() - started:.2f} s")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", choices=["accuracy", "speed"])
    arguments = parser.parse_args()
    lines = (arguments.data / "afrispeech" / "clinical-dev.jsonl").read_text("utf-8").splitlines()
    started = time.perf_counter()
    corrector = Corrector(Lexicon("en-AU"), "en-AU")
    print(f"Loaded in {time.perf_counter() - started:.2f} s\n")
    {"accuracy": accuracy, "speed": speed}[arguments.measure](corrector, list(map(json.loads, lines)))


if __name__ == "__main__":
    main()
