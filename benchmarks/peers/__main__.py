"""Runs the gateways in turn, and prints the comparison: `python -m benchmarks.peers`."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import click

from benchmarks.load.rigs import BASE_CALLS, capacity, holdless_desk, measure, script
from benchmarks.peers.environments import install, peer_desk
from benchmarks.peers.table import EARLY, PLAIN, picture, table
from gateway.loadtest.loop import run_loop

PEERS = ("livekit", "pipecat")
GATEWAYS = ("holdless", PLAIN, EARLY, *PEERS)
SEARCHES = {"holdless": (80, 5), "livekit": (20, 5), "pipecat": (20, 5)}
"""The first number of calls to try, and how many runs the search may take."""
SEARCH_TURNS, PATIENCE = 3, 10


@click.command(context_settings={"show_default": True})
@click.option("--only", multiple=True, type=click.Choice(GATEWAYS), help="Run just these.")
@click.option("--calls", default=BASE_CALLS, help="Calls in the base run.")
@click.option("--turns", default=4, help="Turns a call in the base run.")
@click.option("--search/--no-search", default=True, help="Look for each gateway's capacity.")
@click.option("--tries", type=int, help="Runs in each search, for a finer or a quicker result.")
@click.option("--verbatim", is_flag=True, help="The peers speak results with no model pass.")
@click.option("--reuse", is_flag=True, help="Fill in what is not run from earlier results.")
@click.option("--out", type=Path, default="build/peers", help="For results, table and plot.")
@click.option("--environments", type=Path, default=".tools/peers", help="For the peers' installs.")
def main(only, reuse, out, environments, **options):
    names = only or GATEWAYS
    pythons = {peer: install(peer, environments.resolve()) for peer in PEERS if peer in names}
    out.mkdir(parents=True, exist_ok=True)
    for name in names:
        print(name, file=sys.stderr)
        runs = run_loop(benchmark(name, pythons.get(name), **options))
        (out / f"{name}.json").write_text(json.dumps(runs))
    files = {name: out / f"{name}.json" for name in (GATEWAYS if reuse else names)}
    results = {name: json.loads(file.read_text()) for name, file in files.items() if file.exists()}
    (out / "table.md").write_text(table(results) + "\n", encoding="utf-8")
    (out / "first-sound.svg").write_text(picture(results) + "\n", encoding="utf-8")
    print(table(results))


async def benchmark(name, python, calls, turns, search, tries, verbatim):
    scenario, sounds = await script(turns=turns)
    if python:
        desk = peer_desk(name, python, scenario, sounds, verbatim=verbatim)
    else:
        turn_taking = {"transcribe_after": 0.04} if name == EARLY else None
        desk = holdless_desk(scenario, sounds, examples=name == "holdless", turn_taking=turn_taking)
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
