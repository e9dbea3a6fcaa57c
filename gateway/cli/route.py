"""`holdless route`: try a service's `examples` on lines of text."""

import asyncio
import sys
from pathlib import Path

import click

from gateway.front.matcher import create_matcher
from gateway.service.languages import speaking
from gateway.service.loader import Needs, load_service


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--scores", is_flag=True, help="Print every tool that a line asks for, with its score."
)
def command(folder: Path, scores: bool) -> None:
    """Print the tool that each line of standard input surely asks for, or -."""
    service = load_service(folder, needs=Needs.NOTHING)
    with speaking(service), asyncio.Runner() as runner:
        matcher = runner.run(create_matcher(service.speakers[service.root]))
        for line in sys.stdin.buffer:
            matches = runner.run(matcher.sure(line.decode("utf-8-sig", errors="replace")))
            if scores:
                click.echo(" ".join(f"{each.tool}={each.score:.2f}" for each in matches) or "-")
            else:
                click.echo(matches[0].tool if matches else "-")
