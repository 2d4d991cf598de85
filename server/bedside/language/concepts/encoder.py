"""Sentence embeddings from a small model on ONNX Runtime."""

from functools import lru_cache

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from bedside.hub import fetch

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
MASK = "[MASK]"
DIMENSIONS = 384

Vectors = NDArray[np.float32]

_MAX_TOKENS = 96
_REMEMBERED_TEXTS = 4096


class Encoder:
    """Thread-safe. Texts go through one at a time: in a quantised batch, each would sway the others."""

    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_file(str(fetch(REPOSITORY, "tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._mask_id = self._tokenizer.token_to_id(MASK)
        self.model_path = fetch(REPOSITORY, "onnx/model_quantized.onnx")
        options = onnxruntime.SessionOptions()
        # The cores belong to the recogniser.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(self.model_path, options, ["CPUExecutionProvider"])
        self.remembered = lru_cache(_REMEMBERED_TEXTS)(self.text)

    def text(self, text: str) -> Vectors:
        return self.text_and_gap(text)[0]

    def text_and_gap(self, text: str) -> tuple[Vectors, Vectors]:
        """Unit vectors for what the text is about, and for the place that `MASK` holds in it."""
        ids = self._tokenizer.encode(text).ids
        row = np.array([ids], dtype=np.int64)
        inputs = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        tokens = self._session.run(None, inputs)[0][0]
        whole = tokens.mean(axis=0)
        gap = tokens[ids.index(self._mask_id)] - whole if self._mask_id in ids else whole
        return unit(whole), unit(gap)


def unit(vector: Vectors) -> Vectors:
    return vector / np.float32(np.linalg.norm(vector) or 1)
