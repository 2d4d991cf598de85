"""Turns a Whisper model in Transformers form into CTranslate2 form, with NumPy in place of torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 - teaches NumPy the bfloat16 in which many fine-tuned models are saved
import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

TIMESTAMP_STEP_SECONDS = 0.02
Weights = dict[str, NDArray[np.float32]]


def convert(source: Path, target: Path, quantization: str) -> None:
    """Writes the model in `source` into the existing folder `target`."""
    config = json.loads((source / "config.json").read_bytes())
    if config.get("model_type") != "whisper":
        raise ValueError("its config.json does not describe a Whisper model")
    weights = {
        name.removeprefix("model."): tensor.astype(np.float32, copy=False)
        for shard in sorted(source.glob("model*.safetensors"))
        for name, tensor in load_file(shard).items()
    }
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _fill_stack(spec.encoder, weights, "encoder")
    _fill_stack(spec.decoder, weights, "decoder")
    _fill_linear(spec.encoder.conv1, weights, "encoder.conv1")
    _fill_linear(spec.encoder.conv2, weights, "encoder.conv2")
    spec.decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights.get("proj_out.weight", spec.decoder.embeddings.weight)
    _fill_config(spec.config, config | json.loads((source / "generation_config.json").read_bytes()))
    spec.register_vocabulary(_vocabulary(source / "tokenizer.json", config["vocab_size"]))
    spec.validate()
    spec.optimize(quantization)
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _fill_stack(spec: Any, weights: Weights, stack: str) -> None:
    spec.position_encodings.encodings = weights[f"{stack}.embed_positions.weight"]
    _fill_norm(spec.layer_norm, weights, f"{stack}.layer_norm")
    for number, layer in enumerate(spec.layer):
        name = f"{stack}.layers.{number}"
        _fill_attention(layer.self_attention, weights, f"{name}.self_attn", ("qkv", ["out"]))
        if stack == "decoder":
            _fill_attention(layer.attention, weights, f"{name}.encoder_attn", ("q", "kv", ["out"]))
        _fill_linear(layer.ffn.linear_0, weights, f"{name}.fc1")
        _fill_linear(layer.ffn.linear_1, weights, f"{name}.fc2")
        _fill_norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")


def _fill_attention(spec: Any, weights: Weights, name: str, fused: tuple[str | list[str], ...]) -> None:
    for linear, parts in zip(spec.linear, fused, strict=True):
        _fill_linear(linear, weights, *(f"{name}.{part}_proj" for part in parts))
    _fill_norm(spec.layer_norm, weights, f"{name}_layer_norm")


def _fill_linear(spec: Any, weights: Weights, *names: str) -> None:
    matrices = [weights.pop(f"{name}.weight") for name in names]
    spec.weight = np.concatenate(matrices)
    no_bias = np.zeros(len(matrices[0]), np.float32)  # Whisper's key projections have none.
    spec.bias = np.concatenate([weights.get(f"{name}.bias", no_bias) for name in names])


def _fill_norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def _fill_config(target: Any, config: dict[str, Any]) -> None:
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    upper_half = [[layer, head] for layer in range(layers // 2, layers) for head in range(heads)]
    target.suppress_ids = config.get("suppress_tokens") or []
    target.suppress_ids_begin = config.get("begin_suppress_tokens") or []
    target.alignment_heads = config.get("alignment_heads") or upper_half
    target.lang_ids = sorted(config.get("lang_to_id", {}).values())


def _vocabulary(tokenizer_file: Path, size: int) -> list[str]:
    ids = Tokenizer.from_file(str(tokenizer_file)).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)[:size]
    # Older tokenizer files leave out the timestamps.
    return tokens + [f"<|{step * TIMESTAMP_STEP_SECONDS:.2f}|>" for step in range(size - len(tokens))]
