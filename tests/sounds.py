"""Audio for tests: the project's synthetic clips, and noises made on the spot."""

from functools import cache
from pathlib import Path

import numpy as np

from bedside.audio.files import AudioFile
from bedside.audio.samples import RATE

CLIPS = Path(__file__).parent / "clips"


def read(path):
    with AudioFile(path) as file:
        return np.concatenate(list(file.blocks()))


@cache
def clip(name):
    return read(CLIPS / f"{name}.ogg")


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)
