"""Records through kill -9s, dropped sockets and restarts, and compares with an uninterrupted run.

python -m benchmarks.faults RESULTS.jsonl WAV... [--faults 10]

Each recording has its reference beside it, as NAME.txt. A lost sample stops the run. Recordings that are
already in RESULTS are not run again, so a long run can be done in pieces.
"""

import argparse
import json
import random
import tempfile
from collections import Counter
from pathlib import Path

from bedside.audio.samples import to_pcm
from bedside.scoring.options import Options
from bedside.scoring.scores import score_pairs
from benchmarks.recordings import read_audio, reference_of
from tests.faults import FAULTS, record_through
from tests.serving import Server

WEIGHTS = (4, 4, 2)  # of kills, drops and restarts


def run(server, path, count, speed):
    chance = random.Random(path.name)
    samples, faults = to_pcm(read_audio(path)), chance.choices(FAULTS, WEIGHTS, k=count)
    return {
        "file": str(path),
        "faults": faults,
        "calm": record_through(server, samples, [], chance, speed),
        "interrupted": record_through(server, samples, faults, chance, speed),
    }


def report(results):
    faults = Counter(fault for result in results for fault in result["faults"])
    print(f"{len(results)} recordings came back identical after {faults.total()} faults: {dict(faults)}")
    for kind in ("calm", "interrupted"):
        pairs = [(reference_of(Path(each["file"])), each[kind]) for each in results]
        total = score_pairs(pairs, Options("clinical")).total
        print(f"{kind}: WER {total.wer:.2%} of {total.words} words;", end=" ")
        print(f"{total.deletions} dropped, {total.insertions} added")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("results", type=Path)
    parser.add_argument("recordings", type=Path, nargs="*")
    parser.add_argument("--faults", type=int, default=10, help="for each recording")
    parser.add_argument("--speed", type=float, default=2, help="times speaking pace")
    arguments = parser.parse_args()

    arguments.results.touch()
    results = [json.loads(line) for line in arguments.results.read_text().splitlines()]
    waiting = [path for path in arguments.recordings if str(path) not in {each["file"] for each in results}]
    if waiting:
        with tempfile.TemporaryDirectory() as folder, Server(Path(folder) / "data") as server:
            for path in waiting:
                results.append(run(server, path, arguments.faults, arguments.speed))
                with arguments.results.open("a") as file:
                    print(json.dumps(results[-1]), file=file)
    report(results)


if __name__ == "__main__":
    main()
