# /// script
# requires-python = ">=3.11"
# dependencies = ["piper-tts", "huggingface-hub", "numpy", "soundfile", "soxr"]
# ///
"""Speaks the project's own sample, proof and test clips. Run it with `uv run --script`.

The voices are Piper's, trained on public-domain recordings (LJ Speech and LibriVox).
"""

from pathlib import Path

import numpy as np
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

ROOT = Path(__file__).parents[1]
CLIP_VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
SAMPLE_VOICE = "en/en_GB/cori/high/en_GB-cori-high.onnx"
RATE = 16_000


def speak(voice, text, path, *, margin_seconds=0.3, **options):
    margin = np.zeros(int(margin_seconds * RATE), np.float32)
    parts = []
    for sentence in voice.synthesize(text, SynthesisConfig(noise_scale=0.3, noise_w_scale=0.3)):
        parts += [margin, soxr.resample(sentence.audio_float_array, sentence.sample_rate, RATE) / 2, margin]
    soundfile.write(path, np.concatenate(parts), RATE, **options)


def load(name):
    hf_hub_download("rhasspy/piper-voices", f"{name}.json")
    return PiperVoice.load(hf_hub_download("rhasspy/piper-voices", name))


def read_aloud(voice, script):
    text = script.read_text("utf-8").replace("COPD", "C-O-P-D")
    speak(voice, text, script.with_suffix(".ogg"), subtype="OPUS", compression_level=0.85)


def main():
    read_aloud(load(SAMPLE_VOICE), ROOT / "client/sample.txt")
    voice = load(CLIP_VOICE)
    speak(voice, "She slept well last night.", ROOT / "models/proof.flac", margin_seconds=0.05)
    for script in ROOT.glob("tests/clips/*.txt"):
        read_aloud(voice, script)


if __name__ == "__main__":
    main()
