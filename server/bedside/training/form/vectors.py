"""Distils a sentence encoder into the tagger's small table of word vectors."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import onnxruntime
from tokenizers import Tokenizer
from wordfreq import top_n_list

from bedside.form.headings.hashing import Floats, hashes
from bedside.form.headings.tokens import tokenize
from bedside.form.headings.vectors import DIMENSIONS, INT8_SCALE, WordVectors
from bedside.hub import fetch
from bedside.language.lexicon import Lexicon
from bedside.language.spellings import load_spellings, zipf
from bedside.training.form.examples import packaged_examples

ENCODER = "Xenova/all-MiniLM-L6-v2"
COMMON_WORDS = 30_000
_BATCH_WORDS = 256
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

    vectors = _reduced(_encoded(words), [word in ward_words for word in words])
    return WordVectors(
        keys,
        np.round(np.pad(vectors, ((0, 1), (0, 0))) * INT8_SCALE).astype(np.int8),
        np.array([*(max(zipf(word), _LEAST_ZIPF) for word in words), 0], dtype=np.float16),
    )


def _encoded(words: Sequence[str]) -> Floats:
    tokenizer = Tokenizer.from_file(str(fetch(ENCODER, "tokenizer.json")))
    tokenizer.no_padding()
    encoder = onnxruntime.InferenceSession(fetch(ENCODER, "onnx/model_quantized.onnx"))
    pieces = [encoding.ids for encoding in tokenizer.encode_batch(list(words))]
    by_length = defaultdict(list)
    for index, ids in enumerate(pieces):
        by_length[len(ids)].append(index)

    vectors = {}
    for indexes in by_length.values():
        for start in range(0, len(indexes), _BATCH_WORDS):
            batch = indexes[start : start + _BATCH_WORDS]
            ids = np.array([pieces[index] for index in batch], dtype=np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
            vectors.update(zip(batch, encoder.run(None, inputs)[0].mean(axis=1), strict=True))
    return _unit_length(np.array([vectors[index] for index in range(len(words))]))


def _reduced(vectors: Floats, is_ward_word: Sequence[bool]) -> Floats:
    """Keeps the directions in which a ward's words differ most, half whitened."""
    sample = vectors[np.array(is_ward_word)]
    centre = sample.mean(axis=0)
    _, spreads, directions = np.linalg.svd(sample - centre, full_matrices=False)
    return _unit_length((vectors - centre) @ directions[:DIMENSIONS].T / np.sqrt(spreads[:DIMENSIONS]))


def _unit_length(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return scaled
