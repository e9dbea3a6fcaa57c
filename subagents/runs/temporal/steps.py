"""The run loop's steps inside a workflow: activities and child workflows."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, FailureError, TimeoutError, TimeoutType

from subagents.runs import ending
from subagents.runs.steps import Assignment, Plan, PlanRequest
from subagents.runs.temporal import wire
from subagents.runs.temporal.wire import Json, RemoteRun, Start
from subagents.runs.types import Run, RunEvent
from subagents.tools.types import Invocation, Outcome

TASK_TIMEOUT = timedelta(seconds=4)
"""How soon the turn of a workflow whose worker has died goes to another."""
HEARTBEAT_TIMEOUT = timedelta(seconds=5)
"""The same for an activity."""
_QUEUE_TIMEOUT = timedelta(seconds=90)
HOME_TIMEOUT = timedelta(seconds=5)
"""The worker that holds a call's objects is given up if it takes no step for this long."""
_MOST_HOPS = 5
_MARGIN_SECONDS = 5

# A step's own faults come back as values, and the loop retries them by the agent's policy. These
# govern only a step whose worker was lost.
_AGAIN = RetryPolicy(timedelta(milliseconds=100), backoff_coefficient=1.5, maximum_attempts=6)
_ONCE = RetryPolicy(maximum_attempts=1)


class Outbox:
    """Sends signals one by one, which keeps their order."""

    def __init__(self, signal: Callable[[Json], Awaitable[None]]) -> None:
        self._signal = signal
        self._last: asyncio.Task[None] | None = None

    def put(self, message: Json) -> None:
        self._last = asyncio.create_task(self._send(message, after=self._last))

    async def flush(self) -> None:
        if self._last is not None:
            await self._last

    async def _send(self, message: Json, after: asyncio.Task[None] | None) -> None:
        if after is not None:
            await after
        with suppress(FailureError):  # The other workflow has ended.
            await self._signal(message)


class WorkflowSteps:
    def __init__(self, may_act: Callable[[], bool]) -> None:
        self._may_act = may_act
        self.listeners: dict[str, Callable[[RunEvent], None]] = {}
        """Each child's, by workflow id."""
        self._children: list[asyncio.Task[None]] = []

    async def plan(self, request: PlanRequest) -> Plan:
        name = wire.RESUME if request.messages else wire.PLAN
        seconds = request.role.policy.step_timeout
        try:
            plan = await _activity(name, wire.dump(request), seconds, _AGAIN)
        except ActivityError:
            return Plan(failure="No worker finished the plan step.")
        await workflow.wait_condition(self._may_act)
        return wire.load(Plan, plan)

    async def act(self, invocation: Invocation) -> Outcome:
        retry = _AGAIN if invocation.repeatable else _ONCE
        data, home = wire.dump(invocation), None
        for _ in range(_MOST_HOPS):
            try:
                outcome = await _activity(
                    wire.ACT, data, invocation.timeout, retry, invocation.tool, home
                )
            except ActivityError as error:
                cause = error.cause
                queued = (
                    isinstance(cause, TimeoutError) and cause.type == TimeoutType.SCHEDULE_TO_START
                )
                if queued and home:
                    data, home = data | {wire.LOST_HOME: home}, None
                    continue
                if queued and not invocation.repeatable:
                    break
                return Outcome("unknown", "The worker that called the tool was lost.")
            if not (home := outcome.get(wire.HOME)):
                return wire.load(Outcome, outcome)
        return Outcome("not_reached", "No worker was free to call the tool.")

    def delegate(self, assignment: Assignment, on_event: Callable[[RunEvent], None]) -> Run:
        child_id = assignment.request.id
        self.listeners[child_id] = on_event
        starting = asyncio.create_task(
            workflow.start_child_workflow(
                assignment.role.agent,
                wire.dump(Start(assignment)),
                id=child_id,
                task_timeout=TASK_TIMEOUT,
            )
        )

        async def steer(control: Json) -> None:
            await (await starting).signal(wire.STEER, control)

        async def follow() -> None:
            try:
                events = await (await starting)
            except FailureError:
                on_event(ending.lost("A child workflow failed.", assignment.role.language))
            else:
                on_event(wire.load_event(events[-1]))

        self._children.append(asyncio.create_task(follow()))
        outbox = Outbox(steer)
        return RemoteRun(lambda control: outbox.put(wire.dump(control)))


async def _activity(
    name: str,
    argument: Json,
    seconds: float,
    retry: RetryPolicy,
    summary: str | None = None,
    home: str | None = None,
) -> Json:
    result: Json = await workflow.execute_activity(
        name,
        argument,
        task_queue=home,
        schedule_to_start_timeout=HOME_TIMEOUT if home else _QUEUE_TIMEOUT,
        start_to_close_timeout=timedelta(seconds=seconds + _MARGIN_SECONDS),
        heartbeat_timeout=HEARTBEAT_TIMEOUT,
        retry_policy=retry,
        summary=summary,
    )
    return result
