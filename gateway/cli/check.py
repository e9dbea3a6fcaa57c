"""`holdless check`."""

from pathlib import Path

import click

from gateway.scripts.files import check_names, read_scripts
from gateway.service.faults import Faults
from gateway.service.loader import Examined, examine, service_folder


@click.command("check")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--live", is_flag=True, help="Also try each model, endpoint and MCP server.")
def command(folder: Path, live: bool) -> None:
    """Report every fault in a service, with its file and line. Loads no model."""
    faults = Faults()
    examined = examine(folder, faults)
    sound = not len(faults)
    scripts = read_scripts(service_folder(folder), faults)
    for script in scripts if sound else ():
        check_names(script, examined.service, faults)
    if live and sound:
        _try_endpoints(examined, faults)
    faults.raise_any()
    for warning in faults.warnings():
        click.echo(warning, err=True)
    click.echo(f"{examined.service.name}: no faults.")


def _try_endpoints(examined: Examined, faults: Faults) -> None:
    import asyncio
    import logging

    from gateway.runtime.live import try_endpoints

    logging.getLogger("subagents.chat.fallback").disabled = True  # Its warnings come as faults.
    for name in asyncio.run(try_endpoints(examined, faults)):
        click.echo(f"Reached {name}.")
