"""The gateway's run engine for Temporal. Workers do the work."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from holdless.tasks import TaskSet
from subagents.catalog import Catalog, Tool
from subagents.errors import SubagentError
from subagents.runs import ending
from subagents.runs.intents import assignment_for
from subagents.runs.listener import RunListener
from subagents.runs.open_calls import OpenCalls
from subagents.runs.settings import RunSettings
from subagents.runs.temporal.connection import REACH_SECONDS, Connection
from subagents.runs.temporal.homes import release
from subagents.runs.temporal.run import TemporalRun
from subagents.runs.temporal.wire import RemoteRun, Start
from subagents.runs.types import Run, RunEvent, RunRequest
from subagents.tools.toolbox import Toolbox
from subagents.vault import Vault

logger = logging.getLogger(__name__)

WATCH_SECONDS = 1.0
PICKUP_SECONDS = 15.0
"""How long a new job waits for a worker, while one has been seen lately."""
OUTAGE_SECONDS = 8.0
"""How long Temporal may be out of reach before the callers with jobs under way are told."""


class TemporalEngine:
    def __init__(self, catalog: Catalog, settings: RunSettings) -> None:
        self._settings = settings
        self._connection = Connection(settings, catalog)
        self._toolbox = Toolbox(catalog)
        self._problem: str | None = None
        self._reached_at = time.monotonic()
        self._watch: asyncio.Task[None] | None = None
        self._runs: dict[asyncio.Task[None], TemporalRun] = {}
        self._open_calls = OpenCalls(self._release_objects)
        self._releasing = TaskSet()

    async def start(self) -> None:
        """Temporal being down is a `problem`, not an error: a call can still be apologised to."""
        await self._toolbox.start()
        await self._look()
        if self._watch is None:
            self._watch = asyncio.create_task(self._keep_looking())

    def problem(self) -> str | None:
        return self._problem

    def tools(self, agent: str) -> Sequence[Tool]:
        return list(self._toolbox.tools(agent).values())

    def run(
        self, request: RunRequest, on_event: Callable[[RunEvent], None], vault: Vault | None = None
    ) -> Run:
        try:
            assignment = assignment_for(request, self._toolbox)
        except Exception as error:
            finished = ending.not_started(request, error)
            asyncio.get_running_loop().call_soon(RunListener(on_event), finished)
            return RemoteRun(lambda control: None)
        report = request.outlives_call and self._settings.webhook is not None
        run = TemporalRun(Start(assignment, report), self._connection, on_event, vault or Vault())
        task = asyncio.create_task(run.follow(REACH_SECONDS if self._problem else PICKUP_SECONDS))
        self._runs[task] = run
        task.add_done_callback(self._runs.pop)
        over = self._open_calls.begin_run(request.call_id)
        task.add_done_callback(lambda _: over(run.goes_on))
        return run

    def end_call(self, call_id: str) -> None:
        self._open_calls.end(call_id)

    async def aclose(self) -> None:
        """Jobs that outlive their calls are left to the workers, and the others are cancelled."""
        if self._watch is not None:
            self._watch.cancel()
            await asyncio.wait([self._watch])
        for run in self._runs.values():
            run.give_up("The gateway is closing.")
        if self._runs:
            await asyncio.wait(self._runs, timeout=3 * REACH_SECONDS)
        await self._releasing.aclose(grace=REACH_SECONDS)
        await self._toolbox.aclose()

    def _release_objects(self, call_id: str) -> None:
        async def tell_their_home() -> None:
            with suppress(RuntimeError):  # Temporal has never been reached, so there are none.
                await release(await self._connection.client(), call_id)

        if self._toolbox.has_objects:
            self._releasing.start(tell_their_home())

    async def _keep_looking(self) -> None:
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            await self._look()

    async def _look(self) -> None:
        problem = None
        try:
            if not await self._connection.count_workers():
                queue = self._connection.task_queue
                problem = f"No worker polls the task queue {queue}: start `holdless worker`."
            self._reached_at = time.monotonic()
        except SubagentError as error:
            problem = str(error)
            if time.monotonic() - self._reached_at > OUTAGE_SECONDS:
                for run in self._runs.values():
                    run.give_up(problem)
        if problem != self._problem:
            logger.warning("%s", problem or "Temporal and its workers are there again.")
        self._problem = problem
