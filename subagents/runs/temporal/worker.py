"""A worker: it runs one service's workflows and activities, for any number of gateways."""

from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from datetime import timedelta
from functools import partial

from temporalio.worker import PollerBehaviorSimpleMaximum, Worker

from subagents.catalog import Catalog
from subagents.chat.types import ChatModel
from subagents.runs.planner import Planner
from subagents.runs.settings import RunSettings
from subagents.runs.temporal.activities import HEARTBEAT_SECONDS, Activities
from subagents.runs.temporal.connection import Connection
from subagents.runs.temporal.homes import Homes, ObjectsWorkflow
from subagents.runs.temporal.report import ReportWorkflow
from subagents.runs.temporal.workflow import RunWorkflow
from subagents.tools.toolbox import Toolbox

MAX_STEPS = 500
DRAIN_SECONDS = 30.0
_CONNECT_SECONDS = 10.0


@asynccontextmanager
async def working(
    catalog: Catalog,
    models: Mapping[str, ChatModel],
    settings: RunSettings,
    max_steps: int = MAX_STEPS,
    drain_seconds: float = DRAIN_SECONDS,
) -> AsyncIterator[str]:
    """Work until the block ends, then let the steps under way finish. Gives the task queue.

    Raises `SubagentError` if Temporal or an MCP server cannot be used.
    """
    connection = Connection(settings, catalog)
    await connection.count_workers(_CONNECT_SECONDS)
    client, queue = await connection.client(), connection.task_queue
    async with aclosing(Toolbox(catalog)) as toolbox, AsyncExitStack() as stack:
        planner = Planner(toolbox, models)
        await toolbox.start()
        await planner.warm()
        homes = await stack.enter_async_context(aclosing(Homes(client, queue, toolbox)))
        activities = Activities(planner, toolbox, settings, homes)
        worker = partial(
            Worker,
            client,
            max_concurrent_activities=max_steps,
            max_heartbeat_throttle_interval=timedelta(seconds=HEARTBEAT_SECONDS),
            graceful_shutdown_timeout=timedelta(seconds=drain_seconds),
        )
        if toolbox.has_objects:
            await stack.enter_async_context(
                worker(task_queue=homes.queue, activities=[activities.act])
            )
        async with worker(
            task_queue=queue,
            workflows=[RunWorkflow, ReportWorkflow, ObjectsWorkflow],
            activities=activities.all(),
            workflow_task_poller_behavior=PollerBehaviorSimpleMaximum(8),
            nonsticky_to_sticky_poll_ratio=0.5,
            sticky_queue_schedule_to_start_timeout=timedelta(seconds=1),
        ):
            yield queue
