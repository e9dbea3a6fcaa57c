"""Reading YAML files: one, or the ones in a folder."""

import unicodedata
from pathlib import Path

from gateway.errors import GatewayError
from gateway.service.faults import Faults, Place, quoted
from gateway.service.node import Node
from gateway.service.parser import parse
from gateway.service.text import read_text
from gateway.service.validation import Model, validate

YAML_SUFFIXES = (".yaml", ".yml")
EDITORS_PREFIXES = (".", "#", "~")


def read_file(file: Path, model: type[Model]) -> Model:
    """A YAML file as a model. Raises `ServiceError` with every fault's file and line."""
    if not file.exists():
        raise GatewayError(f"There is no file {file}.")
    faults = Faults()
    root = read_nodes(file, faults)
    found = validate(root, model, faults) if root else None
    faults.raise_any()
    assert found is not None
    return found


def read_nodes(file: Path, faults: Faults) -> Node | None:
    text = read_text(file, faults)
    return None if text is None else parse(text, file, faults)


def yaml_files(folder: Path, faults: Faults) -> dict[str, Path]:
    """A folder's YAML files by name, without those that editors leave behind."""
    try:
        entries = sorted(folder.iterdir()) if folder.is_dir() else []
    except OSError as error:
        faults.add(Place(folder), f"The folder cannot be read: {error.strerror}.")
        return {}
    files: dict[str, Path] = {}
    for file in entries:
        if file.suffix.lower() not in YAML_SUFFIXES or file.name.startswith(EDITORS_PREFIXES):
            continue
        name = unicodedata.normalize("NFC", file.stem)
        if files.setdefault(name, file) is not file:
            faults.add(
                Place(file),
                f"Duplicate name {quoted(name)}: there is also {files[name].name}.",
                "Remove or rename one.",
            )
    return files
