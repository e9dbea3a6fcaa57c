"""The end-of-job webhook as a workflow. It may be retried for a day, long after its job is over."""

from contextlib import suppress
from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError

from subagents.runs.temporal import wire
from subagents.runs.temporal.steps import HEARTBEAT_TIMEOUT
from subagents.runs.temporal.wire import Json

_RETRY = RetryPolicy(timedelta(seconds=1), maximum_interval=timedelta(minutes=10))
_PATIENCE = timedelta(hours=24)


@workflow.defn(name="holdless.report", sandboxed=False)
class ReportWorkflow:
    @workflow.run
    async def run(self, event: Json) -> None:
        await post_report(event)


async def post_report(event: Json) -> None:
    with suppress(ActivityError):
        await workflow.execute_activity(
            wire.REPORT,
            event,
            start_to_close_timeout=timedelta(seconds=30),
            schedule_to_close_timeout=_PATIENCE,
            heartbeat_timeout=HEARTBEAT_TIMEOUT,
            retry_policy=_RETRY,
        )
