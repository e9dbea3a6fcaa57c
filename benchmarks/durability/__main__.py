"""python -m benchmarks.durability kills|gateway"""

import asyncio
import os
import sys
import tempfile
from collections import Counter

import click

from benchmarks.durability import kills
from benchmarks.durability.server import dev_server


@click.group()
@click.pass_context
def main(context):
    scratch = context.with_resource(tempfile.TemporaryDirectory())
    os.environ.update(
        HOLDLESS_PHRASE_CACHE=f"{scratch}/phrases", HOLDLESS_RECORDS=f"{scratch}/calls"
    )
    context.obj = context.with_resource(dev_server())


@main.command("kills")
@click.option("--kills", "count", default=50)
@click.option("--lanes", default=1, help="Services, each with one worker, that share the kills.")
@click.option("--seed", default=1)
@click.pass_obj
def kill_workers(address, count, lanes, seed):
    """Kill a worker at a random point of each job."""

    async def in_lanes():
        shares = [(len(range(lane, count, lanes)), f"{seed}/{lane}") for lane in range(lanes)]
        return await asyncio.gather(*(kills.kill_workers(address, *share) for share in shares))

    tally = sum(asyncio.run(in_lanes()), Counter())
    for name in dict.fromkeys([*tally, "lost", "repeated write"]):
        click.echo(f"{name}: {tally[name]}")
    sys.exit(bool(tally["lost"] or tally["repeated write"]))


@main.command("gateway")
@click.pass_obj
def kill_gateway(address):
    """Kill the gateway under a job that is meant to finish."""
    event, effects = asyncio.run(kills.kill_gateway(address))
    click.echo(f"webhook: {event['status']}, {event['text']!r}; writes: {dict(effects)}")


main()
