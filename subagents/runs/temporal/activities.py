"""What a worker does for a workflow. Only here are models, tools and secrets at hand."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from typing import Any

from temporalio import activity
from temporalio.exceptions import ApplicationError, TemporalError
from temporalio.service import RPCError

from subagents.runs.planner import Planner
from subagents.runs.settings import RunSettings
from subagents.runs.steps import PlanRequest
from subagents.runs.temporal import wire
from subagents.runs.temporal.homes import Homes
from subagents.runs.temporal.sealing import Recipient
from subagents.runs.temporal.wire import Json
from subagents.runs.types import Progressed
from subagents.tools.secrets import call_with_secrets
from subagents.tools.toolbox import Toolbox
from subagents.tools.types import Invocation, Outcome
from subagents.webhooks import post_event

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 1.0
_SIGNAL_TIMEOUT = timedelta(seconds=2)


class Activities:
    def __init__(
        self, planner: Planner, toolbox: Toolbox, settings: RunSettings, homes: Homes
    ) -> None:
        self._planner = planner
        self._toolbox = toolbox
        self._homes = homes
        self._settings = settings
        self._webhook = settings.webhook

    def all(self) -> Sequence[Callable[..., Any]]:
        return (self.plan, self.resume, self.act, self.report)

    @activity.defn(name=wire.PLAN)
    async def plan(self, request: Json) -> Json:
        async with _heartbeats():
            return wire.dump(await self._planner.plan(wire.load(PlanRequest, request)))

    @activity.defn(name=wire.RESUME)
    async def resume(self, request: Json) -> Json:
        return await self.plan(request)

    @activity.defn(name=wire.ACT)
    async def act(self, data: Json) -> Json:
        invocation = wire.load(Invocation, data)
        async with _heartbeats(), _progress() as progress:
            if self._toolbox.needs_objects(invocation):
                home = await self._homes.find(invocation.call_id, data.get(wire.LOST_HOME))
                if home is None:
                    return wire.dump(Outcome("not_reached", "The call's objects are out of reach."))
                if home != self._homes.queue:
                    return {wire.HOME: home}
            values = await self._secret_values(invocation) if invocation.secrets else {}
            outcome = await call_with_secrets(self._toolbox, invocation, values, progress)
        ids = {"call": invocation.call_id, "job": activity.info().workflow_id}
        logger.info("Tool called.", extra=ids | {"tool": invocation.tool, "status": outcome.kind})
        return wire.dump(outcome)

    @activity.defn(name=wire.REPORT)
    async def report(self, event: Json) -> None:
        if self._webhook is None:
            raise ApplicationError("This worker's service has no runs.webhook.")
        async with _heartbeats():
            if not await post_event(self._webhook, event, event_id=event["job"], delays=()):
                raise ApplicationError("The webhook did not take the event.")

    async def _secret_values(self, invocation: Invocation) -> dict[str, str]:
        """Only the gateway has them, and only the job's outermost workflow talks with it."""
        recipient = Recipient(self._settings)
        job = str(activity.info().workflow_id).partition("#")[0]
        wanted = {"key": recipient.key, "placeholders": list(invocation.secrets.values())}
        try:
            async with asyncio.timeout(wire.SECRETS_SECONDS):
                handle = activity.client().get_workflow_handle(job)
                return recipient.open(await handle.execute_update(wire.SECRETS, wanted))
        except (TemporalError, TimeoutError):
            return {}


@asynccontextmanager
async def _heartbeats() -> AsyncIterator[None]:
    async def beat() -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            activity.heartbeat()

    beating = asyncio.create_task(beat())
    try:
        yield
    finally:
        beating.cancel()


@asynccontextmanager
async def _progress() -> AsyncIterator[Callable[[str], None]]:
    """A way to signal the workflow, in order, and before the tool's result reaches it."""
    info = activity.info()
    handle = activity.client().get_workflow_handle(str(info.workflow_id))
    sending: asyncio.Task[None] | None = None

    async def send(text: str, after: asyncio.Task[None] | None) -> None:
        if after is not None:
            await after
        with suppress(RPCError):
            event = wire.dump_event(Progressed(text))
            await handle.signal(wire.NOTIFY, event, rpc_timeout=_SIGNAL_TIMEOUT)

    def report(text: str) -> None:
        nonlocal sending
        sending = asyncio.create_task(send(text, after=sending))

    yield report
    if sending is not None:
        await asyncio.wait([sending], timeout=_SIGNAL_TIMEOUT.total_seconds())
