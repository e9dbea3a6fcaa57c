"""Whisper checkpoints in safetensors, converted once for CTranslate2 without torch."""

import hashlib
import json
import os
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from audio.errors import AudioError

_FORMAT = 1

Weights = dict[str, NDArray[Any]]


def converted(source: Path) -> Path:
    """A CTranslate2 folder for the checkpoint. It appears whole or not at all."""
    files = sorted(source.glob("model*.safetensors"))
    files = [file for file in files if "fp32" not in file.name]
    if not files or not all((source / name).exists() for name in ("config.json", "tokenizer.json")):
        raise AudioError(
            f"{source} is not a Whisper model: it needs tokenizer.json, config.json and "
            "either model.bin or model.safetensors."
        )
    identity = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime) for file in files]
    digest = hashlib.sha256(repr((_FORMAT, identity)).encode()).hexdigest()[:16]
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    target = cache / "holdless" / "whisper" / digest
    if target.exists():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock"), timeout=600):
        if not target.exists():
            partial = target.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            _write(source, files, partial)
            partial.rename(target)
    return target


def _write(source: Path, files: list[Path], folder: Path) -> None:
    from ctranslate2.specs import WhisperSpec
    from tokenizers import Tokenizer

    try:
        from safetensors.numpy import load_file
    except ImportError:
        raise AudioError("Local Whisper needs the local extra: install holdless[local].") from None

    config = json.loads((source / "config.json").read_bytes())
    weights = {
        name.removeprefix("model."): value.astype(np.float32)
        for file in files
        for name, value in load_file(file).items()
    }
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _fill_encoder(spec.encoder, weights)
    _fill_decoder(spec.decoder, weights)

    ids = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    tokens += [f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens)
    generation = source / "generation_config.json"
    config |= json.loads(generation.read_bytes()) if generation.exists() else {}
    spec.config.suppress_ids = config.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = config.get("begin_suppress_tokens") or []
    spec.config.lang_ids = list(range(ids["<|startoftranscript|>"] + 1, ids["<|translate|>"]))
    spec.config.alignment_heads = config.get("alignment_heads") or []
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")


def _fill_encoder(encoder: Any, weights: Weights) -> None:
    _fill_linear(encoder.conv1, weights, "encoder.conv1")
    _fill_linear(encoder.conv2, weights, "encoder.conv2")
    _fill_stack(encoder, weights, "encoder")


def _fill_decoder(decoder: Any, weights: Weights) -> None:
    decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    decoder.projection.weight = weights.get("proj_out.weight", decoder.embeddings.weight)
    _fill_stack(decoder, weights, "decoder")
    for index, layer in enumerate(decoder.layer):
        name = f"decoder.layers.{index}.encoder_attn"
        query, key_and_value, output = layer.attention.linear
        _fill_linear(query, weights, f"{name}.q_proj")
        _fill_linear(key_and_value, weights, f"{name}.k_proj", f"{name}.v_proj")
        _fill_linear(output, weights, f"{name}.out_proj")
        _fill_norm(layer.attention.layer_norm, weights, f"{name}_layer_norm")


def _fill_stack(stack: Any, weights: Weights, side: str) -> None:
    stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
    _fill_norm(stack.layer_norm, weights, f"{side}.layer_norm")
    for index, layer in enumerate(stack.layer):
        name = f"{side}.layers.{index}"
        inputs, output = layer.self_attention.linear
        _fill_linear(inputs, weights, *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        _fill_linear(output, weights, f"{name}.self_attn.out_proj")
        _fill_norm(layer.self_attention.layer_norm, weights, f"{name}.self_attn_layer_norm")
        _fill_linear(layer.ffn.linear_0, weights, f"{name}.fc1")
        _fill_linear(layer.ffn.linear_1, weights, f"{name}.fc2")
        _fill_norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")


def _fill_linear(layer: Any, weights: Weights, *names: str) -> None:
    """One layer from several that share an input. Whisper's keys have no bias."""
    matrices = [weights[f"{name}.weight"] for name in names]
    biases = [
        weights.get(f"{name}.bias", np.zeros(len(matrix), np.float32))
        for name, matrix in zip(names, matrices, strict=True)
    ]
    layer.weight, layer.bias = np.concatenate(matrices), np.concatenate(biases)


def _fill_norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
