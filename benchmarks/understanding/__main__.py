import importlib
import sys
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table

from audio.errors import AudioError

PARTS = (
    "recognition",
    "loudness",
    "speed",
    "noise",
    "commands",
    "television",
    "answers",
    "pauses",
    "streaming",
    "routing",
    "tasks",
    "calls",
    "documents",
)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--part", "parts", multiple=True, type=click.Choice(PARTS), help="Only these parts.")
def main(data: Path, parts: tuple[str, ...]) -> None:
    """Score the embedded models on the recordings and texts in DATA. Exits 1 on a missed target."""
    missed = False
    for part in parts or PARTS:
        click.echo(f"Scoring {part}...", err=True)
        try:
            rows = importlib.import_module(f"benchmarks.understanding.{part}").score(data)
        except (AudioError, FileNotFoundError) as error:
            click.echo(f"Cannot score {part}: {error}", err=True)
            missed = True
            continue
        table = Table("Measure", "Result", "Target", "Met", expand=True)
        for row in rows:
            met = {True: "yes", False: "NO", None: ""}[row.met]
            table.add_row(row.measure, row.result, row.target, met)
            missed |= row.met is False
        Console(markup=False).print(table)
    sys.exit(missed)


if __name__ == "__main__":
    main()
