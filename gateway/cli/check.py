"""`holdless check`."""

from pathlib import Path

import click

from gateway.service.loader import load_service


@click.command("check")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Report every fault in a service, with its file and line."""
    service = load_service(folder)
    for warning in service.warnings:
        click.echo(warning, err=True)
    click.echo(f"{service.name}: no faults.")
