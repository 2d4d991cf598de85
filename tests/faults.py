"""Records a handover while the server is killed, restarted and cut off, as a tablet would ride it out."""

import socket as sockets
import struct
import time
import uuid
from contextlib import suppress

import numpy as np
from websockets.exceptions import ConnectionClosed

from tests.streaming import RATE, Socket, audio_of

FAULTS = ("kill", "drop", "restart")
FRAME_SAMPLES = RATE // 10


def record_through(server, samples, faults, random, speed):
    """Meets each fault at a random place. Checks the audio and the frames, and returns the stored text."""
    key, acknowledged, shown = str(uuid.uuid4()), 0, {}
    places = sorted(random.randrange(len(samples)) for _ in faults)
    for place, fault in [*zip(places, faults, strict=True), (len(samples), None)]:
        with Socket(server) as socket:
            stored = socket.start(key=key)["samples"]
            assert stored >= acknowledged, f"{acknowledged - stored} acknowledged samples were lost"
            for first in range(stored, place, FRAME_SAMPLES):
                socket.connection.send(samples[first : min(first + FRAME_SAMPLES, place)].tobytes())
                time.sleep(FRAME_SAMPLES / RATE / speed)
            if fault:
                _strike(server, socket, fault, random)
            else:
                socket.finish()
        acknowledged = max([stored, *(ack["samples"] for ack in socket.of_type("ack"))])
        for final in socket.of_type("final"):
            first_shown = shown.setdefault((final["segment"], final["revision"]), final["text"])
            assert first_shown == final["text"], "a final changed without a new revision"

    assert acknowledged == len(samples)
    assert np.array_equal(audio_of(server.client(), socket.handover), samples), "the audio differs"
    text = server.client().get(f"/v1/handovers/{socket.handover}").json()["text"]
    assert text == socket.text
    return text


def _strike(server, socket, fault, random):
    if fault == "kill":
        server.kill()
    elif fault == "restart":
        assert server.stop() == 0
    else:
        with suppress(OSError):
            # No closing handshake, and a reset in place of a goodbye.
            socket.connection.socket.setsockopt(
                sockets.SOL_SOCKET, sockets.SO_LINGER, struct.pack("ii", 1, 0)
            )
            socket.connection.socket.shutdown(sockets.SHUT_RDWR)
    with suppress(ConnectionClosed):
        socket.until_closed()
    if fault != "drop":
        server.start()
    # The tablet may come back before the server has transcribed what it holds, or after.
    time.sleep(random.choice([0, 0.2, 1.5]))
