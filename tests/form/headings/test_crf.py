from itertools import pairwise, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bedside.form.headings.crf import forward_backward

CLASSES = 3


def by_listing_every_path(scores, transitions):
    probabilities, counts = np.zeros_like(scores), np.zeros_like(transitions)
    for path in product(range(CLASSES), repeat=len(scores)):
        weight = np.exp(
            scores[range(len(path)), path].sum() + sum(transitions[step] for step in pairwise(path))
        )
        probabilities[range(len(path)), path] += weight
        for step in pairwise(path):
            counts[step] += weight
    total = probabilities[0].sum()
    return probabilities / total, counts / total


@given(st.lists(st.integers(1, 4), min_size=1, max_size=3), st.integers(0, 1000))
def test_forward_backward_agrees_with_listing_every_path(lengths, seed):
    random = np.random.default_rng(seed)
    sentences = [random.normal(size=(length, CLASSES)) for length in lengths]
    transitions = random.normal(size=(CLASSES, CLASSES))
    expected = [by_listing_every_path(scores, transitions) for scores in sentences]

    probabilities, counts = forward_backward(np.vstack(sentences), lengths, transitions)

    assert np.allclose(probabilities, np.vstack([one for one, _ in expected]), atol=1e-4)
    assert np.allclose(counts, sum(one for _, one in expected), atol=1e-4)
