"""What each part of the prompt gains in words and costs in time.

python -m benchmarks.correction_prompt [--parts none|style|topic]... WAV...

Each recording has its reference beside it, as NAME.txt.
"""

import argparse
import time
import tomllib
from pathlib import Path
from unittest.mock import patch

from bedside.language.prompt import Prompter
from bedside.pipeline.engine import Engine
from bedside.resources import CONFIG
from bedside.scoring.options import Options
from bedside.scoring.scores import score_pairs
from bedside.settings import Settings
from benchmarks.accuracy import segments_of
from benchmarks.recordings import reference_of

STYLE = tomllib.loads((CONFIG / "vocabulary" / "prompts.toml").read_text("utf-8"))["style"]["en-AU"]
PROMPTS = {"none": lambda *_: "", "style": lambda *_: STYLE, "topic": Prompter.prompt}


def errors(references, texts):
    return score_pairs(zip(references, texts, strict=True), Options("clinical")).total.errors


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--parts", action="append", choices=PROMPTS)
    parser.add_argument("recordings", nargs="+", type=Path)
    arguments = parser.parse_args()
    references = [reference_of(path) for path in arguments.recordings]
    print("| Prompt | Word errors as heard | After correction | CPU seconds |\n|---|---|---|---|")
    with Engine.load(Settings(locale="en-AU", threads=1), live=False) as engine:
        for name in arguments.parts or PROMPTS:
            started = time.process_time()
            with patch.object(Prompter, "prompt", PROMPTS[name]):
                heard = [segments_of(engine, path, live=False) for path in arguments.recordings]
            seconds = time.process_time() - started
            raw = errors(references, [" ".join(each.raw for each in segments) for segments in heard])
            corrected = errors(references, [" ".join(each.text for each in segments) for segments in heard])
            print(f"| {name} | {raw} | {corrected} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    main()
