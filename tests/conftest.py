import contextlib
import gc
import os
import socket
import time
from pathlib import Path

import hypothesis
import pytest
import pytest_asyncio

from tests.support import clock, lanes

# Before any module can keep the real function as a default argument.
time.monotonic = clock.monotonic

hypothesis.settings.register_profile(
    "steady", deadline=None, suppress_health_check=[hypothesis.HealthCheck.too_slow]
)
hypothesis.settings.load_profile("steady")


def pytest_configure(config):
    if hasattr(config, "workerinput"):
        config.pluginmanager.register(lanes)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Imports make much that lasts, and next to no garbage."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A failure shows what happened on its calls."""
    report = yield
    if report.failed and call.when == "call" and (folder := os.environ.get("HOLDLESS_RECORDS")):
        for record in sorted(Path(folder).rglob("*.jsonl"))[:3]:
            lines = record.read_text(errors="replace").splitlines()[-120:]
            report.sections.append((f"Call {record.stem}", "\n".join(line[:240] for line in lines)))
    return report


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's phrases, records or data. Models stay cached."""
    home = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("HOLDLESS_PHRASE_CACHE", str(home / "phrases"))
    monkeypatch.setenv("HOLDLESS_RECORDS", str(home / "records"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))


@pytest.fixture(autouse=True)
def no_stalls(request):
    """Every async test gets the steady clock, unless it declines."""
    declines = request.node.get_closest_marker("real_time")
    steady = pytest_asyncio.is_async_test(request.node) and not declines
    with clock.without_stalls() if steady else contextlib.nullcontext():
        yield


@pytest.fixture(autouse=True, scope="module")
def short_collections():
    """With every test's imports in it, a walk of the whole heap would stall a call for long."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def closed_port():
    """A loopback port that the test holds, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
