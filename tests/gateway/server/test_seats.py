"""A call at its very start: hung up before it is connected, or held up by the hook."""

import asyncio
import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from gateway.call.variables import hook_variables
from gateway.service.hooks import CallInfo
from gateway.service.loader import load_service
from tests.gateway.call.typed import TextLine
from tests.gateway.server.puppets import write_service
from tests.support.callers import PATIENCE
from tests.support.line import desk


async def test_a_call_hung_up_before_it_was_connected_is_opened_closed_and_settled():
    async with desk(examples=False) as line, asyncio.timeout(PATIENCE):
        with line.gateway.switchboard.admit(line.service) as seat:
            seat.hang_up("gone at once")
            call, events = seat.connect(TextLine("connected")), []
            call.subscribe(events.append)
            assert await seat.run() == "gone at once"
            await call.settled()
    assert (events[0].type, events[-1].type) == ("call_started", "call_ended")
    assert events[-1].reason == "gone at once"


async def test_hooks_that_hang_leave_the_shared_threads_to_other_calls(tmp_path):
    let_go = threading.Event()
    service = replace(load_service(write_service(tmp_path)), on_call_start=lambda _: let_go.wait())
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
    try:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(hook_variables(service, CallInfo("call", "test")), 0.01)
        assert await asyncio.wait_for(asyncio.to_thread(str, "free"), PATIENCE) == "free"
    finally:
        let_go.set()
