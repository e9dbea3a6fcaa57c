import huggingface_hub
import pytest

from audio.errors import AudioError
from audio.hub import fetch


def test_a_local_path_is_itself(tmp_path):
    assert fetch(str(tmp_path), ["*.bin"]) == tmp_path


def test_a_missing_path_is_not_looked_for_on_the_hub(tmp_path):
    with pytest.raises(AudioError, match="does not exist"):
        fetch(str(tmp_path / "gone"), ["*.bin"])


def test_the_hub_is_asked_only_for_what_the_cache_lacks(tmp_path, monkeypatch):
    downloads = []

    def snapshot_download(repo, allow_patterns, local_files_only=False):
        if not local_files_only:
            downloads.append(repo)
            (tmp_path / "model.bin").touch()
        return str(tmp_path)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    assert fetch("maker/model", ["*.bin"]) == fetch("maker/model", ["*.bin"]) == tmp_path
    assert downloads == ["maker/model"]


def test_an_unreachable_hub_gets_one_sentence(monkeypatch):
    def snapshot_download(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    with pytest.raises(AudioError, match=r"maker/model: .* the hub cannot be reached"):
        fetch("maker/model", ["*.bin"])
