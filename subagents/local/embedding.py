"""Sentence embeddings from a small encoder, shared by every call in the process."""

import asyncio
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from holdless.hub import fetch
from holdless.language import base_language
from subagents.errors import SubagentError
from subagents.local.embedding_bert import Bert

MAX_TOKENS = 96
ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ONNX_FILES = ("onnx/model.onnx", "model.onnx")
_WEIGHTS = (*_ONNX_FILES, "model.safetensors")
_SMALL_FILES = ("tokenizer.json", "config.json", "1_Pooling/config.json")

T = TypeVar("T")
Vectors = NDArray[np.float32]
Network = Callable[[list[int]], Vectors]
"""From token ids to one vector a token."""

_WORKER = ThreadPoolExecutor(1, thread_name_prefix="embedding")


class Embedder:
    """Its methods block: call them through `in_background`."""

    def __init__(self, tokenizer: Tokenizer, network: Network, *, first_token: bool) -> None:
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        self._tokenizer = tokenizer
        self._network = network
        self._first_token = first_token
        # The early match and the embedded front read the same words, one after the other.
        self._pooled = lru_cache(maxsize=1024)(self._pool)

    def embed(self, text: str) -> Vectors:
        """A vector of unit length, pooled as the model's authors pool it."""
        return self._pooled(text)[0]

    def embed_words(self, text: str) -> Vectors:
        """The same without the start and end marks, which blur short sentences together."""
        return self._pooled(text)[1]

    def embed_all(self, texts: Sequence[str]) -> Vectors:
        return np.stack([self.embed(text) for text in texts])

    def _pool(self, text: str) -> tuple[Vectors, Vectors]:
        tokens = self._network(self._tokenizer.encode(text.encode(errors="ignore").decode()).ids)
        if self._first_token:
            return _unit(tokens[0]), _unit(tokens[0])
        words = tokens[1:-1] if len(tokens) > 2 else tokens
        return _unit(tokens.mean(axis=0)), _unit(words.mean(axis=0))


def _unit(vector: Vectors) -> Vectors:
    return vector / np.linalg.norm(vector)


async def in_background(work: Callable[[], T]) -> T:
    """Run on the one thread that embeds, so that matching never takes more than a core."""
    return await asyncio.get_running_loop().run_in_executor(_WORKER, work)


async def open_embedder(model: str | None, language: str) -> Embedder:
    """Load a sentence-transformers model, or the language's default, once a process."""
    english = base_language(language) == "en"
    name = model or (ENGLISH_MODEL if english else MULTILINGUAL_MODEL)
    folder = await asyncio.to_thread(fetch, name, _WEIGHTS, _SMALL_FILES, fault=SubagentError)
    return await in_background(lambda: _load(folder))


@cache
def _load(folder: Path) -> Embedder:
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        embedder = Embedder(tokenizer, _network(folder), first_token=_pools_first_token(folder))
        embedder.embed("hello")
    except Exception as error:  # Both libraries raise plain exceptions from native code.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise SubagentError(f"The matching model in {folder} cannot be loaded: {cause}.") from error
    return embedder


def _network(folder: Path) -> Network:
    for name in _ONNX_FILES:
        if (folder / name).is_file():
            return _onnx_network(folder / name)
    return Bert(folder)


def _onnx_network(path: Path) -> Network:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
    wanted = [each.name for each in session.get_inputs()]

    def run(ids: list[int]) -> Vectors:
        row = np.array([ids], dtype=np.int64)
        inputs = {"input_ids": row, "attention_mask": row * 0 + 1, "token_type_ids": row * 0}
        tokens: Vectors = session.run(None, {name: inputs[name] for name in wanted})[0][0]
        return tokens

    return run


def _pools_first_token(folder: Path) -> bool:
    pooling = folder / "1_Pooling" / "config.json"
    return pooling.is_file() and bool(json.loads(pooling.read_text()).get("pooling_mode_cls_token"))
