"""Times the whole `bedside score` command against sclite, on made-up transcripts.

python benchmarks/scoring.py [CASE...]
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

ERROR_RATE = 0.2
VOCABULARY_SIZE = 5000


class Case(NamedTuple):
    documents: int
    shortest: int
    longest: int
    normalise: str = "none"
    alternation_rate: float = 0
    against_sclite: bool = False


# Handovers in the CLEF 2015 task average about 70 words, and were meant to be 100 to 300.
CASES = {
    "many": Case(10_000, 50, 150, against_sclite=True),
    "long": Case(1, 20_000, 20_000),
    "alternations": Case(10_000, 50, 150, alternation_rate=0.02, against_sclite=True),
    "basic": Case(10_000, 50, 150, "basic"),
    "clinical": Case(10_000, 50, 150, "clinical"),
    "few": Case(100, 50, 150),
    "tenfold": Case(100_000, 50, 150),
}


def write_pair(folder: Path, case: Case) -> tuple[Path, Path]:
    random = Random(0)
    vocabulary = [
        "".join(random.choices(ascii_lowercase, k=random.randint(2, 8))) for _ in range(VOCABULARY_SIZE)
    ]
    vocabulary[10::20] = [str(random.randint(1, 200)) for _ in vocabulary[10::20]]
    zipf = list(accumulate(1 / rank for rank in range(1, VOCABULARY_SIZE + 1)))
    paths = folder / "reference.trn", folder / "hypothesis.trn"
    with paths[0].open("w") as references, paths[1].open("w") as hypotheses:
        for number in range(case.documents):
            length = random.randint(case.shortest, case.longest)
            said, heard = [], []
            for word, other in zip(
                *(random.choices(vocabulary, cum_weights=zipf, k=length) for _ in "ab"), strict=True
            ):
                said.append(
                    f"{{ {word} / {other} / @ }}" if random.random() < case.alternation_rate else word
                )
                is_wrong = random.random() < ERROR_RATE
                heard += random.choice([[other], [other], [], [word, other]]) if is_wrong else [word]
            print(*said, f"(ward-{number})", file=references)
            print(*heard, f"(ward-{number})", file=hypotheses)
    return paths


def run(*command: str | Path) -> tuple[str, str]:
    """The command's output, and its time and peak memory in words."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return output, f"{time.perf_counter() - started:.2f} s, {usage.ru_maxrss / 1024:.0f} MB"


def measure(name: str, case: Case) -> None:
    with tempfile.TemporaryDirectory() as folder:
        reference, hypothesis = write_pair(Path(folder), case)
        flags = ["--json", "--normalise", case.normalise]
        output, cost = run(sys.executable, "-m", "bedside", "score", reference, hypothesis, *flags)
        print(f"{name}: bedside {cost}")
        if case.against_sclite:
            files = ["-r", reference, "trn", "-h", hypothesis, "trn", "-i", "spu_id"]
            table, cost = run("sctk", "sclite", *files, "-f", "0", "-o", "rsum", "stdout")
            theirs = [int(count) for count in re.findall(r"\d+", table.partition("| Sum")[2])[2:6]]
            results = json.loads(output)
            ours = [results[key] for key in ("correct", "substitutions", "deletions", "insertions")]
            print(f"{name}: sclite {cost}")
            if ours != theirs:
                sys.exit(f"The counts differ: {ours} against sclite's {theirs}")


if __name__ == "__main__":
    for chosen in sys.argv[1:] or CASES:
        measure(chosen, CASES[chosen])
