"""`python -m benchmarks.load capacity | long-call | temporal | soak`."""

import sys

import click

from benchmarks.load import endurance, engines
from benchmarks.load.rigs import (
    BASE_CALLS,
    UNLIMITED,
    bracket,
    capacity,
    holdless_desk,
    measure,
    script,
)
from gateway.client.target import PROTOCOLS
from gateway.loadtest.loop import run_loop


@click.group(context_settings={"show_default": True})
def main():
    pass


@main.command("capacity")
@click.option("--over", type=click.Choice(PROTOCOLS), required=True)
@click.option("--first", default=40, help="The first number of calls to try.")
@click.option("--tries", default=4)
@click.option("--workers", default=1, help="Gateway processes.")
@click.option("--processes", default=1, help="Generator processes.")
def find_capacity(over, first, tries, workers, processes):
    """The most calls of the standard workload that stay on time over one protocol."""

    async def search():
        options = {"protocol": over, "workers": workers, "sections": UNLIMITED}
        async with holdless_desk(*await script(turns=3), **options) as rig:
            await rig.warm_up()
            base = await measure(rig, min(BASE_CALLS, first))
            return [base, *await capacity(rig, base, first, tries, processes)]

    held, failed = bracket(run_loop(search()))
    print(f"Over {over}, {held} calls held" + (f" and {failed} did not." if failed else "."))


@main.command("long-call")
@click.option("--calls", default=10)
@click.option("--turns", default=220, help="Thirty minutes of the standard workload hold 220.")
@click.option("--real-time", is_flag=True, help="Wait as the standard workload does.")
def long_call(**options):
    """The cost of a turn early and late in a long call."""
    run_loop(endurance.long_call(**options))


@main.command()
@click.option("--calls", default=BASE_CALLS)
@click.option("--turns", default=4)
@click.option("--server", default="temporal", help="The Temporal CLI.")
def temporal(**options):
    """The delay that Temporal adds on the standard workload."""
    run_loop(engines.compare(**options))


@main.command()
@click.option("--calls", default=2000)
@click.option("--rate", default=7.0, help="Calls a second.")
def soak(**options):
    """Short calls with abrupt hang-ups and provider faults, then a look for leaks."""
    sys.exit(0 if run_loop(endurance.soak(**options)) else 1)


main()
