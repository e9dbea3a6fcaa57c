"""Where Holdless is installed, and whether something else goes by one of its packages' names."""

from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).parents[1]
"""The folder that holds its packages."""
PACKAGES = ("gateway", "subagents", "audio")


class Shadowed(ImportError):
    """Python finds another package in the place of one of ours."""


def check_packages() -> None:
    """Raises `Shadowed`. None of the packages is imported, so no stranger's code runs."""
    for name in PACKAGES:
        try:
            spec = find_spec(name)
        except ValueError:  # A module that was made by hand, as a test's mock is.
            continue
        if spec is None:
            continue
        places = [Path(each) for each in spec.submodule_search_locations or [spec.origin or ""]]
        if (ROOT / name).resolve() not in (place.resolve() for place in places):
            raise Shadowed(
                f"{places[0]} shadows Holdless's own package `{name}` ({ROOT / name}), because "
                f"{places[0].parent} comes first on Python's path. Rename it, take that folder off "
                "PYTHONPATH, or give Holdless a virtual environment of its own.",
                name=name,
                path=str(places[0]),
            )
