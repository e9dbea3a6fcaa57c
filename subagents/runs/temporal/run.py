"""The gateway's end of a workflow: it starts it, hears its events and sends it controls."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from temporalio.client import (
    WorkflowFailureError,
    WorkflowHandle,
    WorkflowUpdateFailedError,
    WorkflowUpdateRPCTimeoutOrCancelledError,
    WorkflowUpdateStage,
)
from temporalio.service import RPCError, RPCStatusCode

from subagents.errors import SubagentError
from subagents.runs import ending
from subagents.runs.listener import RunListener
from subagents.runs.temporal import wire
from subagents.runs.temporal.connection import REACH_SECONDS, Connection
from subagents.runs.temporal.sealing import seal
from subagents.runs.temporal.steps import TASK_TIMEOUT
from subagents.runs.temporal.wire import Control, Json, RemoteRun, Start
from subagents.runs.types import Answer, Asked, Finished, RunEvent
from subagents.vault import Vault

SILENCE_SECONDS = wire.POLL_SECONDS + 80
"""How long a job under way may go without a worker before its caller is told."""
_RETRY_SECONDS = 0.2
_EXECUTION_TIMEOUT = timedelta(days=2)

Handle = WorkflowHandle[object, list[Json]]


class TemporalRun(RemoteRun):
    def __init__(
        self,
        start: Start,
        connection: Connection,
        on_event: Callable[[RunEvent], None],
        vault: Vault,
    ) -> None:
        super().__init__(self._enqueue)
        self._vault = vault
        self._start = start
        self._connection = connection
        self._listener = RunListener(on_event)
        self._controls: deque[Control] = deque()
        self._sending: asyncio.Task[None] | None = None
        self._handle: Handle | None = None
        self._patience: asyncio.Timeout | None = None
        self.goes_on = False
        """It is no longer followed, and is left to the workers."""
        self._trouble = ""
        self._seen = self._corrections = 0
        self._begun = self._question_open = self._over = self._detached = False

    def answer(self, answer: Answer) -> None:
        if self._question_open:
            self._question_open = False
            super().answer(answer)

    def correct(self, text: str) -> None:
        self._question_open = False
        self._corrections += 1
        super().correct(text)

    def detach(self) -> None:
        self._detached = True
        super().detach()

    def give_up(self, reason: str) -> None:
        """Stop following the workflow, as soon as its start has succeeded or failed."""
        self._trouble = reason
        if self._handle is not None:
            self._wait_for(0)

    async def follow(self, pickup_seconds: float) -> None:
        """Follow the workflow to its last event, if a worker takes it within `pickup_seconds`."""
        try:
            async with asyncio.timeout(REACH_SECONDS) as self._patience:
                handle = self._handle = await self._begin()
                self._wait_for(pickup_seconds)
                self._send_soon()
                while not self._over:
                    for event in await self._poll(handle):
                        self._seen += 1
                        if event["event"] == wire.SECRETS:
                            self._hand_over(event["placeholders"], event["key"])
                        else:
                            self._deliver(wire.load_event(event))
        except Exception as error:
            self._patience = None
            self._abandon(self._trouble or self._explain(error))
        self._patience = None
        if self._sending is not None:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._sending, REACH_SECONDS)

    async def _begin(self) -> Handle:
        assignment = self._start.assignment
        delegate = assignment.opening.delegate if assignment.opening else None
        client = await self._connection.client()
        return await client.start_workflow(
            (delegate or assignment.role).agent,
            wire.dump_start(self._start),
            id=assignment.request.id,
            task_queue=self._connection.task_queue,
            task_timeout=TASK_TIMEOUT,
            execution_timeout=_EXECUTION_TIMEOUT,
        )

    async def _poll(self, handle: Handle) -> list[Json]:
        """The next events. After a fault on the way, none."""
        try:
            update = await handle.start_update(
                wire.EVENTS, self._seen, wait_for_stage=WorkflowUpdateStage.ACCEPTED
            )
            self._begun = True
            self._wait_for(SILENCE_SECONDS)
            events: list[Json] = await update.result()
            return events
        except WorkflowUpdateFailedError:
            return (await handle.result())[self._seen :]
        except (RPCError, WorkflowUpdateRPCTimeoutOrCancelledError) as error:
            # The SDK turns a cancellation into an error of its own.
            if isinstance(error.__cause__, asyncio.CancelledError):
                raise error.__cause__ from None
            if isinstance(error, RPCError) and error.status == RPCStatusCode.NOT_FOUND:
                return (await handle.result())[self._seen :]
        await asyncio.sleep(_RETRY_SECONDS)
        return []

    def _hand_over(self, placeholders: list[str], key: str) -> None:
        sealed = seal(self._vault.release(placeholders), key, self._connection.settings)
        self.send("seal", sealed={key: sealed})

    def _deliver(self, event: RunEvent) -> None:
        if isinstance(event, Asked):
            if event.corrections < self._corrections:
                return  # It crossed a correction, which has withdrawn it.
            self._question_open = True
        if isinstance(event, Finished):
            if self._start.report and not self._detached:
                self.send("received")
            self._over = True
        self._listener(event)

    def _abandon(self, reason: str) -> None:
        assignment = self._start.assignment
        if self._begun:
            self._listener(ending.lost(reason, assignment.role.language))
        else:
            self._listener(Finished("failed", reason=reason))
        if assignment.request.outlives_call and (self._begun or self._detached):
            self.goes_on = True
            self.detach()
        else:
            self.cancel()
        self._over = True

    def _explain(self, error: Exception) -> str:
        if isinstance(error, WorkflowFailureError):
            return "The workflow was cancelled or terminated in Temporal."
        if isinstance(error, TimeoutError) and self._handle is not None:
            return f"No worker answered on the task queue {self._connection.task_queue}."
        if isinstance(error, RPCError | RuntimeError | TimeoutError):
            return self._connection.explain(error)
        if isinstance(error, SubagentError):
            return str(error)
        return f"The workflow could not be followed: {type(error).__name__}."

    def _wait_for(self, seconds: float) -> None:
        if self._patience is not None and not self._patience.expired():
            wait = 0 if self._trouble else seconds
            self._patience.reschedule(asyncio.get_running_loop().time() + wait)

    def _enqueue(self, control: Control) -> None:
        if not self._over:
            self._controls.append(control)
            self._send_soon()

    def _send_soon(self) -> None:
        if self._handle and self._controls and (self._sending is None or self._sending.done()):
            self._sending = asyncio.create_task(self._send_all(self._handle))

    async def _send_all(self, handle: Handle) -> None:
        while self._controls:
            try:
                await handle.signal(wire.STEER, wire.dump(self._controls[0]))
                self._controls.popleft()
            except RPCError as error:
                if error.status == RPCStatusCode.NOT_FOUND:
                    return
                await asyncio.sleep(_RETRY_SECONDS)
