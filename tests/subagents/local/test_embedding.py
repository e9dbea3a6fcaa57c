import asyncio
import json
import threading

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from tokenizers.pre_tokenizers import Whitespace

from subagents.errors import SubagentError
from subagents.local.embedding import Embedder, in_background, open_embedder, while_indexing
from subagents.local.embedding_store import VectorStore

WIDTH = 8
WORDS = {"[UNK]": 0, "hello": 1, "card": 2}


def write_bert(folder, model_type="bert"):
    """One layer that adds nothing, so that a token's vector is its normalised embedding."""
    words = np.random.default_rng(1).normal(size=(len(WORDS), WIDTH)).astype(np.float32)
    zeros, layer = np.zeros((WIDTH, WIDTH), np.float32), "encoder.layer.0"
    weights = {
        "embeddings.word_embeddings.weight": words,
        "embeddings.position_embeddings.weight": zeros,
        "embeddings.token_type_embeddings.weight": zeros,
    }
    attention = [f"attention.self.{part}" for part in ("query", "key", "value")]
    for name in (*attention, "attention.output.dense", "intermediate.dense", "output.dense"):
        weights |= {f"{layer}.{name}.weight": zeros, f"{layer}.{name}.bias": zeros[0]}
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights |= {f"{name}.LayerNorm.weight": zeros[0] + 1, f"{name}.LayerNorm.bias": zeros[0]}
    save_file(weights, folder / "model.safetensors")
    sizes = {"num_hidden_layers": 1, "num_attention_heads": 2, "layer_norm_eps": 1e-12}
    (folder / "config.json").write_text(json.dumps({"model_type": model_type, **sizes}))
    tokenizer = Tokenizer(WordLevel(WORDS, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    return words


async def test_the_default_model_loads_once_and_puts_like_sentences_together():
    embedder = await open_embedder(None, "en-GB")
    assert embedder is await open_embedder(None, "en")
    lost, missing, rain = embedder.embed_all(["I lost my card", "My card is gone", "It may rain"])
    assert np.linalg.norm(lost) == pytest.approx(1, abs=1e-5)
    assert lost @ missing > lost @ rain + 0.3


async def test_a_model_without_an_onnx_file_runs_from_its_safetensors(tmp_path):
    card = write_bert(tmp_path)[WORDS["card"]]
    centred = card - card.mean()
    embedder = await open_embedder(str(tmp_path), "pt")
    assert embedder.embed("card") == pytest.approx(centred / np.linalg.norm(centred), abs=1e-5)


async def test_safetensors_of_another_architecture_are_refused(tmp_path):
    write_bert(tmp_path, model_type="mpnet")
    with pytest.raises(SubagentError, match="not a BERT model"):
        await open_embedder(str(tmp_path), "en")


async def test_texts_indexed_together_get_the_vectors_that_they_get_alone(tmp_path):
    embedder = await open_embedder(None, "en")
    texts = [f"{words} {tmp_path.parent.name}" for words in ("My card", "It rains", "A lost card")]
    texts.append(texts[0])
    assert embedder.index(texts) == pytest.approx(embedder.embed_all(texts), abs=1e-5)
    alone = np.stack([embedder.embed_words(text) for text in texts])
    assert embedder.index(texts, words=True) == pytest.approx(alone, abs=1e-5)


def counting_embedder(file, model="one"):
    tokenizer, batches = Tokenizer(WordLevel(WORDS, unk_token="[UNK]")), []

    def network(rows):
        batches.append(rows)
        return np.eye(WIDTH, dtype=np.float32)[np.array(rows)]

    return Embedder(tokenizer, network, VectorStore(file, model), first_token=False), batches


def test_a_later_start_embeds_only_what_is_new_to_its_model(tmp_path):
    file = tmp_path / "vectors"
    counting_embedder(file)[0].index(["hello"])
    embedder, batches = counting_embedder(file)
    assert embedder.index(["card", "hello"]).argmax(axis=1).tolist() == [2, 1]
    other, others_batches = counting_embedder(file, "two")
    other.index(["card", "hello"])
    assert (batches, others_batches) == ([[[2]]], [[[2], [1]]])


def test_a_damaged_store_only_costs_time(tmp_path):
    (tmp_path / "vectors").write_text("This is no database. " * 100)
    assert counting_embedder(tmp_path / "vectors")[0].index(["card"]).argmax() == 2


async def test_a_match_does_not_wait_for_an_index():
    matched = threading.Event()
    index = asyncio.ensure_future(while_indexing(lambda: matched.wait(60)))
    await asyncio.sleep(0)
    await in_background(matched.set)
    assert await index
