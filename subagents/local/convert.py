"""Turn a checkpoint built like SmolLM2 or SmolLM3, in safetensors, into one quantised GGUF file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from subagents.errors import SubagentError

Weights = NDArray[np.float32]
Config = dict[str, Any]

_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
# Four bits cost a model of this width or less its grammar, and it is quick enough with eight.
_NARROW = 1024
# By `model_type`: the architecture, the tokenizer's splitters, and llama.cpp's name for those.
_FAMILIES = {
    "llama": (gguf.MODEL_ARCH.LLAMA, ["Digits", "ByteLevel"], "smollm"),
    "smollm3": (gguf.MODEL_ARCH.SMOLLM3, ["Split", "ByteLevel"], "smaug-bpe"),
}
# What llama.cpp takes for granted, or this file does not carry over.
_ASSUMED = {"rope_scaling": None, "quantization_config": None, "no_rope_layer_interval": 4}


def convert(checkpoint: Path, target: Path) -> None:
    config = convertible_config(checkpoint, checkpoint.name)
    architecture, _, splitting = _FAMILIES[config["model_type"]]
    # At four bits SmolLM3 often recites a tool's schema where it should call the tool.
    coarse = config["hidden_size"] > _NARROW and config["model_type"] != "smollm3"
    precision = gguf.GGMLQuantizationType.Q4_0 if coarse else gguf.GGMLQuantizationType.Q8_0
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    _add_shape(writer, config)
    _add_vocabulary(writer, checkpoint, config["vocab_size"], splitting)
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    tensors = [each for file in sorted(checkpoint.glob("*.safetensors")) for each in _map(file)]
    for name, stored in track(tensors, "Converting the model", console=Console(stderr=True)):
        if gguf_name := names.get_name(name, try_suffixes=(".weight", ".bias")):
            _add_tensor(writer, gguf_name, _interleave(name, _widen(stored), config), precision)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def convertible_config(checkpoint: Path, name: str) -> Config:
    """The configuration, or a refusal. It needs only the small files, and not the weights."""
    config = _read_json(checkpoint / "config.json")
    if cause := _obstacle(config, checkpoint):
        raise SubagentError(
            f"Only models built like SmolLM2 or SmolLM3 can be converted, and {name} {cause}: "
            "name a GGUF file instead."
        )
    config.setdefault("num_key_value_heads", config["num_attention_heads"])
    return config


def _obstacle(config: Config, checkpoint: Path) -> str | None:
    if config.get("model_type") not in _FAMILIES:
        return f"is of the type {config.get('model_type')}"
    for key, assumed in _ASSUMED.items():
        if config.get(key, assumed) != assumed:
            return f"sets `{key}`"
    tokenizer = _read_json(checkpoint / "tokenizer.json")
    splitters = (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
    if [splitter["type"] for splitter in splitters] != _FAMILIES[config["model_type"]][1]:
        return "has another kind of tokenizer"
    return None


def _read_json(file: Path) -> Config:
    return dict(json.loads(file.read_bytes()))


def _add_shape(writer: gguf.GGUFWriter, config: Config) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(float(config.get("rope_theta", 10_000)))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_vocabulary(writer: gguf.GGUFWriter, checkpoint: Path, size: int, splitting: str) -> None:
    tokenizer = _read_json(checkpoint / "tokenizer.json")
    tokens = [f"[PAD{number}]" for number in range(size)]
    kinds = [gguf.TokenType.UNUSED] * size
    for token, number in tokenizer["model"]["vocab"].items():
        tokens[number], kinds[number] = token, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        kinds[added["id"]] = kind
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitting)
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(checkpoint, load_merges=True).add_to_gguf(writer, quiet=True)


def _map(file: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    """Map a file's tensors. The safetensors package cannot hand bfloat16 to NumPy."""
    data = np.memmap(file, mode="r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    for name, entry in json.loads(data[8:start].tobytes()).items():
        if name != "__metadata__":
            first, last = entry["data_offsets"]
            stored = data[start + first : start + last].view(_STORED_AS[entry["dtype"]])
            yield name, np.asarray(stored).reshape(entry["shape"])


def _widen(stored: NDArray[Any]) -> Weights:
    if stored.dtype == np.uint16:
        return (stored.astype(np.uint32) << 16).view(np.float32)
    return stored.astype(np.float32)


def _interleave(name: str, weights: Weights, config: Config) -> Weights:
    """llama.cpp rotates neighbouring rows of a head, where Transformers rotates its halves."""
    if ".q_proj." in name:
        heads = config["num_attention_heads"]
    elif ".k_proj." in name:
        heads = config["num_key_value_heads"]
    else:
        return weights
    halves = weights.reshape(heads, 2, -1, *weights.shape[1:])
    return halves.swapaxes(1, 2).reshape(weights.shape)


def _add_tensor(
    writer: gguf.GGUFWriter, name: str, weights: Weights, precision: gguf.GGMLQuantizationType
) -> None:
    if weights.ndim == 1:
        writer.add_tensor(name, weights)
        return
    if not name.startswith("blk."):
        precision = gguf.GGMLQuantizationType.Q8_0
    writer.add_tensor(name, gguf.quantize(weights, precision), raw_dtype=precision)
