"""The benchmark desk on Holdless, and the measurements that several benchmarks share."""

import contextlib
import shutil
import sys
import tempfile
from pathlib import Path

import yaml

from gateway.loadtest import thresholds
from gateway.loadtest.generator import Load
from gateway.loadtest.report.wording import milliseconds
from gateway.loadtest.rig import ServiceUnderTest, serve
from gateway.loadtest.scenario import STANDARD, read_scenario
from gateway.loadtest.search import most_calls
from gateway.loadtest.speech import render

HERE = Path(__file__).parent
BASE_CALLS = 10
ON_TIME = 1.25
MOST_CALLS = 1280
FIRST_STRIDE = 1.25
"""A search begins at a good guess, so its first step is short."""
UNLIMITED = {"limits": {"max_calls": 2 * MOST_CALLS, "adaptive": False}}
"""Admission would end a search for capacity before the calls were late."""
ALL_ANSWERED = {"calls.refused": 0, "calls.dropped": 0, "turns.failed": 0}


async def script(file=STANDARD, turns=None, *, streaming=False):
    """A scenario and its sounds, with its turns cycled to the given number."""
    scenario = read_scenario(file)
    if turns:
        scenario = scenario.model_copy(update={"turns": (scenario.turns * turns)[:turns]})
    if streaming:
        stt = scenario.stand_ins.stt.model_copy(update={"streaming": True})
        stand_ins = scenario.stand_ins.model_copy(update={"stt": stt})
        scenario = scenario.model_copy(update={"stand_ins": stand_ins})
    return scenario, await render(scenario, file.parent, None)


@contextlib.asynccontextmanager
async def holdless_desk(scenario, sounds, *, examples=True, **options):
    with tempfile.TemporaryDirectory() as parent:
        desk = Path(shutil.copytree(HERE / "desk", Path(parent) / "desk"))
        if not examples:
            front = yaml.safe_load((desk / "agents/front.yaml").read_text())
            for tool in front["use"]:
                del tool["examples"]
            (desk / "agents/front.yaml").write_text(yaml.safe_dump(front))
        async with serve(ServiceUnderTest([desk], ["deep"], **options), scenario, sounds) as rig:
            yield rig


async def measure(rig, calls, limits=ALL_ANSWERED, processes=1):
    figures = thresholds.check(await rig.run(Load(calls, processes=processes)), limits)
    print(
        f"  {calls:4} calls: first sound p50 {milliseconds(figures['first_sound']['p50'])}, "
        f"p95 {milliseconds(figures['first_sound']['p95'])}, "
        f"answer p50 {milliseconds(figures['answer']['p50'])}, "
        f"{figures['turns']['failed']} of {figures['turns']['taken']} turns failed, "
        f"{figures['gateway']['cpu_ms_per_call_second']} ms of CPU a call-second"
        + (", GENERATOR LAGGED" if figures["generator"]["lagged"] else ""),
        file=sys.stderr,
    )
    return figures


async def capacity(rig, base, first, tries, processes=1):
    """Each run of a search for the most calls that are all answered, and as promptly as `base`."""
    runs = []

    async def holds(calls):
        if calls <= base["calls"]["placed"]:
            return base["passed"]
        limits = ALL_ANSWERED | {"first_sound.p95": ON_TIME * (base["first_sound"]["p95"] or 0)}
        runs.append(await measure(rig, calls, limits, processes))
        return runs[-1]["passed"]

    await most_calls(holds, first, MOST_CALLS, tries, FIRST_STRIDE)
    return runs


def bracket(runs):
    """The most calls that held, and the fewest that did not."""
    held = max((run["calls"]["placed"] for run in runs if run["passed"]), default=0)
    return held, min((run["calls"]["placed"] for run in runs if not run["passed"]), default=None)
