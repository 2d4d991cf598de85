"""Whisper on CTranslate2, at the full window, which a GPU can afford."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from ctranslate2 import StorageView
from ctranslate2.models import Whisper

from bedside.audio.samples import Samples
from bedside.speech.features import (
    FRAMES_PER_POSITION,
    POSITIONS_PER_SECOND,
    SAMPLES_PER_POSITION,
    WINDOW_POSITIONS,
    Features,
)
from bedside.speech.network import Decoded
from bedside.speech.vocabulary import Tokens, Vocabulary


class CTranslate2Network:
    """Thread-safe. It also runs on a CPU, in int8, where its tests run."""

    has_short_window = False

    def __init__(self, folder: Path, device: str) -> None:
        self.vocabulary = Vocabulary(folder)
        self._model = Whisper(str(folder), device, compute_type="float16" if device == "cuda" else "int8")
        self._features = Features(self._model.n_mels)

    def hear(
        self, audio: Samples, opening: Tokens, prefix: Tokens, *, full_window: bool
    ) -> "CTranslate2Hearing":
        encoded = self._model.encode(StorageView.from_array(self._features(audio, WINDOW_POSITIONS)))
        return CTranslate2Hearing(
            self._model, encoded, math.ceil(len(audio) / SAMPLES_PER_POSITION), opening, prefix
        )


class CTranslate2Hearing:
    def __init__(
        self, model: Whisper, encoded: StorageView, spoken: int, opening: Tokens, prefix: Tokens
    ) -> None:
        self._model = model
        self._encoded = encoded
        self._spoken = spoken
        self._opening = opening
        self._prefix = prefix

    def decode(self, *, beam_size: int, max_tokens: int, guess: Tokens) -> Decoded:
        steps = len(self._prefix) + max_tokens
        result = self._model.generate(
            self._encoded,
            [[*self._opening, *self._prefix]],
            beam_size=beam_size,
            # It takes no more steps than half of this, nor than what the opening leaves of it.
            max_length=max(2 * steps, len(self._opening) + steps),
            suppress_blank=False,  # Noise must be able to end with no words.
        )[0]
        tokens = tuple(result.sequences_ids[0][len(self._prefix) :][:max_tokens])
        return self._align(tokens) if tokens else Decoded((), [], [0.0])

    def log_likelihoods(self, continuations: Sequence[Tokens]) -> list[float]:
        return [
            float(np.log(np.add(self._align(tokens).probabilities, 1e-30)).sum()) for tokens in continuations
        ]

    def _align(self, tokens: Tokens) -> Decoded:
        start = list(self._opening[:-1])  # `align` adds the last token of the opening itself.
        frames = self._spoken * FRAMES_PER_POSITION
        result = self._model.align(self._encoded, start, [[*self._prefix, *tokens]], frames)[0]
        first_positions = dict(reversed(result.alignments))
        known = len(self._prefix)
        times = [first_positions.get(known + n, 0) / POSITIONS_PER_SECOND for n in range(len(tokens) + 1)]
        return Decoded(tokens, result.text_token_probs[known:], times)
