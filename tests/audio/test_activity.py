import numpy as np
import pytest

from bedside.audio.activity import Activity
from bedside.audio.samples import RATE, Resampler
from tests.sounds import clip, noise, resampled, silence


def speech_in(samples, block=RATE):
    activity = Activity()
    for start in range(0, len(samples), block):
        activity.feed(samples[start : start + block])
    return activity.speech()


def test_a_pause_parts_two_sentences():
    first, second = speech_in(np.concatenate([clip("daughter"), silence(1), clip("wound")]))
    assert first.start == pytest.approx(0.3, abs=0.15)
    assert second.start - first.end == pytest.approx(1.6, abs=0.3)


def test_the_size_of_the_blocks_makes_no_difference():
    assert speech_in(clip("dose"), block=97) == speech_in(clip("dose"))


@pytest.mark.parametrize("kind", ["clicks", "breaths", "knocks"])
def test_noise_between_sentences_is_not_speech(kind):
    spans = speech_in(np.concatenate([clip("daughter"), noise(kind, 6), clip("wound")]))
    noise_starts = len(clip("daughter")) / RATE
    assert spans
    assert not [span for span in spans if span.end > noise_starts + 0.2 and span.start < noise_starts + 6]


@pytest.mark.parametrize("rate", [8_000, 11_025, 44_100, 48_000, 96_000])
def test_resampling_a_stream_keeps_its_length_and_shape(rate):
    original, resample = clip("wound"), Resampler(rate)
    pcm = resampled(original, rate)
    samples = np.concatenate([resample(pcm[start : start + 333]) for start in range(0, len(pcm), 333)])
    assert 0 <= len(original) + 2 - len(samples) < 0.005 * RATE
    assert np.corrcoef(samples[:RATE], original[:RATE])[0, 1] > 0.95
