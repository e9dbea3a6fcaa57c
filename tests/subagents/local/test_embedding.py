import json

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from tokenizers.pre_tokenizers import Whitespace

from subagents.errors import SubagentError
from subagents.local.embedding import open_embedder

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
