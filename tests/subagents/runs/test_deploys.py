"""A job that a released version began must go on under today's workers.

If a replay fails, the loop now takes other steps on old data. Let the new behaviour depend on a new
field whose default keeps the old, or on `workflow.patched`. Never record these histories again.
"""

import gzip
import json
from pathlib import Path

import pytest
from temporalio.client import Client, WorkflowExecutionStatus, WorkflowHistory
from temporalio.worker import Replayer

from subagents.runs.steps import PlanRequest
from subagents.runs.temporal import wire
from subagents.runs.temporal.workflow import RunWorkflow
from subagents.tools.types import Invocation
from tests.subagents.runs.bench import agent, open_bench, then
from tests.support.ports import free_port

RECORDED = sorted(Path(__file__).with_name("histories").glob("*/*.json.gz"))
INPUTS = {wire.PLAN: PlanRequest, wire.RESUME: PlanRequest, wire.ACT: Invocation}


def histories_in(path):
    recorded = json.loads(gzip.decompress(path.read_bytes()))
    return [WorkflowHistory.from_json(id, history) for id, history in recorded.items()]


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: f"{path.parent.name}/{path.name}")
async def test_a_released_history_replays(path):
    for history in histories_in(path):
        await Replayer(workflows=[RunWorkflow]).replay_workflow(history)


def test_a_step_that_a_released_version_scheduled_can_be_read():
    events = [event for path in RECORDED for each in histories_in(path) for event in each.events]
    steps = [event.activity_task_scheduled_event_attributes for event in events]
    loaded = {
        type(wire.load(INPUTS[step.activity_type.name], json.loads(step.input.payloads[0].data)))
        for step in steps
        if step.activity_type.name in INPUTS
    }
    assert loaded == {PlanRequest, Invocation}


async def test_a_failing_webhook_keeps_no_job_open(temporal):
    webhook = {"url": f"http://127.0.0.1:{free_port()}/", "secret": "secret"}
    runs = {"engine": "temporal", "address": temporal, "webhook": webhook}
    client = await Client.connect(temporal)
    async with open_bench((agent("clerk"),), {"clerk": then("Booked.")}, runs) as shop:
        job = shop.start(outlives_call=True)
        await job.finished()
        await client.get_workflow_handle(job.id).result()
        report = client.get_workflow_handle(f"{job.id}#report")
        assert (await report.describe()).status == WorkflowExecutionStatus.RUNNING
        await report.terminate()
