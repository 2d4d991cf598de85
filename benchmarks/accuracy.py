"""Word error rates of Bedside and of plain faster-whisper on the same recordings.

python -m benchmarks.accuracy join CLIPS OUT            # one recording for each speaker
python -m benchmarks.accuracy babble NOISE OUT WAV...   # the same with noise at 10 dB SNR
python -m benchmarks.accuracy score [--stages] WAV...

Each recording has its reference beside it, as NAME.txt. docs/accuracy.md has the method.
"""

import argparse
import itertools
import shutil
from pathlib import Path

import numpy as np
import soundfile

from bedside.audio.samples import RATE
from bedside.language.correction import Corrector
from bedside.pipeline.engine import Engine
from bedside.pipeline.events import Final
from bedside.scoring.clinical_errors import clinical_errors
from bedside.scoring.options import Options
from bedside.scoring.scores import score_pairs
from bedside.settings import Settings
from benchmarks.recordings import plain_text, read_audio, reference_of

FRAME_SAMPLES = RATE // 25
GAP_SECONDS = 0.5
SNR_DECIBELS = 10


def join(arguments):
    arguments.out.mkdir(parents=True, exist_ok=True)
    gap = np.zeros(int(GAP_SECONDS * RATE), np.float32)
    by_speaker = itertools.groupby(
        sorted(arguments.clips.glob("*.flac")), lambda path: path.name.split("-")[0]
    )
    for speaker, group in by_speaker:
        clips = list(group)
        audio = np.concatenate([part for clip in clips for part in (read_audio(clip), gap)])
        soundfile.write(arguments.out / f"{speaker}.wav", audio, RATE)
        (arguments.out / f"{speaker}.txt").write_text(
            " ".join(reference_of(c).strip() for c in clips), "utf-8"
        )


def babble(arguments):
    arguments.out.mkdir(parents=True, exist_ok=True)
    for path in arguments.recordings:
        audio = read_audio(path)
        noise = np.resize(read_audio(arguments.noise), len(audio))
        noisy = audio + noise * audio.std() / noise.std() / 10 ** (SNR_DECIBELS / 20)
        soundfile.write(arguments.out / f"{path.stem}.wav", noisy.clip(-1, 1), RATE)
        shutil.copyfile(path.with_suffix(".txt"), arguments.out / f"{path.stem}.txt")


def segments_of(engine, path, *, live, ward_language=True):
    """Live, the audio arrives in frames and every pass that falls due is run, as on an idle machine."""
    audio, step = read_audio(path), FRAME_SAMPLES if live else RATE
    pipeline = engine.pipeline(live=live, ward_language=ward_language)
    if live:
        pipeline.draft_job = lambda: None  # Drafts change no final word, and take time.
    events = pipeline.run(audio[start : start + step] for start in range(0, len(audio), step))
    return [event.segment for event in events if isinstance(event, Final)]


def systems(engine, settings, arguments):
    """Yields (name, a text for each recording)."""
    paths, live = arguments.recordings, not arguments.file
    yield "plain faster-whisper", [plain_text(path, arguments.model) for path in paths]
    if arguments.stages:
        bare = [segments_of(engine, path, live=live, ward_language=False) for path in paths]
        yield "Bedside's decoding alone", [" ".join(s.raw for s in segments) for segments in bare]
    whole = [segments_of(engine, path, live=live) for path in paths]
    raws = [" ".join(segment.raw for segment in segments) for segments in whole]
    if arguments.stages:
        corrector = Corrector(engine.lexicon, settings.locale)
        yield "with the ward prompt", raws
        yield "and correction from the text", [corrector.correct(raw).text for raw in raws]
    yield "Bedside", [" ".join(segment.text for segment in segments) for segments in whole]


def score(arguments):
    settings = Settings(model=arguments.model)
    references = [reference_of(path) for path in arguments.recordings]
    print("| System | Words | WER % | Drug names wrong |\n|---|---|---|---|")
    with Engine.load(settings) as engine:
        for name, texts in systems(engine, settings, arguments):
            scores = score_pairs(zip(references, texts, strict=True), Options("clinical"))
            drugs = clinical_errors(scores, engine.lexicon)["drugs"]
            total = scores.total
            print(
                f"| {name} | {total.words} | {100 * total.wer:.2f} | {drugs.errors} of {drugs.terms} |",
                flush=True,
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for run, paths in ((join, ("clips", "out")), (babble, ("noise", "out")), (score, ())):
        command = commands.add_parser(run.__name__)
        command.set_defaults(run=run)
        for name in paths:
            command.add_argument(name, type=Path)
        if run is not join:
            command.add_argument("recordings", nargs="+", type=Path)
    command.add_argument("--model", default="small.en")
    command.add_argument("--stages", action="store_true", help="show what each stage adds")
    command.add_argument("--file", action="store_true", help="as `bedside transcribe` hears them, not live")
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
