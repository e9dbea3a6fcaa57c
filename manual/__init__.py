"""Writes the lists in docs/reference from the code. `make docs` runs it.

A page is written by hand, but for the lines between a marker and the next blank line, or the
page's end for `<!--commands-->`. `keys.py` explains `<!--keys:PATH-->`.
"""

from collections.abc import Iterator
from pathlib import Path

from gateway.cli.editors import FILES, SHIPPED, schema_text
from manual.commands import with_commands
from manual.keys import with_keys

REFERENCE = Path(__file__).parents[1] / "docs" / "reference"


def generated() -> Iterator[tuple[Path, str]]:
    """Each generated file, with the text that it should have."""
    for name, fill in (("configuration.md", with_keys), ("commands.md", with_commands)):
        yield REFERENCE / name, fill((REFERENCE / name).read_text("utf-8"))
    for name in FILES:
        yield SHIPPED / f"{name}.json", schema_text(name)
