"""What time does to a gateway: one long call, and thousands of short ones."""

import asyncio
import statistics

import aiohttp
import numpy as np
from prometheus_client.parser import text_string_to_metric_families
from rich.console import Console

from benchmarks.load.rigs import HERE, holdless_desk, script
from gateway.loadtest import thresholds
from gateway.loadtest.generator import Load
from gateway.loadtest.report import terminal
from gateway.loadtest.scenario import STANDARD

SOAK_LIMITS = {"calls.refused": 0, "calls.dropped": 0, "turns.unanswered": 0}
SOAK_LIMITS |= {"broken_promises.total": 0}
SETTLE_SECONDS = 30
MEMORY_ALLOWANCE = 1.05


async def long_call(calls, turns, real_time):
    scenario, sounds = await script(STANDARD if real_time else HERE / "brisk.yaml", turns)
    async with holdless_desk(scenario, sounds) as rig:
        await rig.warm_up()
        with terminal.progress(Console(stderr=True), calls) as on_progress:
            figures = await rig.run(Load(calls, ramp=2), on_progress)
    taken, samples = figures["series"]["turns"], figures["series"]["gateway"]
    times, tenth = [sample["t"] for sample in samples], len(taken) // 10
    print("| Turns | CPU a turn | First sound, p50 | Memory |\n|---|---|---|---|")
    # The first and the last tenth hold the calls' starts and ends.
    for label, start in (("Second tenth", tenth), ("Ninth tenth", 8 * tenth)):
        span = (taken[start]["t"], taken[start + tenth]["t"])
        before, after = np.interp(span, times, [sample["cpu_seconds"] for sample in samples])
        memory = np.interp(span[1], times, [sample["mb"] for sample in samples])
        waits = [turn["first_sound"] or float("inf") for turn in taken[start : start + tenth]]
        cpu, wait = 1000 * (after - before) / tenth, 1000 * statistics.median(waits)
        print(f"| {label} | {cpu:.1f} ms | {wait:.0f} ms | {memory:.0f} MB |")
    print(f"\n{figures['turns']['failed']} of {len(taken)} turns failed.")


async def soak(calls, rate):
    """The first tenth of the calls brings the allocator to its working size."""
    console, passed = Console(markup=False, highlight=False), True
    async with holdless_desk(*await script(HERE / "soak.yaml")) as rig:
        await rig.warm_up()
        states = {"Before": await _state(rig)}
        for label, count in (("After a tenth", calls // 10), ("At the end", calls - calls // 10)):
            with terminal.progress(Console(stderr=True), count) as on_progress:
                run = await rig.run(Load(count, rate=rate), on_progress)
            figures = thresholds.check(run, SOAK_LIMITS)
            terminal.show(console, figures)
            passed &= figures["passed"]
            states[label] = await _state(rig)
        before, warm = states["Before"], states["After a tenth"]
        for _ in range(SETTLE_SECONDS):
            if not _leaks(before, end := await _state(rig)):
                break
    print("\n| | Calls | Tasks | Files and sockets | Memory (MB) |\n|---|---|---|---|---|")
    for label, state in (states | {"At the end": end}).items():
        print(f"| {label} | {' | '.join(f'{value:.0f}' for value in state.values())} |")
    leaks = _leaks(before, end) + ["memory"] * (end["memory"] > MEMORY_ALLOWANCE * warm["memory"])
    print(f"\nNot back at the baseline: {', '.join(leaks)}." if leaks else "\nNothing leaked.")
    return passed and not leaks


def _leaks(before, after):
    return [name for name in ("calls", "tasks", "sockets") if after[name] > before[name]]


async def _state(rig):
    rig.workload.stand_ins.drop_connections()
    await asyncio.sleep(1)
    async with aiohttp.ClientSession() as http, http.get(f"{rig.gateway.url}/metrics") as reply:
        families = text_string_to_metric_families(await reply.text())
    metrics = {family.name: sum(each.value for each in family.samples) for family in families}
    return {
        "calls": metrics["holdless_calls_active"],
        "tasks": metrics["holdless_tasks"],
        "sockets": metrics["process_open_fds"],
        "memory": metrics["process_resident_memory_bytes"] / 1e6,
    }
