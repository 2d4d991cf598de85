"""Distils a sentence encoder into the tagger's small table of word vectors."""

from collections.abc import Sequence

import numpy as np
from wordfreq import top_n_list

from bedside.form.headings.arrays import Floats, hashes
from bedside.form.headings.tokens import tokenize
from bedside.form.headings.vectors import DIMENSIONS, INT8_SCALE, WordVectors
from bedside.language.concepts.encoder import Encoder
from bedside.language.lexicon import Lexicon
from bedside.language.spellings import load_spellings, zipf
from bedside.training.form.examples import packaged_examples

COMMON_WORDS = 30_000
# Zero is kept for words that are not in the table.
_LEAST_ZIPF = 1


def build_vectors(lexicon: Lexicon) -> WordVectors:
    """Vectors for common English and medical words. No hospital's or public handovers are read."""
    texts = [example.text for example in packaged_examples()] + list(lexicon.vocabulary.terms)
    ward_words = {token.text.lower() for text in texts for token in tokenize(text)}
    medical = {word for word in load_spellings().medical if zipf(word)}
    words = sorted(ward_words | medical | set(top_n_list("en", COMMON_WORDS)))
    keys, firsts = np.unique(hashes(words), return_index=True)
    words = [words[index] for index in firsts]

    encoded = np.array(list(map(Encoder().text, words)))
    vectors = _reduced(encoded, [word in ward_words for word in words])
    return WordVectors(
        keys,
        np.round(np.pad(vectors, ((0, 1), (0, 0))) * INT8_SCALE).astype(np.int8),
        np.array([*(max(zipf(word), _LEAST_ZIPF) for word in words), 0], dtype=np.float16),
    )


def _reduced(vectors: Floats, is_ward_word: Sequence[bool]) -> Floats:
    """Keeps the directions in which a ward's words differ most, half whitened."""
    sample = vectors[np.array(is_ward_word)]
    centre = sample.mean(axis=0)
    _, spreads, directions = np.linalg.svd(sample - centre, full_matrices=False)
    reduced: Floats = (vectors - centre) @ directions[:DIMENSIONS].T / np.sqrt(spreads[:DIMENSIONS])
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True)
    return reduced
