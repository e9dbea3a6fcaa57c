"""A new service, copied from a bundled one."""

import os
import shutil
from pathlib import Path

from gateway.errors import GatewayError
from holdless.installation import ROOT

BANK = ROOT / "configs" / "bank"
"""Found by its path, since a project may well have a package of its own named `configs`."""

TEMPLATES = ("bank", "clinic", "hosted", "frontdesk")

_LEFT_OUT = shutil.ignore_patterns("__pycache__", ".*", "*.sqlite3*", "AGENTS_QUICKSTART.md")


def bundled(template: str) -> Path:
    if not (folder := BANK.with_name(template)).is_dir():
        raise GatewayError(f"The bundled {template} is missing from {folder}. Reinstall Holdless.")
    return folder


def write_starter(folder: Path, template: str = "bank") -> None:
    """Fill a new or empty folder. Hidden entries, such as `.git`, may be there already."""
    if os.path.lexists(folder) and not os.path.isdir(folder):  # noqa: PTH112
        raise GatewayError(f"{folder} is not a folder. Name a new or empty one.")
    source = bundled(template)
    try:
        if folder.exists() and _visible(folder):
            raise GatewayError(f"{folder} is not empty, so nothing was written. Name a new folder.")
        folder.mkdir(parents=True, exist_ok=True)
        _copy_all_or_nothing(source, folder)
    except OSError as error:
        raise GatewayError(f"{folder} cannot be written: {error.strerror}.") from None


def _copy_all_or_nothing(source: Path, folder: Path) -> None:
    try:
        _copy(source, folder)
    except BaseException:
        for entry in _visible(folder):
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        raise


def _copy(source: Path, target: Path) -> None:
    """Contents only, so that a read-only installation still gives files that can be edited."""
    names = [entry.name for entry in source.iterdir()]
    for name in set(names) - _LEFT_OUT(source, names):
        if (source / name).is_dir():
            (target / name).mkdir()
            _copy(source / name, target / name)
        else:
            shutil.copyfile(source / name, target / name)


def _visible(folder: Path) -> list[Path]:
    return [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
