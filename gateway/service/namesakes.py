"""Imports that mean a service's own file, and get a module of the same name that Python has."""

import ast
import importlib
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from gateway.service.faults import quoted


def misled_imports(file: Path, folders: Iterable[Path]) -> Iterator[tuple[int, str]]:
    """Each one's line and fault. It is known by a name that the other module lacks."""
    own = {name: path for folder in folders for name, path in _taken_names(folder)}
    if not own:
        return
    try:
        tree = ast.parse(file.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return
    for line, top, member in _imported(tree):
        if top in own and own[top] != file and (other := _lacking(top, member)):
            dots = "." * (1 if own[top].parent == file.parent else _depth(file, own[top].parent))
            yield (
                line,
                f"{quoted(top)} here is {other}, which shadows {own[top]}. "
                f"Rename yours, or import it as `from {dots} import {top}`.",
            )


def _depth(file: Path, folder: Path) -> int:
    return len(file.relative_to(folder).parts) if file.is_relative_to(folder) else 1


def _taken_names(folder: Path) -> Iterator[tuple[str, Path]]:
    with suppress(OSError):
        for entry in os.listdir(folder):  # noqa: PTH208
            name, path = entry.removesuffix(".py"), folder / entry
            is_taken = name in sys.modules or name in sys.stdlib_module_names
            if is_taken and (entry.endswith(".py") or any(path.glob("*.py"))):
                yield name, path


def _imported(tree: ast.AST) -> Iterator[tuple[int, str, str]]:
    """Each absolute import's line and top-level module, with each name that is taken from that."""
    attributes = [
        (node.value.id, node.attr)
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)
    ]
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module and not node.level:
            top, *inner = node.module.split(".")
            for member in inner[:1] or [each.name for each in node.names if each.name != "*"]:
                yield node.lineno, top, member
        elif isinstance(node, ast.Import):
            for alias in node.names:
                top, *inner = alias.name.split(".")
                used = [member for owner, member in attributes if owner == (alias.asname or top)]
                for member in inner[:1] or used:
                    yield node.lineno, top, member


def _lacking(top: str, member: str) -> str | None:
    """Where the module is, if it has no such member."""
    try:
        module = importlib.import_module(top)
    except ImportError:
        return None
    folders = list(getattr(module, "__path__", ()))
    if hasattr(module, member) or (folders and find_spec(f"{top}.{member}")):
        return None
    return str(folders[0] if folders else getattr(module, "__file__", "built into Python"))
