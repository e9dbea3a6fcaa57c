import contextlib
from datetime import timedelta

import pytest

from benchmarks.durability.server import dev_server
from tests.subagents.runs.bench import open_bench
from tests.support.lanes import needs_temporal
from tests.support.ports import free_port
from tests.support.programs import require


@pytest.fixture(scope="package")
def temporal():
    with dev_server(require("temporal"), free_port()) as address:
        yield address


@pytest.fixture(autouse=True)
def patience_with_temporal(request, monkeypatch):
    """On a busy machine, a slow server is not an outage."""
    if needs_temporal(request.node):
        for name, limit in {
            "run.REACH_SECONDS": 30,
            "engine.OUTAGE_SECONDS": 600,
            "steps.HOME_TIMEOUT": timedelta(seconds=60),
            "homes._RPC_TIMEOUT": timedelta(seconds=30),
            "activities._SIGNAL_TIMEOUT": timedelta(seconds=30),
        }.items():
            monkeypatch.setattr(f"subagents.runs.temporal.{name}", limit)


@pytest.fixture(params=["inline", "temporal"])
def engine_settings(request):
    if request.param == "inline":
        return {}
    return {"engine": "temporal", "address": request.getfixturevalue("temporal")}


@pytest.fixture
async def bench(engine_settings):
    """Opens a `Bench`, on each engine in turn."""
    async with contextlib.AsyncExitStack() as stack:

        def opened(*agents, runs=None, **scripts):
            settings = engine_settings | (runs or {})
            return stack.enter_async_context(open_bench(agents, scripts, settings))

        yield opened
