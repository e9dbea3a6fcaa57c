"""Runs as tasks of the gateway's own process."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from subagents.catalog import Catalog, Tool
from subagents.chat.types import ChatModel
from subagents.runs import ending
from subagents.runs.intents import assignment_for
from subagents.runs.listener import RunListener
from subagents.runs.loop import execute
from subagents.runs.open_calls import OpenCalls
from subagents.runs.planner import Planner
from subagents.runs.report import job_ended
from subagents.runs.settings import RunSettings
from subagents.runs.state import RunState
from subagents.runs.steps import Assignment, Plan, PlanRequest
from subagents.runs.types import Drafted, Finished, Progressed, Run, RunEvent, RunRequest
from subagents.tools.secrets import call_with_secrets
from subagents.tools.toolbox import Toolbox
from subagents.tools.types import Invocation, Outcome
from subagents.vault import Vault
from subagents.webhooks import post_event

logger = logging.getLogger(__name__)

FINISH_SECONDS = 120.0
"""How long closing waits for jobs that outlive their calls."""
CANCEL_SECONDS = 25.0
"""How long it then waits for their writes in flight and their webhooks."""
_UNWIND_SECONDS = 5.0

Report = Callable[[dict[str, Any]], Awaitable[None]]


class InlineEngine:
    def __init__(
        self,
        catalog: Catalog,
        models: Mapping[str, ChatModel],
        settings: RunSettings,
        report: Report | None = None,
    ) -> None:
        self._report = report
        self._settings = settings
        self._toolbox = Toolbox(catalog)
        self._planner = Planner(self._toolbox, models)
        self._tasks: dict[asyncio.Task[None], tuple[RunRequest, RunState]] = {}
        self._open_calls = OpenCalls(self._toolbox.end_call)

    async def start(self) -> None:
        await self._toolbox.start()
        await self._planner.warm()

    def problem(self) -> str | None:
        return None

    def tools(self, agent: str) -> Sequence[Tool]:
        return list(self._toolbox.tools(agent).values())

    def run(
        self, request: RunRequest, on_event: Callable[[RunEvent], None], vault: Vault | None = None
    ) -> Run:
        state = RunState(request, RunListener(on_event))
        over = self._open_calls.begin_run(request.call_id)
        task = asyncio.create_task(self._run_job(request, state, vault or Vault(), over))
        self._tasks[task] = request, state
        task.add_done_callback(self._tasks.pop)
        return state

    def end_call(self, call_id: str) -> None:
        self._open_calls.end(call_id)

    async def aclose(self) -> None:
        for seconds, lets_finish in ((FINISH_SECONDS, True), (CANCEL_SECONDS, False)):
            for request, state in self._tasks.values():
                if lets_finish and request.outlives_call:
                    state.detach()
                else:
                    state.cancel()
            if self._tasks:
                await asyncio.wait(self._tasks, timeout=seconds)
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=_UNWIND_SECONDS)
        await self._toolbox.aclose()

    async def _run_job(
        self, request: RunRequest, state: RunState, vault: Vault, over: Callable[[bool], None]
    ) -> None:
        try:
            assignment = assignment_for(request, self._toolbox)
        except Exception as error:
            finished = ending.not_started(request, error)
        else:
            finished = await _execute(assignment, state, self._planner, self._toolbox, vault)
        caller_gone = state.detached
        state.emit(finished)
        over(False)  # Only now, since the call may start a job that waited for this one.
        if request.outlives_call and self._settings.webhook is not None and not state.tentative:
            agent = self._toolbox.catalog.agents.get(request.agent)
            language = agent.language if agent else "en"
            event = job_ended(request, finished, state, language, caller_gone=caller_gone)
            if self._report:
                await self._report(event)
            else:
                await post_event(self._settings.webhook, event, event_id=request.id)


class _InlineSteps:
    def __init__(self, state: RunState, planner: Planner, toolbox: Toolbox, vault: Vault) -> None:
        self._vault = vault
        self.nested: list[asyncio.Task[None]] = []
        self._state = state
        self._planner = planner
        self._toolbox = toolbox

    async def plan(self, request: PlanRequest) -> Plan:
        return await self._planner.plan(request, lambda text: self._state.emit(Drafted(text)))

    async def act(self, invocation: Invocation) -> Outcome:
        values = self._vault.release(invocation.secrets.values())
        return await call_with_secrets(
            self._toolbox, invocation, values, lambda text: self._state.emit(Progressed(text))
        )

    def delegate(self, assignment: Assignment, on_event: Callable[[RunEvent], None]) -> Run:
        async def run() -> None:
            on_event(await _execute(assignment, state, self._planner, self._toolbox, self._vault))

        state = RunState(assignment.request, on_event)
        self.nested.append(asyncio.create_task(run()))
        return state


async def _execute(
    assignment: Assignment, state: RunState, planner: Planner, toolbox: Toolbox, vault: Vault
) -> Finished:
    steps = _InlineSteps(state, planner, toolbox, vault)
    try:
        return await execute(assignment, state, steps)
    finally:
        for task in steps.nested:
            task.cancel()
