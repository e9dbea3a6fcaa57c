"""What Temporal adds to the first sound and to the answer, on the standard workload."""

import asyncio
import contextlib
import statistics
import uuid

from benchmarks.durability.processes import worker
from tests.support.callers import until
from tests.support.line import desk
from tests.support.scripts import ACKNOWLEDGEMENTS, BALANCE, after, delegating_front

JOB_SECONDS = 4.0
_STAGGER_SECONDS = 0.6


async def measure(address, calls, turns):
    """Median milliseconds to the first sound, and to the answer beyond the job, by engine."""
    temporal = {"engine": "temporal", "address": address, "task_queue": uuid.uuid4().hex}
    return {
        runs["engine"]: await _on_engine(runs, calls, turns)
        for runs in ({"engine": "inline"}, temporal)
    }


async def _on_engine(runs, calls, turns):
    front, deep = after(0.3, delegating_front), after(JOB_SECONDS)
    async with contextlib.AsyncExitStack() as stack:
        line = await stack.enter_async_context(desk(front, deep, {"service.yaml": {"runs": runs}}))
        line.stt.delay = line.tts.delay = 0.15
        if runs["engine"] == "temporal":
            await stack.enter_async_context(worker(line.stand_ins, line.service.folder))
        await until(lambda: not line.gateway.switchboard.problems())
        by_call = await asyncio.gather(*(_call(line, index, turns) for index in range(calls)))
    waits = [wait for call in by_call for wait in call]
    return [round(1000 * statistics.median(column)) for column in zip(*waits, strict=True)]


async def _call(line, index, turns):
    await asyncio.sleep(index * _STAGGER_SECONDS)
    caller = await line.call()
    waits = []
    for _ in range(turns):
        spoken = await caller.say("What is my balance?")
        first, answer = await caller.hears(*ACKNOWLEDGEMENTS), await caller.hears(BALANCE)
        waits.append((first.start - spoken.end, answer.start - spoken.end - JOB_SECONDS))
        await caller.hears_quiet()
    return waits
