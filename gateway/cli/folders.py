"""Finding the services that a command was pointed at."""

from collections.abc import Iterable
from pathlib import Path

from gateway.service.source import service_file


def service_folders(folders: Iterable[Path]) -> list[Path]:
    """Each folder itself, or the services directly inside it if it is not one."""
    found: dict[Path, Path] = {}
    for folder in folders:
        inside = [] if service_file(folder) else sorted(filter(service_file, folder.glob("[!._]*")))
        for each in inside or [folder]:
            found.setdefault(each.resolve(), each)
    return list(found.values())
