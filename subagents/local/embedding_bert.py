"""A BERT encoder in NumPy, for a matching model that is published without an ONNX file."""

import json
import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Array = NDArray[np.float32]


class Bert:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        if self._config["model_type"] != "bert":
            raise ValueError("it is not a BERT model, so it needs a model.onnx")
        self._weights = _map_weights(folder / "model.safetensors")
        self._threads = ThreadpoolController()

    def __call__(self, ids: list[int]) -> Array:
        # BLAS threads spin between such small products, at several times the cost of the work.
        with self._threads.limit(limits=1, user_api="blas"):
            return self._encode(ids)

    def _encode(self, ids: list[int]) -> Array:
        words, positions, kinds = (
            self._weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        states = self._normalise("embeddings", words[ids] + positions[: len(ids)] + kinds[0])
        for index in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{index}"
            attended = self._attend(f"{layer}.attention.self", states)
            states = self._add(f"{layer}.attention.output", attended, states)
            widened = _gelu(self._dense(f"{layer}.intermediate.dense", states))
            states = self._add(f"{layer}.output", widened, states)
        return states

    def _attend(self, name: str, states: Array) -> Array:
        shape = (len(states), self._config["num_attention_heads"], -1)
        query, key, value = (
            self._dense(f"{name}.{part}", states).reshape(shape).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / math.sqrt(query.shape[-1])
        weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed: Array = weights / weights.sum(axis=-1, keepdims=True) @ value
        return mixed.swapaxes(0, 1).reshape(states.shape)

    def _add(self, name: str, update: Array, states: Array) -> Array:
        return self._normalise(name, self._dense(f"{name}.dense", update) + states)

    def _dense(self, name: str, states: Array) -> Array:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalise(self, name: str, states: Array) -> Array:
        spread = np.sqrt(states.var(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        scaled: Array = (states - states.mean(axis=-1, keepdims=True)) / spread
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return scaled * scale + shift


def _gelu(x: Array) -> Array:
    smooth: Array = 0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))
    return smooth


def _map_weights(path: Path) -> dict[str, Array]:
    """Map the file instead of reading it: most of a multilingual vocabulary is never touched."""
    data = np.asarray(np.memmap(path, dtype=np.uint8, mode="r"))
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    weights = {}
    for name, entry in json.loads(data[8:start].tobytes()).items():
        if kind := {"F32": np.float32, "F16": np.float16}.get(entry.get("dtype")):
            first, last = entry["data_offsets"]
            values = data[start + first : start + last].view(kind).reshape(entry["shape"])
            # Older files leave tensors unaligned, and BLAS would copy those for every product.
            if "word_embeddings" not in name:
                values = np.require(values, requirements="A")
            weights[name.removeprefix("bert.")] = values.astype(np.float32, copy=False)
    return weights
