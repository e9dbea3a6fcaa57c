"""`holdless init`."""

import shlex
from pathlib import Path

import click

from gateway.service.loader import Needs, load_service
from gateway.service.quickstart import QUICKSTART, write_quickstart
from gateway.service.starter import write_starter


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Write a copy of the bundled bank to start from."""
    write_starter(folder)
    write_quickstart(load_service(folder, Needs.NOTHING))
    click.echo(f"Wrote the bank to {folder}. Read {folder / QUICKSTART}, or call it:")
    click.echo(f"  holdless call {shlex.quote(str(folder))} --say 'What is my balance?'")
