"""The run loop as a workflow. Its type is the key of the agent that works.

Jobs stay open across a deploy. A change to the steps that a workflow takes must therefore depend on
data that older histories lack, or on `workflow.patched`.
"""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from temporalio import workflow
from temporalio.common import RawValue

from subagents.runs.loop import execute
from subagents.runs.report import job_ended
from subagents.runs.state import RunState
from subagents.runs.temporal import wire
from subagents.runs.temporal.report import ReportWorkflow, post_report
from subagents.runs.temporal.steps import TASK_TIMEOUT, Outbox, WorkflowSteps
from subagents.runs.temporal.wire import Control, Json
from subagents.runs.types import Finished, ModelExchange, RunEvent

LEASE_SECONDS = 1.5 * wire.POLL_SECONDS
"""A gateway that does not poll for two of these in a row has died."""
_RECEIPT_SECONDS = 5.0
EXCHANGE_BYTES = 1_000_000
"""For all of a job's model requests. Its events are one payload, and Temporal takes 2 MB."""


@workflow.defn(dynamic=True, sandboxed=False)
class RunWorkflow:
    @workflow.init
    def __init__(self, arguments: Sequence[RawValue]) -> None:
        self._start = wire.load_start(
            workflow.payload_converter().from_payload(arguments[0].payload)
        )
        self._request = self._start.assignment.request
        self._state = RunState(self._request, self._emit)
        self._steps = WorkflowSteps(self._is_known)
        self._events: list[Json] = []
        self._to_parent = _outbox_to_parent()
        self._sealed: dict[str, str] = {}
        """By the public key that they are sealed for."""
        self._polls = self._controls = self._exchanged = 0
        self._finished = self._received = False

    @workflow.run
    async def run(self, arguments: Sequence[RawValue]) -> list[Json]:
        """Every event that was not sent by signal, the last of them `Finished`."""
        if self._to_parent is None:
            await self._run_job()
        else:
            self._finish(await execute(self._start.assignment, self._state, self._steps))
            await self._to_parent.flush()
        return self._events

    @workflow.update(name=wire.EVENTS)
    async def events(self, seen: int) -> list[Json]:
        self._polls += 1
        with suppress(TimeoutError):
            await workflow.wait_condition(
                lambda: len(self._events) > seen or self._finished, timeout=wire.POLL_SECONDS
            )
        return self._events[seen:]

    @workflow.update(name=wire.SECRETS)
    async def secrets(self, wanted: Json) -> str:
        """Empty if the gateway does not answer."""
        key = wanted["key"]
        if not self._finished:
            self._events.append({"event": wire.SECRETS, **wanted})
        with suppress(TimeoutError):
            await workflow.wait_condition(
                lambda: key in self._sealed or self._finished, timeout=wire.SECRETS_SECONDS
            )
        return self._sealed.pop(key, "")

    @workflow.signal(name=wire.STEER)
    def steer(self, data: Json) -> None:
        control = wire.load(Control, data)
        if control.number > self._controls:
            self._controls = control.number
            self._received = self._received or control.kind == "received"
            self._sealed |= control.sealed
            control.apply(self._state)

    @workflow.signal(name=wire.NOTIFY)
    def notify(self, data: Json) -> None:
        self._steps.listeners.get(data.get("child", ""), self._emit)(wire.load_event(data))

    async def _run_job(self) -> None:
        state, opening = self._state, self._start.assignment.opening
        watch = asyncio.create_task(self._watch_gateway())
        if opening is not None and opening.kind == "tool":
            await workflow.wait_condition(self._is_known)
        finished = await execute(self._start.assignment, state, self._steps)
        watch.cancel()
        self._finish(finished)
        if self._start.report and not state.tentative:
            await self._report(finished)
        await workflow.wait_condition(workflow.all_handlers_finished)

    def _is_known(self) -> bool:
        """No tool runs before this: a gateway whose start timed out has reported a failure."""
        return bool(self._to_parent or self._polls or self._state.cancelled or self._state.detached)

    async def _watch_gateway(self) -> None:
        """Two leases, since one may lapse merely because no worker was up to take the poll."""
        lapses = 0
        while lapses < 2:
            polls = self._polls
            await asyncio.sleep(LEASE_SECONDS)
            lapses = lapses + 1 if self._polls == polls else 0
        if self._state.detached or (self._request.outlives_call and self._polls):
            self._state.detach()
        else:
            self._state.cancel()

    async def _report(self, finished: Finished) -> None:
        state = self._state
        with suppress(TimeoutError):
            await workflow.wait_condition(
                lambda: self._received or state.detached, timeout=_RECEIPT_SECONDS
            )
        language = self._start.assignment.role.language
        event = job_ended(self._request, finished, state, language, caller_gone=not self._received)
        if not workflow.patched("report-apart"):
            await post_report(event)
            return
        await workflow.start_child_workflow(
            ReportWorkflow.run,
            event,
            id=f"{self._request.id}#report",
            parent_close_policy=workflow.ParentClosePolicy.ABANDON,
            task_timeout=TASK_TIMEOUT,
        )

    def _emit(self, event: RunEvent) -> None:
        if self._finished:
            return
        if isinstance(event, ModelExchange):
            self._exchanged += len(json.dumps(event.request))
            if self._exchanged > EXCHANGE_BYTES:
                left_out = len(event.request["messages"]) + event.request.get(
                    "messages_left_out", 0
                )
                event = replace(
                    event, request=event.request | {"messages": [], "messages_left_out": left_out}
                )
        if self._to_parent is None:
            self._events.append(wire.dump_event(event))
        else:
            self._to_parent.put({**wire.dump_event(event), "child": self._request.id})

    def _finish(self, finished: Finished) -> None:
        self._events.append(wire.dump_event(finished))
        self._finished = True


def _outbox_to_parent() -> Outbox | None:
    if (parent := workflow.info().parent) is None:
        return None
    handle = workflow.get_external_workflow_handle(parent.workflow_id, run_id=parent.run_id)
    return Outbox(lambda event: handle.signal(wire.NOTIFY, event))
