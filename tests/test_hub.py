import huggingface_hub
import pytest

from holdless import hub


class Refused(Exception):
    pass


def fetch(repo, choices):
    return hub.fetch(repo, choices, fault=Refused)


def test_a_local_path_is_itself(tmp_path):
    assert fetch(str(tmp_path), ["*.bin"]) == tmp_path


def test_a_missing_path_is_not_looked_for_on_the_hub(tmp_path):
    with pytest.raises(Refused, match="does not exist"):
        fetch(str(tmp_path / "gone"), ["*.bin"])


def test_the_hub_is_asked_only_for_what_the_cache_lacks(tmp_path, monkeypatch):
    downloads = []

    def snapshot_download(repo, allow_patterns, local_files_only=False):
        if not local_files_only:
            downloads.extend(allow_patterns)
            (tmp_path / "model.bin").touch()
        return str(tmp_path)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    choices = ["*.onnx", "*.bin", "*.safetensors"]
    assert fetch("maker/model", choices) == fetch("maker/model", choices) == tmp_path
    assert downloads == ["*.onnx", "*.bin"]


def test_an_unreachable_hub_gets_one_sentence(monkeypatch):
    def snapshot_download(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    with pytest.raises(Refused, match=r"maker/model: .* the hub cannot be reached"):
        fetch("maker/model", ["*.bin"])
