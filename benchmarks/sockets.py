"""What the server itself costs, with the recogniser replaced by one that answers at once.

python -m benchmarks.sockets [--sockets 1] [--seconds 10] [--frame-ms 20] [--no-finals]

Each socket sends 16 kHz audio at speaking pace. Every 0.2 s the stand-in drafts the count of samples that
it has heard, and twice a second it settles a few words, which are stored and get concepts and a form.
"""

import argparse
import asyncio
import json
import multiprocessing
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from websockets.asyncio.client import connect

from bedside.pipeline.events import Draft, Final, Finished
from bedside.pipeline.interpretation import Interpreter
from bedside.records.store import Records
from bedside.resources import CLIENT
from bedside.service.stages import Loaded, Stages
from bedside.settings import Settings
from bedside.transcript import Segment
from bedside.web import server
from tests.serving import free_port

RATE = 16_000
DRAFT_SAMPLES = RATE // 5
FINAL_SAMPLES = RATE // 2
WORDS = (CLIENT / "sample.txt").read_text("utf-8").split()


class InstantStream:
    lag_seconds = 0

    def __init__(self, on_event, finals):
        self._on_event = on_event
        self._finals = finals
        self._settled = 0

    def heard(self, samples):
        if samples and samples % DRAFT_SAMPLES == 0:
            self._on_event(Draft(str(samples)))
        # Real words settle a second or so after they are said.
        if self._finals and samples >= (self._settled + 3) * FINAL_SAMPLES:
            index, first = self._settled, 2 * self._settled % len(WORDS)
            text = " ".join(WORDS[first : first + 2])
            self._on_event(Final(Segment(index, index / 2, index / 2 + 0.5, text, text), ""))
            self._settled += 1

    def stop(self):
        self._on_event(Finished())

    def cancel(self):
        pass


class InstantEngine:
    def __init__(self, finals):
        self.description = {"model": "none"}
        self._finals = finals

    def listen(self, read, on_event, **_):
        return InstantStream(on_event, self._finals)

    def close(self):
        pass


def serve(settings, finals, ready):
    def load(stages, _):
        stages.provide(Loaded(InstantEngine(finals), Interpreter.load(settings)))
        ready.set()

    Stages.start_loading = load
    server.serve(settings)


async def speak(address, token, seconds, frame_samples, delays):
    sent_at = {}

    async def listen(socket):
        async for message in socket:
            frame = json.loads(message)
            assert frame["type"] != "error", frame
            count = int(frame["text"]) if frame["type"] == "partial" else frame.get("samples")
            if count in sent_at:
                delays[frame["type"]].append(time.perf_counter() - sent_at[count])

    await asyncio.sleep(np.random.random())
    async with connect(
        address, additional_headers={"Authorization": f"Bearer {token}"}, proxy=None
    ) as socket:
        await socket.send(json.dumps({"type": "start", "sample_rate": RATE}))
        await socket.recv()
        listening, start = asyncio.create_task(listen(socket)), time.perf_counter()
        for count in range(frame_samples, seconds * RATE + 1, frame_samples):
            await asyncio.sleep(start + count / RATE - time.perf_counter())
            sent_at[count] = time.perf_counter()
            await socket.send(bytes(2 * frame_samples))
        await socket.send(json.dumps({"type": "stop"}))
        await listening


async def measure(process, address, token, arguments):
    delays = {"partial": [], "ack": []}
    before = sum(process.cpu_times()[:2])
    job = address, token, arguments.seconds, RATE * arguments.frame_ms // 1000, delays
    await asyncio.gather(*(speak(*job) for _ in range(arguments.sockets)))
    cpu = (sum(process.cpu_times()[:2]) - before) / arguments.sockets / arguments.seconds
    print(f"{cpu:.2%} of a core for each socket; {process.memory_info().rss / 1e6:.0f} MB resident")
    for kind, seconds in delays.items():
        p50, p95 = 1000 * np.percentile(seconds, [50, 95])
        print(f"frame sent to {kind} received: p50 {p50:.1f} ms, p95 {p95:.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sockets", type=int, default=1)
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--frame-ms", type=int, default=20, choices=[20, 40, 100, 200])

    parser.add_argument("--finals", action=argparse.BooleanOptionalAction, default=True)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data=Path(folder), port=free_port())
        with Records.open(settings) as records:
            token = records.tokens.create("benchmark", ["main"], by="console:benchmark")
        ready = multiprocessing.Event()
        child = multiprocessing.Process(target=serve, args=[settings, arguments.finals, ready])
        child.start()
        try:
            assert ready.wait(120), "the server did not start"
            address = f"ws://127.0.0.1:{settings.port}/v1/stream"
            asyncio.run(measure(psutil.Process(child.pid), address, token, arguments))
        finally:
            child.terminate()
            child.join()


if __name__ == "__main__":
    main()
