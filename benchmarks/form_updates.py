"""The time and size of a live update of the form, early and late in a 60-minute round.

python benchmarks/form_updates.py NICTA_FOLDER [--one-patient]

The round is the NICTA handovers, each with a set of observations and a medicine added, at 150 words a minute
and three words a segment. The first five minutes are said again as the last five, so that like is timed
against like. Between them the round is loaded in one step.
"""

import argparse
import json
import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from bedside.files import parse_json_lines, read_text
from bedside.form.reader import FormReader
from bedside.form.rounds.live import Round
from bedside.settings import Settings

WORDS_A_MINUTE = 150
WORDS_A_SEGMENT = 3
TIMED_MINUTES = 5
ROUND_MINUTES = 60
VALUES = (
    "She is alert, pulse 92, BP 128 over 74, resps 18, sats 96% on 2 litres, temp 37.4. "
    "Oxycodone 5 mg was given at 1400, and she needs bloods at 6 am."
)


def segments(handovers: list[str], minutes: int) -> list[str]:
    words = list(islice(cycle(" ".join(handovers).split()), minutes * WORDS_A_MINUTE))
    return [
        " ".join(words[first : first + WORDS_A_SEGMENT]) for first in range(0, len(words), WORDS_A_SEGMENT)
    ]


def report(name: str, live: Round, first_index: int, texts: list[str]) -> None:
    milliseconds, sizes = [], []
    for index, text in enumerate(texts, first_index):
        started = time.perf_counter()
        frame = json.dumps(live.put(index, text))
        milliseconds.append(1000 * (time.perf_counter() - started))
        sizes.append(len(frame))
    print(
        f"{name}: median {statistics.median(milliseconds):.1f} ms, "
        f"95th percentile {statistics.quantiles(milliseconds, n=20)[-1]:.1f} ms, "
        f"slowest {max(milliseconds):.1f} ms, mean frame {statistics.mean(sizes) / 1000:.1f} kB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--one-patient", action="store_true", help="an hour with no second introduction")
    arguments = parser.parse_args()
    path = arguments.folder / "handovers.jsonl"
    texts = [document["text"] for _, document in parse_json_lines(read_text(path), str(path))]
    handovers = [VALUES] if arguments.one_patient else [f"{text} {VALUES}" for text in texts]
    timed, earlier = segments(handovers, TIMED_MINUTES), segments(handovers, ROUND_MINUTES - TIMED_MINUTES)
    with tempfile.TemporaryDirectory() as no_ward:
        # Two readers, so that the second pass gains nothing from the tagger's memory of the first.
        early, late = (FormReader.load(Settings(data=Path(no_ward))) for _ in range(2))
    report("Minutes 1 to 5", early.round(), 0, timed)
    started = time.perf_counter()
    live = late.round(earlier)
    patients = len(live.state()["patients"])
    print(f"Loading 55 minutes ({patients} patients): {time.perf_counter() - started:.2f} s")
    report("Minutes 56 to 60", live, len(earlier), timed)
    report("Edits to the first minute", live, 0, [f"{text} um" for text in earlier[:20]])


if __name__ == "__main__":
    main()
