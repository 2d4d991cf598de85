"""A linear-chain conditional random field: its weights, and the forward-backward pass."""

import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from bedside.errors import BedsideError
from bedside.form.headings.arrays import Floats, Hashes, rows_of, write_arrays
from bedside.form.headings.features import Features

# Raised whenever the features change, since older weights would then be read wrongly.
FORMAT = 1


@dataclass(frozen=True, eq=False)
class Weights:
    """The last axis of each array is the class."""

    keys: Hashes  # sorted
    hashed: Floats  # a row for each key, then one of zeros for every other feature
    dense: Floats
    transitions: Floats
    gains: Floats  # multiply the probabilities before the likeliest class is taken

    @classmethod
    def read(cls, path: Path) -> Self:
        advice = "Delete it, or make it again with `bedside train form`."
        try:
            with path.open("rb") as file, np.load(file) as arrays:
                if arrays["format"] != FORMAT:
                    raise BedsideError(f"{path} was trained by another version of Bedside. {advice}")
                hashed = arrays["hashed"] * arrays["step"]
                return cls(arrays["keys"], hashed, arrays["dense"], arrays["transitions"], arrays["gains"])
        except (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile, zlib.error) as error:
            raise BedsideError(f"Cannot read the tagger's weights in {path}. {advice}") from error

    def write(self, path: Path) -> None:
        """The largest table is rounded to a byte a weight."""
        step = np.abs(self.hashed).max() / np.iinfo(np.int8).max
        write_arrays(
            path,
            format=FORMAT,
            keys=self.keys,
            hashed=np.round(self.hashed / step).astype(np.int8),
            step=step,
            dense=self.dense,
            transitions=self.transitions,
            gains=self.gains,
        )

    def classify(self, features: Features) -> list[int]:
        """The class of each token of a sentence."""
        scores = self.hashed[rows_of(self.keys, features.hashed)].sum(axis=1) + features.dense @ self.dense
        probabilities, _ = forward_backward(scores, [len(scores)], self.transitions)
        classes: list[int] = (probabilities * self.gains).argmax(axis=1).tolist()
        return classes


def forward_backward(scores: Floats, lengths: Sequence[int], transitions: Floats) -> tuple[Floats, Floats]:
    """The probability of each class for each token, and the expected count of each transition.

    `scores` has a row for each token of several sentences laid end to end.
    """
    class_count = len(transitions)
    is_token = np.arange(max(lengths)) < np.array(lengths)[:, None]
    padded = np.ones((*is_token.shape, class_count), dtype=np.float32)
    padded[is_token] = np.exp(scores - scores.max(axis=1, keepdims=True))
    # From here the axes are place in the sentence, sentence and class.
    evidence, present = padded.swapaxes(0, 1).copy(), is_token.T[:, :, None]
    moves = np.exp(transitions)

    forward = np.empty_like(evidence)
    for place in range(len(evidence)):
        reached = evidence[place] * (forward[place - 1] @ moves if place else 1)
        total = reached.sum(axis=1, keepdims=True)
        forward[place] = reached / total
        evidence[place] /= total

    backward = np.ones_like(evidence)
    for place in range(len(evidence) - 1, 0, -1):
        backward[place - 1] = np.where(present[place], (evidence[place] * backward[place]) @ moves.T, 1)

    leaving = forward[:-1].reshape(-1, class_count)
    arriving = (evidence * backward * present)[1:].reshape(-1, class_count)
    return (forward * backward).swapaxes(0, 1)[is_token], moves * (leaving.T @ arriving)
