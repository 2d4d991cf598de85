"""Plays recordings at speaking pace to Bedside and to WhisperLive, and compares the waits.

python -m benchmarks.live --peer PEER_ENVIRONMENT/bin/python RECORDING.wav...

Each recording has its reference text beside it, as RECORDING.txt. docs/speed.md has the method.
"""

import argparse
import asyncio
import json
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from rich.console import Console
from rich.table import Table
from websockets.asyncio.client import connect

from bedside.audio.samples import RATE, to_pcm
from bedside.scoring.options import Options
from bedside.scoring.scores import score_pairs
from benchmarks.live.delays import Screen, delays, word_ends, words_of
from benchmarks.live.servers import Bedside, WhisperLive, running
from benchmarks.recordings import plain_words, read_audio, reference_of

FRAME_SAMPLES = RATE // 25  # 40 ms, as the page sends
QUIET_SECONDS = 6  # with no change in the text, after which a server has caught up
WARM_UP_SECONDS = 3


class Call:
    """One recording, played to one server."""

    def __init__(self, server, process):
        self.screens = []
        self.cpu_seconds = 0.0  # until the text stopped changing
        self._server = server
        self._process = process

    async def play(self, audio):
        async with connect(
            self._server.url, additional_headers=self._server.headers, ping_interval=None
        ) as socket:
            await socket.send(self._server.start_frame())
            while not self._server.is_ready(json.loads(await socket.recv())):
                pass
            self._started, self._cpu_before = time.perf_counter(), self._cpu()
            listening = asyncio.create_task(self._listen(socket))
            pcm, sent = to_pcm(audio), 0
            while sent < len(pcm) or not (self._server.stop_frame or self._has_caught_up(len(pcm) / RATE)):
                frame, sent = pcm[sent : sent + FRAME_SAMPLES], sent + FRAME_SAMPLES
                await asyncio.sleep(sent / RATE - self._now())
                await socket.send(np.pad(frame, (0, FRAME_SAMPLES - len(frame))).tobytes())
            await (socket.send(self._server.stop_frame) if self._server.stop_frame else socket.close())
            await listening
        return self

    async def _listen(self, socket):
        finals, last = {}, None
        async for message in socket:
            draft = self._server.read(json.loads(message), finals)
            final = " ".join(finals[key] for key in sorted(finals))
            if draft is not None and (final, draft) != last:
                last = final, draft
                self.screens.append(Screen(self._now(), final, draft))
                self.cpu_seconds = self._cpu() - self._cpu_before

    def _has_caught_up(self, audio_seconds):
        return self._now() - max([audio_seconds, *(s.seconds for s in self.screens[-1:])]) > QUIET_SECONDS

    def _now(self):
        return time.perf_counter() - self._started

    def _cpu(self):
        return sum(self._process.cpu_times()[:4])


async def play_at_once(server, process, audio, speakers):
    async def play(speaker):
        await asyncio.sleep(speaker * 1.3)  # so that they do not pause in step
        return await Call(server, process).play(audio)

    return await asyncio.gather(*map(play, range(speakers)))


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def measure(server, recordings, speakers, folder):
    shown, final, pairs, cpu_seconds, audio_seconds = [], [], [], 0, 0
    timed_words = {path: plain_words(path) for path in recordings}
    with running(server, folder / "server.log") as child:
        process = psutil.Process(child.pid)
        asyncio.run(Call(server, process).play(read_audio(recordings[0])[: WARM_UP_SECONDS * RATE]))
        for path in recordings:
            audio, reference = read_audio(path), reference_of(path)
            ends = word_ends(words_of(reference), timed_words[path])
            calls = asyncio.run(play_at_once(server, process, audio, speakers))
            for call in calls:
                waits = delays(words_of(reference), ends, call.screens)
                shown.extend(waits[0])
                final.extend(waits[1])
                pairs.append((reference, f"{call.screens[-1].final} {call.screens[-1].draft}"))
            cpu_seconds += max(call.cpu_seconds for call in calls)
            audio_seconds += speakers * len(audio) / RATE
        memory = peak_megabytes(process)
    return {
        "shown p50, s": np.median(shown),
        "shown p95, s": np.percentile(shown, 95),
        "final p50, s": np.median(final),
        "CPU s per s": cpu_seconds / audio_seconds,
        "peak MB": memory,
        "WER %": 100 * score_pairs(pairs, Options("clinical")).total.wer,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recordings", nargs="+", type=Path)
    parser.add_argument("--peer", help="the Python of an environment that holds whisper-live")
    parser.add_argument("--speakers", type=int, default=1, help="at once, for Bedside; the peer has one")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ours = measure(Bedside(folder), arguments.recordings, arguments.speakers, folder)
        rows = {Bedside.name: ours}
        if arguments.peer:
            rows[WhisperLive.name] = peer = measure(
                WhisperLive(arguments.peer), arguments.recordings, 1, folder
            )
            rows["Ratio"] = {key: peer[key] / ours[key] for key in ours}
    table = Table("", *ours)
    for name, row in rows.items():
        table.add_row(name, *(f"{value:.{0 if value > 100 else 2}f}" for value in row.values()))
    Console(width=120).print(table)


if __name__ == "__main__":
    main()
