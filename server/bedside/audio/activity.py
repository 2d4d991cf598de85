"""Where in a stream somebody is speaking."""

from dataclasses import dataclass

import numpy as np
import webrtcvad
from faster_whisper.vad import get_vad_model

from bedside.audio.samples import NO_SAMPLES, RATE, Samples, to_pcm

FRAME_SAMPLES = 512  # what Silero reads, after...
OVERLAP_SAMPLES = 64  # ...this much of the frame before
WEBRTC_SAMPLES = 480  # the longest frame that webrtcvad takes
FRAME_SECONDS = FRAME_SAMPLES / RATE

SURELY_SPEECH = 0.5  # Silero's probability at which speech starts
PERHAPS_SPEECH = 0.15  # and above which it goes on, while webrtcvad hears a voice
SHORTEST_SPEECH_SECONDS = 0.09  # a clipped "no" is longer; most clicks are shorter
SHORTEST_GAP_SECONDS = 0.2

# Both detectors go deaf to a night-ward murmur, so quiet audio is turned up for them.
TARGET_PEAK = 0.3
MOST_GAIN = 10
PEAK_DECAY_PER_FRAME = 0.5 ** (FRAME_SECONDS / 3)


@dataclass(frozen=True, slots=True)
class Speech:
    start: float  # seconds
    end: float


class Activity:
    """webrtcvad finds where a voice stops. It also passes clicks and breaths, so Silero must agree."""

    def __init__(self, start_seconds: float = 0) -> None:
        self.seconds = start_seconds  # how far it has listened
        self._spans: list[Speech] = []
        self._webrtc = webrtcvad.Vad(2)
        self._silero = get_vad_model().session
        self._memory = {name: np.zeros((1, 1, 128), np.float32) for name in ("h", "c")}
        self._overlap = np.zeros(OVERLAP_SAMPLES, np.float32)
        self._unframed = NO_SAMPLES
        self._peak = 0.0
        self._speaking = False

    def feed(self, samples: Samples) -> None:
        samples = np.concatenate([self._unframed, samples])
        whole = len(samples) // FRAME_SAMPLES * FRAME_SAMPLES
        self._unframed = samples[whole:]
        if not whole:
            return
        frames = np.stack([self._levelled(frame) for frame in samples[:whole].reshape(-1, FRAME_SAMPLES)])
        for frame, probability in zip(frames, self._speech_probabilities(frames), strict=True):
            voiced = self._webrtc.is_speech(to_pcm(frame[:WEBRTC_SAMPLES]).tobytes(), RATE)
            self._speaking = probability >= (PERHAPS_SPEECH if self._speaking and voiced else SURELY_SPEECH)
            start, self.seconds = self.seconds, self.seconds + FRAME_SECONDS
            if self._speaking:
                if self._spans and start - self._spans[-1].end < SHORTEST_GAP_SECONDS:
                    start = self._spans.pop().start
                self._spans.append(Speech(start, self.seconds))

    def speech(self) -> list[Speech]:
        """In order. The last one may still grow."""
        return [span for span in self._spans if span.end - span.start >= SHORTEST_SPEECH_SECONDS]

    def forget(self, before_seconds: float) -> None:
        self._spans = [span for span in self._spans if span.end > before_seconds]

    def _levelled(self, frame: Samples) -> Samples:
        self._peak = max(
            float(np.abs(frame).max()), self._peak * PEAK_DECAY_PER_FRAME, TARGET_PEAK / MOST_GAIN
        )
        return frame * np.float32(max(1, TARGET_PEAK / self._peak))

    def _speech_probabilities(self, frames: Samples) -> list[float]:
        overlaps = np.vstack([self._overlap, frames[:-1, -OVERLAP_SAMPLES:]])
        self._overlap = frames[-1, -OVERLAP_SAMPLES:]
        inputs = {"input": np.hstack([overlaps, frames]), **self._memory}
        probabilities, self._memory["h"], self._memory["c"] = self._silero.run(None, inputs)
        return list(probabilities.ravel().tolist())
