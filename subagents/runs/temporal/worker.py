"""A worker: it runs one service's workflows and activities, for any number of gateways."""

from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from datetime import timedelta

from temporalio.worker import PollerBehaviorSimpleMaximum, Worker

from subagents.catalog import Catalog
from subagents.chat.types import ChatModel
from subagents.runs.planner import Planner
from subagents.runs.settings import RunSettings
from subagents.runs.temporal.activities import HEARTBEAT_SECONDS, Activities
from subagents.runs.temporal.connection import Connection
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
    async with aclosing(Toolbox(catalog)) as toolbox:
        planner = Planner(toolbox, models)
        await toolbox.start()
        await planner.warm()
        async with Worker(
            await connection.client(),
            task_queue=connection.task_queue,
            workflows=[RunWorkflow, ReportWorkflow],
            activities=Activities(planner, toolbox, settings).all(),
            max_concurrent_activities=max_steps,
            workflow_task_poller_behavior=PollerBehaviorSimpleMaximum(8),
            nonsticky_to_sticky_poll_ratio=0.5,
            sticky_queue_schedule_to_start_timeout=timedelta(seconds=1),
            max_heartbeat_throttle_interval=timedelta(seconds=HEARTBEAT_SECONDS),
            graceful_shutdown_timeout=timedelta(seconds=drain_seconds),
        ):
            yield connection.task_queue
