import pytest


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's phrases, records or data. Models stay cached."""
    home = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("HOLDLESS_PHRASE_CACHE", str(home / "phrases"))
    monkeypatch.setenv("HOLDLESS_RECORDS", str(home / "records"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
