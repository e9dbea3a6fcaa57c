"""Finding the services that a command was pointed at."""

from collections.abc import Iterable
from pathlib import Path


def service_folders(folders: Iterable[Path]) -> list[Path]:
    """Each folder itself, or the services directly inside it if it is not one."""
    found: dict[Path, Path] = {}
    for folder in folders:
        inside = [] if _is_service(folder) else sorted(filter(_is_service, folder.glob("[!._]*")))
        for each in inside or [folder]:
            found.setdefault(each.resolve(), each)
    return list(found.values())


def _is_service(folder: Path) -> bool:
    return any(folder.glob("service.y*ml"))
