"""The per-call objects of tools: made on first use, and cleaned up once."""

import asyncio
import inspect
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from functools import partial
from typing import Any

from holdless.tasks import TaskSet
from subagents.errors import ToolError
from subagents.tools.authoring import ToolContext
from subagents.tools.crashes import crash_of
from subagents.tools.faults import NotReached
from subagents.tools.per_call import PerCall, name_of, needs_of
from subagents.tools.threads import on_own_thread

logger = logging.getLogger(__name__)

MAKE_SECONDS = 60.0
CLEAN_UP_SECONDS = 10.0
"""For each object."""


class CallObjects:
    """Those of every call."""

    def __init__(self) -> None:
        self._calls: dict[str, Objects] = {}
        self._closing = TaskSet()

    def of(self, call_id: str) -> "Objects":
        if call_id not in self._calls:
            self._calls[call_id] = Objects(call_id)
        return self._calls[call_id]

    def end(self, call_id: str) -> None:
        if objects := self._calls.pop(call_id, None):
            self._closing.start(objects.clean_up())

    async def aclose(self) -> None:
        for call_id in list(self._calls):
            self.end(call_id)
        await self._closing.aclose(grace=2 * CLEAN_UP_SECONDS, unwind=1)


class Objects:
    """One call's. Each lives in a task, as a task group or cancel scope must end where it began."""

    def __init__(self, call_id: str) -> None:
        self._users: set[asyncio.Task[Any]] = set()
        self._call_id = call_id
        self._made: dict[PerCall, asyncio.Future[Any]] = {}
        self._held: list[tuple[PerCall, asyncio.Event, asyncio.Task[Any]]] = []
        self._holders = TaskSet()

    def keep_for(self, user: asyncio.Task[Any]) -> None:
        """Nothing is cleaned up while this task runs."""
        self._users.add(user)
        user.add_done_callback(self._users.discard)

    async def provide(self, mark: PerCall, context: ToolContext, deadline: float) -> Any:
        """Raises `ToolError` or `NotReached`. Making goes on if the tool stops waiting."""
        made = self._making(mark, context)
        await asyncio.wait([made], timeout=deadline - asyncio.get_running_loop().time())
        if not made.done():
            raise NotReached(f"Not run, as {name_of(mark.make)} was not ready in time.")
        return _value_of(made)

    def _making(self, mark: PerCall, context: ToolContext) -> asyncio.Future[Any]:
        if mark not in self._made:
            self._made[mark] = asyncio.get_running_loop().create_future()
            self._holders.start(self._hold(mark, context, self._made[mark]))
        return self._made[mark]

    async def clean_up(self) -> None:
        """The last made goes first, as it may use the others."""
        try:
            if self._users:
                await asyncio.wait(self._users)
            while making := [each for each in self._made.values() if not each.done()]:
                await asyncio.wait(making)
            for mark, release, holder in reversed(self._held):
                release.set()
                await asyncio.wait([holder], timeout=CLEAN_UP_SECONDS)
                if holder.cancel():
                    logger.warning(
                        "Gave up cleaning up %s after %g s.",
                        name_of(mark.make),
                        CLEAN_UP_SECONDS,
                        extra={"call": self._call_id},
                    )
        finally:
            await self._holders.aclose(grace=0, unwind=1)

    async def _hold(self, mark: PerCall, context: ToolContext, made: asyncio.Future[Any]) -> None:
        name, release, holder = name_of(mark.make), asyncio.Event(), asyncio.current_task()
        assert holder is not None
        failure: Exception = NotReached(f"Not run, as {name} could not be made.")
        try:
            async with AsyncExitStack() as stack:
                async with asyncio.timeout(MAKE_SECONDS):
                    arguments = await self._arguments(mark, context)
                    value = await stack.enter_async_context(_living(mark.make, arguments))
                self._held.append((mark, release, holder))
                made.set_result(value)
                await release.wait()
        except (Exception, SystemExit) as error:
            if not made.done() and isinstance(error, ToolError | NotReached):
                failure = error
                return
            cause = f"{name} failed with {crash_of(error, context.variables)}"
            failure = NotReached(str(failure), cause=cause)
            doing = "Cleaning up" if made.done() else "Making"
            logger.exception("%s %s failed.", doing, name, extra={"call": self._call_id})
        finally:
            if not made.done():
                del self._made[mark]  # The next tool tries again.
                made.set_result(_Failure(failure))

    async def _arguments(self, mark: PerCall, context: ToolContext) -> dict[str, Any]:
        needs = needs_of(mark.make)
        arguments: dict[str, Any] = {needs.context: context} if needs.context else {}
        for name, each in needs.objects.items():
            await asyncio.wait([made := self._making(each, context)])
            arguments[name] = _value_of(made)
        return arguments


class _Failure:
    """A value, since whoever asked for the object may have stopped waiting for it."""

    def __init__(self, error: Exception) -> None:
        self.error = error


def _value_of(made: asyncio.Future[Any]) -> Any:
    if isinstance(value := made.result(), _Failure):
        raise value.error
    return value


@asynccontextmanager
async def _living(make: Callable[..., Any], arguments: dict[str, Any]) -> AsyncIterator[Any]:
    written = inspect.unwrap(getattr(make, "func", make))
    if inspect.isasyncgenfunction(written):
        opened = make(**arguments)
        if inspect.isasyncgen(opened):
            opened = asynccontextmanager(lambda generator: generator)(opened)
        async with opened as value:
            yield value
    elif inspect.isgeneratorfunction(written):
        opened = make(**arguments)
        if inspect.isgenerator(opened):
            opened = contextmanager(lambda generator: generator)(opened)
        yield await _called(opened.__enter__)
        await _called(partial(opened.__exit__, None, None, None))
    else:
        yield (value := await _called(partial(make, **arguments)))
        close = getattr(value, "aclose", None) or getattr(value, "close", None)
        if inspect.isclass(written) and callable(close):
            await _called(close)


async def _called(function: Callable[[], Any]) -> Any:
    if inspect.iscoroutinefunction(function):
        return await function()
    result = await on_own_thread(partial(function))
    return await result if inspect.iscoroutine(result) else result
