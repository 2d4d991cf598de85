"""Audio for tests: the project's synthetic clips, and noises made on the spot."""

import re
from functools import cache
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

from bedside.audio.files import AudioFile
from bedside.audio.samples import RATE, to_pcm

CLIPS = Path(__file__).parent / "clips"


def read(path):
    with AudioFile(path) as file:
        return np.concatenate(list(file.blocks()))


@cache
def clip(name):
    return read(CLIPS / f"{name}.ogg")


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def words(text):
    """The words of a text, without case or punctuation."""
    return re.findall(r"[\w']+", text.lower())


def noise(kind, seconds, seed=0):
    """Something that a ward sounds like when nobody speaks."""
    random = np.random.default_rng(seed)
    time = np.arange(round(seconds * RATE)) / RATE
    hiss = random.normal(0, 1, len(time))
    match kind:
        case "silence":
            sound = 0 * time
        case "hiss":
            sound = 0.03 * hiss
        case "hum":
            sound = sum(0.1 / n * np.sin(2 * np.pi * 50 * n * time) for n in range(1, 12))
        case "alarm":
            pitch = np.array([523, 659, 784, 960])[(time // 4).astype(int) % 4]
            tone = sum(np.sin(2 * np.pi * pitch * n * time) / n for n in range(1, 5))
            sound = 0.2 * tone * (time % 0.3 < 0.18) * (time % 2 < 0.9)
        case "knocks":
            since = time % 1.7 % 0.6
            sound = 0.6 * np.exp(-40 * since) * (np.sin(2 * np.pi * 140 * since) + 0.3 * hiss)
        case "clicks":
            sound = 0.5 * hiss * (time % 0.9 < 0.004)
        case "breaths":
            muffled = np.convolve(hiss, np.hanning(12), "same")
            sound = 0.02 * muffled * np.sin(np.pi * np.minimum(time % 2.5 / 0.8, 1)) ** 2
    return sound.clip(-1, 1).astype(np.float32)


def resampled(samples, rate):
    """As int16 at another rate."""
    return to_pcm(resample_poly(samples, rate, RATE))
