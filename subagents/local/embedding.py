"""Sentence embeddings from a small encoder, shared by every call in the process.

A model needs tokenizer.json, and weights in ONNX or, for a BERT, in safetensors.
"""

import asyncio
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from huggingface_hub.constants import HF_HOME
from numpy.typing import NDArray
from tokenizers import Tokenizer

from holdless.hub import fetch
from holdless.language import base_language
from subagents.errors import SubagentError
from subagents.local.embedding_bert import Bert
from subagents.local.embedding_store import VectorStore

MAX_TOKENS = 96
ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ONNX_FILES = ("onnx/model.onnx", "model.onnx")
_WEIGHTS = (*_ONNX_FILES, "model.safetensors")
_SMALL_FILES = ("tokenizer.json", "config.json", "1_Pooling/config.json")
_BATCH_TOKENS = 256
_STORE = Path(HF_HOME) / "holdless" / "embeddings.sqlite3"

T = TypeVar("T")
Vectors = NDArray[np.float32]
Network = Callable[[list[list[int]]], Vectors]
"""From rows of token ids, all of one length, to one vector a token."""

_WORKER = ThreadPoolExecutor(1, thread_name_prefix="embedding")
_INDEXER = ThreadPoolExecutor(1, thread_name_prefix="indexing")


class Embedder:
    """Its methods block: call them through `in_background`, or `while_indexing` for `index`."""

    def __init__(
        self, tokenizer: Tokenizer, network: Network, store: VectorStore, *, first_token: bool
    ) -> None:
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        self._tokenizer = tokenizer
        self._network = network
        self._store = store
        self._first_token = first_token
        # The early match and the embedded front read the same words, one after the other.
        self._pooled = lru_cache(maxsize=1024)(self._pool_one)

    def embed(self, text: str) -> Vectors:
        """A vector of unit length, pooled as the model's authors pool it."""
        whole: Vectors = self._pooled(text)[0]
        return whole

    def embed_words(self, text: str) -> Vectors:
        """The same without the start and end marks, which blur short sentences together."""
        words: Vectors = self._pooled(text)[1]
        return words

    def is_rare(self, word: str) -> bool:
        """Whether the model's vocabulary lacks it, as it lacks most brands and trade terms."""
        return len(self._tokenizer.encode(word, add_special_tokens=False).ids) > 1

    def embed_all(self, texts: Sequence[str]) -> Vectors:
        return np.stack([self.embed(text) for text in texts])

    def index(self, texts: Sequence[str], *, words: bool = False) -> Vectors:
        """`embed` or `embed_words` for many texts of a service's own. They are kept on disk."""
        known = self._store.read(set(texts))
        by_length: dict[int, dict[str, list[int]]] = {}
        for text in dict.fromkeys(text for text in texts if text not in known):
            ids = self._ids(text)
            by_length.setdefault(len(ids), {})[text] = ids
        # Rows of one length need no padding, so a text gets the vector that it would get alone.
        for length, group in by_length.items():
            names, size = list(group), max(_BATCH_TOKENS // max(length, 1), 1)
            made: dict[str, Vectors] = {}
            for start in range(0, len(names), size):
                batch = names[start : start + size]
                tokens = self._network([group[text] for text in batch])
                made |= dict(zip(batch, map(self._pool, tokens), strict=True))
            self._store.write(made)
            known |= made
        return np.stack([known[text].reshape(2, -1)[int(words)] for text in texts])

    def _ids(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text.encode(errors="ignore").decode()).ids
        return ids

    def _pool_one(self, text: str) -> Vectors:
        return self._pool(self._network([self._ids(text)])[0])

    def _pool(self, tokens: Vectors) -> Vectors:
        if self._first_token:
            return np.stack([_unit(tokens[0])] * 2)
        words = tokens[1:-1] if len(tokens) > 2 else tokens
        return np.stack([_unit(tokens.mean(axis=0)), _unit(words.mean(axis=0))])


def _unit(vector: Vectors) -> Vectors:
    return vector / np.linalg.norm(vector)


async def in_background(work: Callable[[], T]) -> T:
    """Run on the one thread that embeds, so that matching never takes more than a core."""
    return await asyncio.get_running_loop().run_in_executor(_WORKER, work)


async def while_indexing(work: Callable[[], T]) -> T:
    """Run on a thread of its own, so that a service's start holds up no other call's match."""
    return await asyncio.get_running_loop().run_in_executor(_INDEXER, work)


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
        network, store = _network(folder), VectorStore(_STORE, _identity(folder))
        embedder = Embedder(tokenizer, network, store, first_token=_pools_first_token(folder))
        embedder.embed("hello")
    except Exception as error:  # Both libraries raise plain exceptions from native code.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise SubagentError(f"The matching model in {folder} cannot be loaded: {cause}.") from error
    return embedder


def _identity(folder: Path) -> str:
    """Changes when the model's files do."""
    files = [folder / name for name in (*_WEIGHTS, *_SMALL_FILES) if (folder / name).is_file()]
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return json.dumps([MAX_TOKENS, stamps])


def _network(folder: Path) -> Network:
    for name in _ONNX_FILES:
        if (folder / name).is_file():
            return _onnx_network(folder / name)
    bert = Bert(folder)
    return lambda rows: np.stack([bert(ids) for ids in rows])


def _onnx_network(path: Path) -> Network:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
    wanted = [each.name for each in session.get_inputs()]

    def run(rows: list[list[int]]) -> Vectors:
        ids = np.array(rows, dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        tokens: Vectors = session.run(None, {name: inputs[name] for name in wanted})[0]
        return tokens

    return run


def _pools_first_token(folder: Path) -> bool:
    pooling = folder / "1_Pooling" / "config.json"
    return pooling.is_file() and bool(json.loads(pooling.read_text()).get("pooling_mode_cls_token"))
