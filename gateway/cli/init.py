"""`holdless init`."""

import shlex
from pathlib import Path

import click

from gateway.service.loader import Needs, load_service
from gateway.service.quickstart import QUICKSTART, write_quickstart
from gateway.service.starter import TEMPLATES, write_starter

_FIRST_WORDS = {"bank": "What is my balance?", "clinic": "What times are free on Friday?"}
"""Of the templates that need no key."""
_HOSTED = {
    "hosted": ("a restaurant's line", "Do you have a table for two on Friday?"),
    "frontdesk": ("a studio's front desk", "Can I come in tomorrow?"),
}


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--template",
    type=click.Choice(TEMPLATES),
    default="bank",
    show_default=True,
    help="bank and clinic need no key. hosted and frontdesk use OpenAI's models.",
)
def command(folder: Path, template: str) -> None:
    """Write a bundled service to start from."""
    write_starter(folder, template)
    write_quickstart(load_service(folder, Needs.NOTHING))
    quoted, page = shlex.quote(str(folder)), folder / QUICKSTART
    if request := _FIRST_WORDS.get(template):
        click.echo(f"Wrote the {template} to {folder}. Read {page}, or call it:")
        click.echo(f"  holdless call {quoted} --say '{request}'")
    else:
        what, request = _HOSTED[template]
        click.echo(f"Wrote {what} to {folder}. Read {page}, or try it:")
        click.echo(f"  export OPENAI_API_KEY=...\n  holdless check {quoted} --live")
        click.echo(f"  holdless call {quoted} --say '{request}'")
