"""A recording in progress: what is on the disk, and the newest samples that are still in memory."""

import threading

import numpy as np

from bedside.records.audio import Audio
from bedside.records.handovers import Handover
from bedside.records.recording import SAMPLE, Samples


class Tape:
    """The event loop appends, the recogniser reads, and workers save. Only `save` waits for the disk."""

    def __init__(self, audio: Audio, handover: Handover) -> None:
        self._audio = audio
        self._recording = audio.open(handover, writable=True)
        self._unsaved = bytearray()
        self._memory = threading.Lock()
        self._saving = threading.Lock()
        self.saved = self.received = self._recording.samples

    @property
    def unsaved_bytes(self) -> int:
        return len(self._unsaved)

    def append(self, pcm: bytes) -> None:
        with self._memory:
            self._unsaved += pcm
            self.received += len(pcm) // SAMPLE.itemsize

    def read(self, first_sample: int, count: int) -> Samples:
        end = first_sample + count
        with self._memory:
            saved = self.saved
            low, high = (max(place - saved, 0) * SAMPLE.itemsize for place in (first_sample, end))
            newest = np.frombuffer(self._unsaved[low:high], SAMPLE)
        if first_sample >= saved:
            return newest
        return np.concatenate([self._recording.read(first_sample, min(end, saved) - first_sample), newest])

    def save(self) -> None:
        with self._saving:
            with self._memory:
                pcm = bytes(self._unsaved)
            if not pcm:
                return
            self._audio.require_room()
            self._recording.append(pcm)
            with self._memory:
                del self._unsaved[: len(pcm)]
                self.saved = self._recording.samples

    def close(self) -> None:
        with self._saving:
            self._recording.close()
