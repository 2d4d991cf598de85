"""Compares the short window with the full one, clip by clip, for each model.

python -m benchmarks.windows CLIPS MODEL...

CLIPS holds NAME.flac beside NAME.txt, in English and under 30 s each. No guard or prompt is used.
"""

import argparse
import time
from pathlib import Path

from bedside.scoring.options import Options
from bedside.scoring.scores import score_pairs
from bedside.speech.cpu.network import OnnxNetwork
from bedside.speech.gpu import CTranslate2Network
from bedside.speech.models import ctranslate2_folder, onnx_folder
from bedside.speech.recogniser import BEAM_SIZE
from benchmarks.recordings import read_audio, reference_of

MAX_TOKENS = 200


def measure(network, clips):
    opening, pairs = network.vocabulary.opening("en", ()), []
    started = time.process_time()
    for path in clips:
        hearing = network.hear(read_audio(path), opening, (), full_window=False)
        tokens = hearing.decode(beam_size=BEAM_SIZE, max_tokens=MAX_TOKENS, guess=()).tokens
        pairs.append((reference_of(path), network.vocabulary.decode(tokens)))
    seconds = (time.process_time() - started) / len(clips)
    return f"{100 * score_pairs(pairs, Options('clinical')).total.wer:.1f} | {seconds:.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clips", type=Path)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--every", type=int, default=1, help="take every Nth clip")
    arguments = parser.parse_args()
    clips = sorted(arguments.clips.glob("*.flac"))[:: arguments.every]
    print("| Model | Short: WER % | CPU s a clip | CTranslate2, full: WER % | CPU s a clip |")
    print("|---|---|---|---|---|")
    for model in arguments.models:
        short = OnnxNetwork(onnx_folder(model), threads=1)
        short.has_short_window = True
        full = CTranslate2Network(ctranslate2_folder(model, "int8"), "cpu")
        print(f"| {model} | {measure(short, clips)} | {measure(full, clips)} |", flush=True)


if __name__ == "__main__":
    main()
