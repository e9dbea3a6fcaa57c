import socket

import pytest


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's phrases, records or data. Models stay cached."""
    home = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("HOLDLESS_PHRASE_CACHE", str(home / "phrases"))
    monkeypatch.setenv("HOLDLESS_RECORDS", str(home / "records"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))


@pytest.fixture
def closed_port():
    """A loopback port that the test holds, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
