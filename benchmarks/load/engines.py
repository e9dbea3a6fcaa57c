"""The standard workload on the in-process run engine, and then on Temporal."""

import contextlib
import shutil

import click

from benchmarks.durability.server import dev_server
from benchmarks.load.rigs import holdless_desk, measure, script


async def compare(calls, turns, server):
    if not shutil.which(server):
        raise click.ClickException(f"There is no program {server}. Name it with --server.")
    scenario, sounds = await script(turns=turns)
    runs = []
    for desk in (holdless_desk(scenario, sounds), _on_temporal(scenario, sounds, server)):
        async with desk as rig:
            await rig.warm_up()
            runs.append(await measure(rig, calls))
    print("| Measure | In process | On Temporal | Added |\n|---|---|---|---|")
    for name, label in (("first_sound", "First sound"), ("answer", "Answer")):
        for percentile in ("p50", "p95"):
            inline, durable = (1000 * (run[name][percentile] or float("inf")) for run in runs)
            times = " | ".join(f"{each:,.0f} ms" for each in (inline, durable, durable - inline))
            print(f"| {label}, {percentile} | {times} |")


@contextlib.asynccontextmanager
async def _on_temporal(scenario, sounds, server):
    with dev_server(server) as address:
        runs = {"engine": "temporal", "address": address}
        async with holdless_desk(scenario, sounds, sections={"runs": runs}) as rig:
            yield rig
