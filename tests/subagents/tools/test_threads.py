import asyncio
import gc
import threading
import weakref
from functools import partial

import pytest

from subagents.tools import threads
from subagents.tools.faults import NotReached
from subagents.tools.threads import result_of
from tests.support.callers import until


async def test_a_function_with_too_many_threads_is_refused_and_others_are_not(monkeypatch):
    monkeypatch.setattr(threads, "MAX_THREADS_PER_FUNCTION", 1)
    began, release = threading.Event(), threading.Event()

    def hang():
        began.set()
        return release.wait()

    first = asyncio.create_task(result_of(partial(hang)))
    await until(began.is_set)
    with pytest.raises(NotReached):
        await result_of(partial(hang))
    assert await result_of(partial(str, 1)) == "1"
    release.set()
    assert await first


async def test_a_function_that_has_run_is_not_kept():
    def hook():
        return "Done."

    assert await result_of(partial(hook)) == "Done."
    kept = weakref.ref(hook)
    del hook
    await until(lambda: gc.collect() >= 0 and kept() is None)
