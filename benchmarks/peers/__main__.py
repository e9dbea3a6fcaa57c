"""Runs the gateways in turn, and prints the comparison: `python -m benchmarks.peers`."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import click

from benchmarks.load.rigs import BASE_CALLS, UNLIMITED, capacity, holdless_desk, measure, script
from benchmarks.peers.environments import install, peer_desk
from benchmarks.peers.table import picture, table
from gateway.loadtest.loop import run_loop

PEERS = ("livekit", "pipecat")
DESKS = (
    "holdless",
    "holdless-plain",
    "holdless-streaming",
    *(f"{peer}{variant}" for peer in PEERS for variant in ("", "-streaming", "-verbatim")),
)
"""A plain desk has no `examples`, and a verbatim one speaks results with no model pass."""
SEARCHES = {"holdless": (100, 4), "livekit": (14, 4), "pipecat": (14, 4)}
"""The first number of calls to try, and how many runs the search may take."""
SEARCH_TURNS, PATIENCE = 3, 10


@click.command(context_settings={"show_default": True})
@click.option("--only", multiple=True, type=click.Choice(DESKS), help="Run just these.")
@click.option("--calls", default=BASE_CALLS, help="Calls in the base run.")
@click.option("--turns", default=4, help="Turns a call in the base run.")
@click.option("--search/--no-search", default=True, help="Look for each gateway's capacity.")
@click.option("--tries", type=int, help="Runs in each search, for a finer or a quicker result.")
@click.option("--reuse", is_flag=True, help="Fill in what is not run from earlier results.")
@click.option("--out", type=Path, default="build/peers", help="For results, table and plot.")
@click.option("--environments", type=Path, default=".tools/peers", help="For the peers' installs.")
def main(only, reuse, out, environments, **options):
    names = only or DESKS
    wanted = [peer for peer in PEERS if any(name.startswith(peer) for name in names)]
    pythons = {peer: install(peer, environments.resolve()) for peer in wanted}
    out.mkdir(parents=True, exist_ok=True)
    for name in names:
        print(name, file=sys.stderr)
        runs = run_loop(benchmark(name, pythons, **options))
        (out / f"{name}.json").write_text(json.dumps(runs))
    files = {name: out / f"{name}.json" for name in (DESKS if reuse else names)}
    results = {name: json.loads(file.read_text()) for name, file in files.items() if file.exists()}
    (out / "table.md").write_text(table(results) + "\n", encoding="utf-8")
    (out / "first-sound.svg").write_text(picture(results) + "\n", encoding="utf-8")
    print(table(results))


async def benchmark(name, pythons, calls, turns, search, tries):
    gateway, _, variant = name.partition("-")
    scenario, sounds = await script(turns=turns, streaming=variant == "streaming")
    if gateway in PEERS:
        verbatim = variant == "verbatim"
        desk = peer_desk(gateway, pythons[gateway], scenario, sounds, verbatim=verbatim)
    else:
        desk = holdless_desk(scenario, sounds, examples=variant != "plain", sections=UNLIMITED)
    async with desk as rig:
        await rig.warm_up()
        base = await measure(rig, calls)
        if not search or name not in SEARCHES:
            return [base]
        shorter = {"turns": scenario.turns[:SEARCH_TURNS], "patience": PATIENCE}
        rig = replace(rig, scenario=scenario.model_copy(update=shorter))
        first, usual_tries = SEARCHES[name]
        return [base, *await capacity(rig, base, first * calls // BASE_CALLS, tries or usual_tries)]


main()
