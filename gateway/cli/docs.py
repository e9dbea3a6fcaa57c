"""`holdless docs`."""

from pathlib import Path

import click

from gateway.cli.editors import copy_schemas
from gateway.service.loader import Needs, load_service
from gateway.service.quickstart import write_quickstart


@click.command("docs")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--schemas", is_flag=True, help="Also write JSON Schemas for editors to DIR/schemas.")
def command(folder: Path, schemas: bool) -> None:
    """Write AGENTS_QUICKSTART.md into the service's folder."""
    service = load_service(folder, Needs.NOTHING)
    if service.settings.quickstart:
        click.echo(f"Wrote {write_quickstart(service)}.")
    else:
        click.echo("Wrote no quickstart, since the service has `quickstart: false`.")
    if schemas:
        click.echo(f"Wrote the JSON Schemas to {copy_schemas(service.folder)}.")
