"""A client of `/v1/stream`."""

import io
import json
import wave

import numpy as np
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.serving import PATIENCE_SECONDS
from tests.sounds import words

RATE = 16_000
# The words of two clips that even the smallest model always hears.
DAUGHTER = ["will", "visit", "tomorrow", "morning"]
WOUND = ["his", "left", "leg", "clean", "dry"]


def clear_words(text):
    return [word for word in words(text) if word in DAUGHTER + WOUND]


def silence(seconds, rate=RATE):
    return np.zeros(round(seconds * rate), np.int16)


def audio_of(client, handover):
    with wave.open(
        io.BytesIO(client.get(f"/v1/handovers/{handover}/audio").raise_for_status().content)
    ) as file:
        return np.frombuffer(file.readframes(file.getnframes()), np.int16)


class Socket:
    """Keeps every frame that it reads in `frames`. It sends the server's token, or a client's headers."""

    def __init__(self, server, client=None, **options):
        headers = {"Authorization": f"Bearer {server.token}"}
        if client is not None:
            sent = client.build_request("GET", "/").headers
            headers = {name: sent[name] for name in ("Authorization", "Cookie", "Origin") if name in sent}
        address = f"ws{server.url.removeprefix('http')}/v1/stream"
        options = {"max_size": None, "max_queue": None, "proxy": None, **options}
        self.connection = connect(address, additional_headers=headers, **options).__enter__()
        self.frames = []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.connection.close()

    def say(self, kind, **fields):
        self.connection.send(json.dumps({"type": kind, **fields}))

    def start(self, **fields):
        """Returns the answer: `ready` or `error`."""
        self.say("start", **{"sample_rate": RATE, "format": "pcm_s16le", **fields})
        answer = self.next()
        self.handover = answer.get("handover")
        return answer

    def play(self, samples, frame_samples=3200):
        for first in range(0, len(samples), frame_samples):
            self.connection.send(samples[first : first + frame_samples].tobytes())

    def next(self, timeout=PATIENCE_SECONDS):
        self.frames.append(json.loads(self.connection.recv(timeout)))
        return self.frames[-1]

    def until(self, kind, **fields):
        for _ in range(20 * PATIENCE_SECONDS):
            frame = self.next()
            if frame["type"] == kind and fields.items() <= frame.items():
                return frame
            assert frame["type"] not in ("error", "done"), frame
        raise AssertionError(f"no {kind} frame came")

    def until_closed(self):
        """Returns the last frame."""
        try:
            while True:
                self.next()
        except ConnectionClosed:
            return self.frames[-1] if self.frames else None

    def finish(self):
        """Stops, and returns the text."""
        self.say("stop")
        assert self.until_closed() == {"type": "done"}, self.frames[-1]
        return self.text

    def of_type(self, kind):
        return [frame for frame in self.frames if frame["type"] == kind]

    @property
    def text(self):
        texts = {frame["segment"]: frame["text"] for frame in self.of_type("final")}
        return " ".join(texts[index] for index in range(len(texts)))


def record(server, samples, client=None, **start):
    """Records a whole handover, and returns its socket."""
    with Socket(server, client) as socket:
        assert socket.start(**start)["type"] == "ready", socket.frames
        socket.play(samples)
        socket.finish()
    return socket
