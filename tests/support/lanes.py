"""How the workers of `make test` share the tests and the processor.

A browser, a softphone or a Temporal server keeps its own time, which no test can slow. Their tests
run in a few lanes, one after another in each, and all other tests give way to them.
"""

import os
from collections import Counter

import pytest
import pytest_asyncio

NICENESS = {"hungry": 0, "peers": 0, "processes": 2, "temporal": 2, None: 5}
"""By lane. A worker that is nicer gets less of a crowded core."""
FIRST_FILES = ("tests/docs/test_manual.py",)
"""Files that take minutes."""

_given_way = 0


def lane_of(item):
    if "browser" in item.fixturenames or item.get_closest_marker("hungry"):
        return "hungry"
    if item.get_closest_marker("real_time"):
        return "peers" if item.nodeid.startswith("tests/gateway/transports") else "processes"
    return "temporal" if needs_temporal(item) else None


def needs_temporal(item):
    engine = getattr(getattr(item, "callspec", None), "params", {}).get("engine_settings")
    return engine == "temporal" or "temporal" in item.fixturenames


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A worker cannot become less nice, so the lanes go first. The files that wait most follow."""
    waiting = Counter(item.path for item in items if pytest_asyncio.is_async_test(item))
    order = {}
    for item in items:
        lane, file = lane_of(item), item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(lane or file))
        urgency = file not in FIRST_FILES, -waiting[item.path]
        order[item] = NICENESS[lane], lane or "", urgency, file
    items.sort(key=order.get)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    global _given_way
    if (further := NICENESS[lane_of(item)] - _given_way) > 0:
        os.nice(further)
        _given_way += further
