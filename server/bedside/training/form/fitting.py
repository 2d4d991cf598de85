"""Fits the tagger's weights by AdaGrad with dropout."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from bedside.form.headings.arrays import Floats, Hashes, rows_of
from bedside.form.headings.crf import Weights, forward_backward
from bedside.form.headings.features import CONTEXT_TOKENS, DENSE_FEATURES, Features, Featurizer
from bedside.form.headings.labels import CLASSES
from bedside.form.headings.tokens import sentences, tokenize
from bedside.scoring.annotations import token_labels
from bedside.training.form.examples import Example
from bedside.training.form.variation import Labelled, as_if_heard

EPOCHS = 12
BATCH_SENTENCES = 32
LEARNING_RATE = 0.15
HASHED_DROPOUT = 0.55
DENSE_DROPOUT = 0.3
# The right class must win by this much, in log odds.
MARGIN = 1.0
# A feature seen less often is left out.
LEAST_COUNT = 3
# Raises the seldom used headings, which are otherwise missed more often than they are wrongly given.
RARITY_EXPONENT = 0.15
RARITY_SMOOTHING = 40

_CLASS_NUMBERS = {label: number for number, label in enumerate(CLASSES)}


@dataclass(frozen=True, slots=True)
class Sentence:
    features: Features
    classes: NDArray[np.intp]


def prepare(examples: Sequence[Example], featurizer: Featurizer) -> list[list[Sentence]]:
    """The sentences of each example: as it stands, and as if heard in the middle of a round."""
    random = Random(0)
    prepared = []
    for example in examples:
        tokens = tokenize(example.text)
        labels = token_labels([(token.start, token.end) for token in tokens], example.spans)
        labelled = [(token.text, label) for token, label in zip(tokens, labels, strict=True)]
        # Its own last words stand in for the end of the patient before.
        earlier = [token.text for token in tokens[-CONTEXT_TOKENS:]]
        as_heard = _sentences(as_if_heard(labelled, random), earlier, featurizer)
        prepared.append(_sentences(labelled, [], featurizer) + as_heard)
    return prepared


def _sentences(labelled: Labelled, earlier: list[str], featurizer: Featurizer) -> list[Sentence]:
    words = [text for text, _ in labelled]
    classes = np.array([_CLASS_NUMBERS[label] for _, label in labelled])
    return [
        Sentence(featurizer.features(earlier + words[: span.start], words[span]), classes[span])
        for span in sentences(words)
    ]


def fit(prepared: Sequence[list[Sentence]], start: Weights | None = None) -> Weights:
    """Weights for prepared examples, from nothing or going on from `start`. The seed is fixed."""
    training = [sentence for example in prepared for sentence in example]
    random = np.random.default_rng(0)
    weights = _initial_weights(training, start)
    by_length = sorted(training, key=lambda sentence: len(sentence.classes) + 3 * random.random())
    batches = [
        _Batch(by_length[first : first + BATCH_SENTENCES], weights.keys)
        for first in range(0, len(by_length), BATCH_SENTENCES)
    ]
    # One sum of squared gradients serves all the classes of a hashed feature.
    hashed_squares = np.ones((len(weights.hashed), 1), dtype=np.float32)
    dense_squares, transition_squares = np.ones_like(weights.dense), np.ones_like(weights.transitions)
    for epoch in range(EPOCHS):
        rate = LEARNING_RATE * min(1, 2 * (1 - epoch / EPOCHS))
        for index in random.permutation(len(batches)):
            rows = batches[index].rows
            hashed, dense, transitions = batches[index].gradients(weights, random)
            hashed_squares[rows] += (hashed**2).sum(axis=1, keepdims=True) / 2
            dense_squares += dense**2
            transition_squares += transitions**2
            weights.hashed[rows] -= rate * hashed / np.sqrt(hashed_squares[rows])
            weights.hashed[-1] = 0
            weights.dense[:] -= rate * dense / np.sqrt(dense_squares)
            weights.transitions[:] -= rate * transitions / np.sqrt(transition_squares)
    return weights


def _initial_weights(training: Sequence[Sentence], start: Weights | None) -> Weights:
    seen, counts = np.unique(np.vstack([one.features.hashed for one in training]), return_counts=True)
    keys = seen[counts >= LEAST_COUNT]
    if start is not None:
        keys = np.union1d(keys, start.keys)
        hashed = start.hashed[np.append(rows_of(start.keys, keys), -1)]
        return Weights(keys, hashed, start.dense.copy(), start.transitions.copy(), start.gains)

    def zeros(rows: int) -> Floats:
        return np.zeros((rows, len(CLASSES)), dtype=np.float32)

    class_counts = np.bincount(np.concatenate([one.classes for one in training]), minlength=len(CLASSES))
    gains = (class_counts + RARITY_SMOOTHING).astype(np.float32) ** -RARITY_EXPONENT
    return Weights(keys, zeros(len(keys) + 1), zeros(DENSE_FEATURES), zeros(len(CLASSES)), gains)


class _Batch:
    """Sentences laid end to end. `rows` are the rows of the hashed weights that they touch."""

    def __init__(self, batch: Sequence[Sentence], keys: Hashes) -> None:
        rows = rows_of(keys, np.vstack([one.features.hashed for one in batch]))
        self.rows, columns = np.unique(rows.ravel(), return_inverse=True)
        row_starts = np.arange(0, rows.size + 1, rows.shape[1])
        self._hashed = csr_array((np.ones(rows.size, dtype=np.float32), columns, row_starts))
        self._dense = np.vstack([one.features.dense for one in batch])
        self._lengths = [len(one.classes) for one in batch]
        self._right = np.eye(len(CLASSES), dtype=np.float32)[np.concatenate([one.classes for one in batch])]
        self._transitions = np.zeros((len(CLASSES), len(CLASSES)), dtype=np.float32)
        for one in batch:
            np.add.at(self._transitions, (one.classes[:-1], one.classes[1:]), 1)

    def gradients(self, weights: Weights, random: np.random.Generator) -> tuple[Floats, Floats, Floats]:
        """Of the loss, for the hashed, dense and transition weights."""
        self._hashed.data = _dropout_mask(self._hashed.data.shape, HASHED_DROPOUT, random)
        dense = self._dense * _dropout_mask(self._dense.shape, DENSE_DROPOUT, random)
        scores = self._hashed @ weights.hashed[self.rows] + dense @ weights.dense - MARGIN * self._right
        probabilities, transitions = forward_backward(scores, self._lengths, weights.transitions)
        errors = probabilities - self._right
        return self._hashed.T @ errors, dense.T @ errors, transitions - self._transitions


def _dropout_mask(shape: tuple[int, ...], share: float, random: np.random.Generator) -> Floats:
    return (random.random(shape, dtype=np.float32) > share).astype(np.float32) / (1 - share)
