"""Keeps a call's per-call objects on one worker, their home.

The first worker that needs them starts a workflow named for the call, which records its own task
queue. Other workers send such tool calls there. The workflow ends when the gateway says so.
"""

import asyncio
import time
import uuid
from contextlib import suppress
from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.client import Client, WorkflowHandle
from temporalio.exceptions import TemporalError, WorkflowAlreadyStartedError
from temporalio.service import RPCError, RPCStatusCode

from holdless.tasks import TaskSet
from subagents.runs.temporal.steps import TASK_TIMEOUT
from subagents.tools.toolbox import Toolbox

IDLE_SECONDS = 7200.0
"""Objects that nothing uses for this long are cleaned up, since their gateway may have died."""
_END = "end"
_HOME = "home"
_LONGEST_CALL = timedelta(days=2)
_RPC_TIMEOUT = timedelta(seconds=2)
_RETRY_SECONDS = 1.0
_TRIES = 3


@workflow.defn(name="holdless.objects", sandboxed=False)
class ObjectsWorkflow:
    def __init__(self) -> None:
        self._ended = False

    @workflow.run
    async def run(self) -> None:
        await workflow.wait_condition(lambda: self._ended)

    @workflow.signal(name=_END)
    def end(self) -> None:
        self._ended = True


async def release(client: Client, call_id: str) -> None:
    """Have the call's objects cleaned up, if it has any."""
    await _end(client.get_workflow_handle(_workflow_id(call_id)))


class Homes:
    """A worker's part."""

    def __init__(self, client: Client, shared_queue: str, toolbox: Toolbox) -> None:
        self.queue = f"{shared_queue}-objects-{uuid.uuid4().hex}"
        self._client = client
        self._shared_queue = shared_queue
        self._toolbox = toolbox
        self._last_used: dict[str, float] = {}
        self._holding = TaskSet()

    async def find(self, call_id: str, lost: str | None) -> str | None:
        """The task queue of the call's home, or None if Temporal cannot say. `lost` is replaced."""
        for _ in range(_TRIES):
            if call_id in self._last_used:
                self._last_used[call_id] = time.monotonic()
                return self.queue
            with suppress(RPCError):
                home, handle = await self._claim(call_id)
                if home == self.queue:
                    if call_id not in self._last_used:
                        self._last_used[call_id] = time.monotonic()
                        self._holding.start(self._hold(call_id, handle))
                    return home
                if home != lost:
                    return home
                await handle.terminate(reason="Its worker is gone.", rpc_timeout=_RPC_TIMEOUT)
        return None

    async def aclose(self) -> None:
        await self._holding.aclose(grace=0)

    async def _claim(self, call_id: str) -> tuple[str, WorkflowHandle[Any, Any]]:
        name = _workflow_id(call_id)
        try:
            started = await self._client.start_workflow(
                ObjectsWorkflow.run,
                id=name,
                task_queue=self._shared_queue,
                task_timeout=TASK_TIMEOUT,
                execution_timeout=_LONGEST_CALL,
                memo={_HOME: self.queue},
                rpc_timeout=_RPC_TIMEOUT,
            )
            return self.queue, self._client.get_workflow_handle(name, run_id=started.result_run_id)
        except WorkflowAlreadyStartedError as error:
            handle = self._client.get_workflow_handle(name, run_id=error.run_id)
            described = await handle.describe(rpc_timeout=_RPC_TIMEOUT)
            return str(await described.memo_value(_HOME)), handle

    async def _hold(self, call_id: str, handle: WorkflowHandle[Any, Any]) -> None:
        closed = asyncio.create_task(_until_closed(handle))
        try:
            while not closed.done() and (left := self._idle_at(call_id) - time.monotonic()) > 0:
                await asyncio.wait([closed], timeout=left)
        finally:
            del self._last_used[call_id]
            self._toolbox.end_call(call_id)
            if closed.cancel():
                await _end(handle)

    def _idle_at(self, call_id: str) -> float:
        return self._last_used[call_id] + IDLE_SECONDS


async def _until_closed(handle: WorkflowHandle[Any, Any]) -> None:
    while True:
        try:
            await handle.result()
            return
        except RPCError as error:
            if error.status == RPCStatusCode.NOT_FOUND:
                return
            await asyncio.sleep(_RETRY_SECONDS)
        except TemporalError:
            return


async def _end(handle: WorkflowHandle[Any, Any]) -> None:
    with suppress(RPCError):
        await handle.signal(_END, rpc_timeout=_RPC_TIMEOUT)


def _workflow_id(call_id: str) -> str:
    return f"{call_id}#objects"
