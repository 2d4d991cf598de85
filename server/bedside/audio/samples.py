"""The one form in which audio moves through Bedside: mono floats at 16 kHz."""

import av
import numpy as np
from numpy.typing import NDArray

RATE = 16_000
Samples = NDArray[np.float32]
Pcm = NDArray[np.int16]
NO_SAMPLES: Samples = np.zeros(0, np.float32)


def from_pcm(pcm: Pcm) -> Samples:
    return np.divide(pcm, 32_768, dtype=np.float32)


def to_pcm(samples: Samples) -> Pcm:
    return (samples * 32_768).clip(-32_768, 32_767).astype(np.int16)


class Resampler:
    """Turns a stream of PCM at any rate into samples, holding back about a millisecond."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._resampler = av.AudioResampler("flt", "mono", RATE)

    def __call__(self, pcm: Pcm) -> Samples:
        if self._rate == RATE or not len(pcm):
            return from_pcm(pcm)
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(pcm)[None], "s16", "mono")
        frame.sample_rate = self._rate
        blocks = [block.to_ndarray()[0] for block in self._resampler.resample(frame)]
        return np.concatenate([NO_SAMPLES, *blocks], dtype=np.float32)
