"""Runs the graphs, on a window no longer than the audio.

Whisper expects 30 s, and loops or invents words when it cannot see the padding after the speech.
Padding encodes to nearly the same thing whatever was said, so a cached sample of it, the silent
tail, is spliced into every attention that would have seen it.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from bedside.audio.samples import Samples
from bedside.speech.cpu.search import Node, search
from bedside.speech.cpu.timing import token_starts
from bedside.speech.features import POSITIONS_PER_SECOND, SAMPLES_PER_POSITION, WINDOW_POSITIONS, Features
from bedside.speech.network import Decoded
from bedside.speech.process import release_free_memory
from bedside.speech.vocabulary import Tokens, Vocabulary

Floats = NDArray[np.float32]

PADDING_POSITIONS = POSITIONS_PER_SECOND // 2  # real padding, between the audio and the tail
WIDEST_PROVEN = 768  # small: no larger model has been shown to take the splice
LONG_WINDOW_POSITIONS = 8 * POSITIONS_PER_SECOND
TAIL_STRIDE = 16
TAIL_POSITIONS = np.arange(2 * POSITIONS_PER_SECOND, WINDOW_POSITIONS, TAIL_STRIDE)


def tail_bias(positions: int) -> Floats:
    """Added to attention scores, so that each tail position weighs as much as those it stands for."""
    weights = np.where(positions <= TAIL_POSITIONS, math.log(TAIL_STRIDE), -np.inf)
    return np.concatenate([np.zeros(positions), weights], dtype=np.float32)


def open_session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_cpu_mem_arena = False  # An arena would keep the full window's peak for ever.
    options.enable_mem_pattern = False  # No two passes have the same shape.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Without VNNI instructions, int8 products can overflow unless the runtime is told to take care.
    options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class OnnxNetwork:
    """Thread-safe: passes on different threads run side by side."""

    def __init__(self, folder: Path, threads: int) -> None:
        shape = json.loads((folder / "shape.json").read_bytes())
        self.vocabulary = Vocabulary(folder)
        self.has_short_window = shape["width"] <= WIDEST_PROVEN
        self._features = Features(shape["bands"])
        self._encoder = open_session(folder / "encoder.onnx", threads)
        self._decoder = open_session(folder / "decoder.onnx", threads)
        self._heard_names = [output.name for output in self._encoder.get_outputs()]
        self._past_names = [name.replace("heard/", "past/") for name in self._heard_names]
        self._next_names = [name.replace("heard/", "next/") for name in self._heard_names]
        with np.load(folder / "tail.npz") as tail:
            self._tail = dict(tail)
        self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self._embedding_scales = np.load(folder / "embedding_scales.npy")
        self._positions = np.load(folder / "positions.npy")

    def hear(self, audio: Samples, opening: Tokens, prefix: Tokens, *, full_window: bool) -> "OnnxHearing":
        spoken = math.ceil(len(audio) / SAMPLES_PER_POSITION)
        short = self.has_short_window and not full_window
        positions = min(spoken + PADDING_POSITIONS, WINDOW_POSITIONS) if short else WINDOW_POSITIONS
        if positions > LONG_WINDOW_POSITIONS:
            release_free_memory()  # so that the peak is not stacked on what smaller passes left
        bias = tail_bias(positions)
        heard = self._encoder.run(
            None, {"frames": self._features(audio, positions), "bias": bias, **self._tail}
        )
        state = {"bias": bias, **dict(zip(self._heard_names, heard, strict=True))}
        state |= dict.fromkeys(self._past_names, heard[0][:, :0].copy())
        return OnnxHearing(self, state, spoken, opening, prefix)

    def step(
        self, state: dict[str, Floats], tokens: list[int], places: list[int], mask: Floats, first_row: int
    ) -> list[Floats]:
        """Adds tokens to the state. Gives log-probabilities, likeliest tokens and attention."""
        embedded = self._embeddings[tokens] * self._embedding_scales[tokens, None] + self._positions[places]
        inputs = {**state, "tokens": embedded, "mask": mask, "rows": np.arange(first_row, len(tokens))}
        results = self._decoder.run(
            ["log_probabilities", "likeliest", "attention", *self._next_names], inputs
        )
        state.update(zip(self._past_names, results[3:], strict=True))
        return list(results[:3])


class OnnxHearing:
    """Keeps every path that the decoder has read as one tree, so nothing is worked out twice."""

    def __init__(
        self, network: OnnxNetwork, state: dict[str, Floats], spoken: int, opening: Tokens, prefix: Tokens
    ) -> None:
        self._network = network
        self._unread_state = state
        self._state = dict(state)
        self._opening, self._prefix = opening, prefix
        self._spoken = spoken
        self._stem = opening + prefix
        self._prefix_attention: list[Floats] = []
        self._nodes: dict[Tokens, Node] = {}
        self._slots: dict[Tokens, list[int]] = {(): []}  # where a path's tokens are, after the stem

    def decode(self, *, beam_size: int, max_tokens: int, guess: Tokens) -> Decoded:
        end = self._network.vocabulary.end
        tokens = search(
            self._nodes, self._visit, end=end, beam_size=beam_size, max_tokens=max_tokens, guess=guess
        )
        self._visit([tokens])
        along = [self._nodes[tokens[:length]] for length in range(len(tokens) + 1)]
        starts = token_starts(np.stack(self._prefix_attention + [node.attention for node in along]))
        return Decoded(
            tokens,
            [math.exp(value) for value in self._log_probabilities(tokens)],
            [start / POSITIONS_PER_SECOND for start in starts[len(self._prefix) :]],
            [{token: math.exp(node.log_probabilities[token]) for token in node.likeliest} for node in along],
        )

    def log_likelihoods(self, continuations: Sequence[Tokens]) -> list[float]:
        shared = 0
        while all(
            len(tokens) > shared + 1 and tokens[shared] == continuations[0][shared]
            for tokens in continuations
        ):
            shared += 1
        prefix, rests = (
            self._prefix + continuations[0][:shared],
            [tokens[shared:] for tokens in continuations],
        )
        # This tree has forgotten its unlikely tokens, which would take 200 kB a node to keep.
        fresh = OnnxHearing(self._network, self._unread_state, self._spoken, self._opening, prefix)
        fresh._visit(rests)
        return [sum(fresh._log_probabilities(tokens)) for tokens in rests]

    def _log_probabilities(self, tokens: Tokens) -> list[float]:
        return [self._nodes[tokens[:at]].log_probabilities[token] for at, token in enumerate(tokens)]

    def _visit(self, paths: Iterable[Tokens]) -> None:
        stem = len(self._stem)
        unread_stem = 0 if self._nodes else stem
        new: list[Tokens] = [] if self._nodes else [()]
        for path in paths:
            for length in range(1, len(path) + 1):
                if (part := path[:length]) not in self._slots:
                    self._slots[part] = [*self._slots[part[:-1]], stem + len(self._slots) - 1]
                    new.append(part)
        if not new:
            return
        branches = [path for path in new if path]
        tokens = [*self._stem[:unread_stem], *(path[-1] for path in branches)]
        places = [*range(unread_stem), *(stem + len(path) - 1 for path in branches)]
        mask = np.full((len(tokens), stem + len(self._slots) - 1), -np.inf, np.float32)
        mask[:unread_stem] = np.triu(mask[:unread_stem], 1)
        mask[unread_stem:, :stem] = 0
        for row, path in enumerate(branches, unread_stem):
            mask[row, self._slots[path]] = 0

        first_row = len(tokens) - len(new)
        log_probabilities, likeliest, attention = self._network.step(
            self._state, tokens, places, mask, first_row
        )
        attention = attention[:, :, : self._spoken].swapaxes(0, 1)
        if unread_stem:
            self._prefix_attention = list(attention[first_row - len(self._prefix) : first_row].copy())
        guessed: defaultdict[Tokens, list[int]] = defaultdict(list)
        for path in branches:
            guessed[path[:-1]].append(path[-1])
        for row, path in enumerate(new):
            best = likeliest[row].tolist()
            kept = best + guessed[path]
            chances = dict(zip(kept, log_probabilities[row, kept].tolist(), strict=True))
            self._nodes[path] = Node(chances, best, attention[first_row + row].copy())
