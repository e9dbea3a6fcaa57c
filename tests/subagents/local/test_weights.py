"""Which files are fetched from the hub, and what they convert to."""

import shutil

import gguf
import huggingface_hub
import pytest

from subagents.errors import SubagentError
from subagents.local import weights
from tests.subagents.local.checkpoints import write_checkpoint


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A repository's folder, and the folder of what has been downloaded from it."""
    there, here = tmp_path / "there", tmp_path / "here"
    here.mkdir()

    def snapshot_download(repo, allow_patterns, local_files_only):
        for pattern in () if local_files_only else allow_patterns:
            for file in there.glob(pattern):
                shutil.copy(file, here)
        return str(here)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    monkeypatch.setattr(weights, "_CACHE", tmp_path / "cache")
    return there, here


def test_smollm3_converts_under_its_own_architecture(hub):
    write_checkpoint(hub[0])
    fields = gguf.GGUFReader(weights.find_gguf("maker/model")).fields
    assert fields["general.architecture"].contents() == "smollm3"
    assert fields["tokenizer.ggml.pre"].contents() == "smaug-bpe"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"model_type": "mamba"}, "maker/model is of the type mamba"),
        ({"rope_scaling": {"factor": 8}}, "sets `rope_scaling`"),
        ({"quantization_config": {"bits": 4}}, "sets `quantization_config`"),
        ({"no_rope_layer_interval": 2}, "sets `no_rope_layer_interval`"),
        ({"model_type": "llama"}, "another kind of tokenizer"),
    ],
)
def test_what_cannot_be_converted_is_refused_before_its_weights_are_fetched(hub, changes, cause):
    there, here = hub
    write_checkpoint(there, **changes)
    with pytest.raises(SubagentError, match=cause):
        weights.find_gguf("maker/model")
    assert not list(here.glob("*.safetensors"))


def test_a_ready_made_file_spares_the_weights(hub):
    there, here = hub
    (write_checkpoint(there, model_type="mamba") / "model-Q4_0.gguf").touch()
    assert [weights.find_gguf("maker/model")] == list(here.iterdir())


def test_a_named_file_that_the_repository_lacks_is_named(hub):
    write_checkpoint(hub[0])
    with pytest.raises(SubagentError, match=r"has no file like absent\.gguf"):
        weights.find_gguf("maker/model/absent.gguf")
