import gc
import queue
import weakref

import numpy as np
import pytest

from bedside.audio.samples import RATE
from bedside.pipeline.events import Failed, Final, Finished
from tests.sounds import clip, resampled, silence, words

TIMEOUT_SECONDS = 120
WOUND = words("The wound on his left leg is clean and dry")
DAUGHTER = words("Her daughter will visit tomorrow morning")


class Listener:
    def __init__(self, engine, audio, rate=RATE, **options):
        self.pcm = resampled(audio, rate)
        self.events = queue.Queue()
        self.words = []
        self.stream = engine.listen(self.read, self.events.put, sample_rate=rate, **options)

    def read(self, first, count):
        assert first + count <= len(self.pcm)
        return self.pcm[first : first + count]

    def until(self, done):
        while True:
            event = self.events.get(timeout=TIMEOUT_SECONDS)
            if isinstance(event, Final):
                self.words += words(event.segment.raw)
            if done(event) or isinstance(event, Failed):
                return event

    def finish(self):
        self.stream.heard(len(self.pcm))
        self.stream.stop()
        assert self.until(lambda event: event == Finished()) == Finished()
        return self.words


@pytest.mark.parametrize("rate", [8_000, 44_100, 96_000])
def test_any_rate_is_heard(engine, rate):
    assert Listener(engine, clip("daughter"), rate).finish() == DAUGHTER


def test_a_stream_with_no_audio_finishes(engine):
    assert Listener(engine, silence(0)).finish() == []


def test_flush_settles_what_was_said_and_the_stream_goes_on(engine):
    first = clip("daughter")[: -int(0.3 * RATE)]
    listener = Listener(engine, np.concatenate([first, clip("wound")]))
    listener.stream.heard(len(first))
    listener.stream.flush()
    listener.until(lambda event: listener.words == DAUGHTER)
    assert listener.finish() == DAUGHTER + WOUND


def test_speakers_at_once_get_only_their_own_words(engine):
    said = [("wound", WOUND), ("daughter", DAUGHTER)] * 3
    listeners = [Listener(engine, np.concatenate([clip(name), silence(1)])[: 5 * RATE]) for name, _ in said]
    for samples in range(0, 5 * RATE, 800):
        for listener in listeners:
            listener.stream.heard(min(samples, len(listener.pcm)))
    assert [listener.finish() for listener in listeners] == [expected for _, expected in said]


@pytest.mark.parametrize("live", [True, False])
def test_a_backlog_is_heard_whole(engine, live):
    audio = np.concatenate([clip("wound"), silence(3), clip("daughter"), silence(30)] * 4)
    assert Listener(engine, audio, live=live).finish() == (WOUND + DAUGHTER) * 4


def test_a_failure_ends_that_stream_and_no_other(engine):
    broken = Listener(engine, clip("wound"))
    broken.stream.heard(len(broken.pcm) + 1)
    assert isinstance(broken.until(lambda event: False).error, AssertionError)
    assert Listener(engine, clip("daughter")).finish() == DAUGHTER
    assert broken.events.empty()


def test_a_cancelled_stream_says_no_more_and_is_freed(engine):
    listener = Listener(engine, clip("no-pause"))
    listener.stream.heard(len(listener.pcm))
    listener.stream.stop()
    listener.stream.cancel()
    told, stream = listener.events.qsize(), weakref.ref(listener.stream)
    del listener.stream
    for _ in range(20):
        Listener(engine, clip("no"), live=False).finish()
        gc.collect()
        if stream() is None:
            break
    assert stream() is None
    assert listener.events.qsize() == told
