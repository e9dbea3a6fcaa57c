"""Calls a service's own code: a coroutine on the event loop, anything else on a thread."""

import asyncio
import contextvars
import inspect
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from subagents.tools.faults import NotReached
from subagents.tools.pacing import paced

MAX_THREADS_PER_FUNCTION = 256

_threads: Counter[int] = Counter()
"""By the function's id, and only while it runs, so that a reloaded service can be freed."""
_counting = threading.Lock()


def _unchanged(result: Any) -> Any:
    return result


async def result_of(call: partial[Any], then: Callable[[Any], Any] = _unchanged) -> Any:
    """`then` takes a plain function's result while still on its thread."""
    result = call() if inspect.iscoroutinefunction(call) else await on_own_thread(call, then)
    return await result if inspect.isawaitable(result) else result


async def on_own_thread(call: partial[Any], then: Callable[[Any], Any] = _unchanged) -> Any:
    """Not in a pool: a function that hangs would starve the others and block exit."""
    key = id(getattr(call.func, "__func__", call.func))
    with _counting:
        if _threads[key] >= MAX_THREADS_PER_FUNCTION:
            raise NotReached("The tool is overloaded.")
        _threads[key] += 1
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            with paced():
                result = then(call())
            future.set_result(result)
        except StopIteration as error:  # An asyncio future refuses to carry one.
            future.set_exception(RuntimeError(repr(error)))
        except BaseException as error:
            future.set_exception(error)
        finally:
            _count_out(key)

    try:
        threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
    except RuntimeError:
        _count_out(key)
        raise NotReached("The process can start no more threads.") from None
    return await asyncio.wrap_future(future)


def _count_out(key: int) -> None:
    with _counting:
        _threads[key] -= 1
        if not _threads[key]:
            del _threads[key]
