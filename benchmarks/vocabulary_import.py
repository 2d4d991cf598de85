"""Imports a generated UMLS release with the real command, and reports its time and peak memory.

python benchmarks/vocabulary_import.py [ROWS]
"""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

NAMES_PER_CONCEPT = 5
SYLLABLES = [
    "ba",
    "cor",
    "di",
    "fen",
    "gal",
    "hep",
    "lo",
    "myo",
    "neu",
    "os",
    "pra",
    "ren",
    "sta",
    "tri",
    "vas",
]


def write_release(folder: Path, rows: int) -> None:
    """MRCONSO has `rows` rows. Every concept has a type, and every fourth a definition."""
    chance = random.Random(0)
    words = ["".join(chance.choices(SYLLABLES, k=4)) for _ in range(20_000)]
    with (
        (folder / "MRCONSO.RRF").open("w") as names,
        (folder / "MRSTY.RRF").open("w") as types,
        (folder / "MRDEF.RRF").open("w") as definitions,
    ):
        for number in range(rows // NAMES_PER_CONCEPT):
            cui = f"C{number:07}"
            for index in range(NAMES_PER_CONCEPT):
                status, source = ("S", "CHV" if index == 1 else "NCI") if index else ("P", "MSH")
                text = " ".join(chance.choices(words, k=3))
                names.write(f"{cui}|ENG|{status}|L1|PF|S1|Y|A1||||{source}|PT|1|{text}|0|N||\n")
            types.write(f"{cui}|T047|B2|Disease or Syndrome|AT1||\n")
            if number % 4 == 0:
                definitions.write(f"{cui}|A1|AT1||MSH|{' '.join(chance.choices(words, k=15))}.|N||\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=5_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_release(folder, rows)
        started = time.perf_counter()
        command = [sys.executable, "-m", "bedside", "vocabulary", "import", folder, "--data", folder / "data"]
        subprocess.run(command, check=True)
        seconds = time.perf_counter() - started
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        stored_bytes = (folder / "data" / "terminology" / "umls.sqlite").stat().st_size
    print(
        f"{rows:,} rows: {seconds:.0f} s ({usage.ru_utime + usage.ru_stime:.0f} s of CPU), "
        f"{usage.ru_maxrss / 1000:.0f} MB of memory at most, {stored_bytes / 1e6:.0f} MB on disk"
    )


if __name__ == "__main__":
    main()
