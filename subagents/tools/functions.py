"""Calls a Python tool: a coroutine on the event loop, anything else on a thread of its own."""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from functools import cache, partial
from itertools import islice
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from subagents.tools.authoring import ToolContext
from subagents.tools.faults import (
    MAX_RESULT_CHARACTERS,
    NotReached,
    Rejected,
    ToolFault,
    UnusableResult,
    too_large,
)
from subagents.tools.pacing import paced
from subagents.tools.per_call import PerCall
from subagents.tools.python import Signature, signature_of
from subagents.tools.sizes import surely_longer

MAX_THREADS_PER_TOOL = 256

provider: contextvars.ContextVar[Callable[[PerCall], Awaitable[Any]]]
provider = contextvars.ContextVar("provider")
"""Gives the per-call objects of the call that this task works for."""


async def call_function(
    function: Callable[..., Any], arguments: dict[str, Any], context: ToolContext
) -> Any:
    """The function's result as JSON values."""
    signature = signature_of(function)
    try:
        bound = signature.bind(arguments, context)
    except ValidationError as error:
        raise Rejected(f"Correct the arguments: {_explain(error)}.") from None
    objects = {name: await provider.get()(mark) for name, mark in signature.objects.items()}
    call = partial(function, **bound, **objects)
    try:
        result = call() if inspect.iscoroutinefunction(function) else await on_own_thread(call)
        if inspect.isawaitable(result):
            result = await result
    except SystemExit:
        raise ToolFault("The tool tried to exit.") from None
    return _as_json(_drawn(result), signature)


async def on_own_thread(call: partial[Any]) -> Any:
    """Not in a pool: a function that hangs would starve the other tools and block exit."""
    threads = _threads_of(call.func)
    if not threads.acquire(blocking=False):
        raise NotReached("The tool is overloaded.")
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            with paced():
                result = _drawn(call())
            future.set_result(result)
        except StopIteration as error:  # An asyncio future refuses to carry one.
            future.set_exception(RuntimeError(repr(error)))
        except BaseException as error:
            future.set_exception(error)
        finally:
            threads.release()

    threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
    return await asyncio.wrap_future(future)


@cache
def _threads_of(function: Callable[..., Any]) -> threading.Semaphore:
    return threading.Semaphore(MAX_THREADS_PER_TOOL)


def _drawn(result: Any) -> Any:
    """A generator does its work as it is read, and may never end."""
    if isinstance(result, Iterator) and not inspect.isawaitable(result):
        return list(islice(result, MAX_RESULT_CHARACTERS))
    return result


def _as_json(result: Any, signature: Signature) -> Any:
    if surely_longer(result, MAX_RESULT_CHARACTERS):
        raise too_large()
    try:
        if signature.returns is not None:
            signature.returns.validate_python(result)
        return to_jsonable_python(result, inf_nan_mode="null")
    except ValidationError as error:
        raise UnusableResult(
            f"Its result is not of the declared type: {_explain(error)}."
        ) from None
    except ValueError:
        raise UnusableResult(f"Its result, of type {type(result).__name__}, is not JSON.") from None


def _explain(error: ValidationError) -> str:
    return "; ".join(
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": ")
        for fault in error.errors(include_input=False)[:5]
    )
