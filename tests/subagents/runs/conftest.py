import contextlib

import pytest

from benchmarks.durability.server import dev_server
from tests.subagents.runs.bench import open_bench
from tests.support.programs import require


@pytest.fixture(scope="session")
def temporal():
    with dev_server(require("temporal")) as address:
        yield address


@pytest.fixture(params=["inline", "temporal"])
def engine_settings(request, monkeypatch):
    if request.param == "inline":
        return {}
    # On a busy machine, a slow server is not an outage.
    monkeypatch.setattr("subagents.runs.temporal.run.REACH_SECONDS", 30)
    monkeypatch.setattr("subagents.runs.temporal.engine.OUTAGE_SECONDS", 600)
    return {"engine": "temporal", "address": request.getfixturevalue("temporal")}


@pytest.fixture
async def bench(engine_settings):
    """Opens a `Bench`, on each engine in turn."""
    async with contextlib.AsyncExitStack() as stack:

        def opened(*agents, runs=None, **scripts):
            settings = engine_settings | (runs or {})
            return stack.enter_async_context(open_bench(agents, scripts, settings))

        yield opened
