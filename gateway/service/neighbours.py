"""Lets a service's Python files import each other by their plain names."""

import importlib
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType


class _Neighbours(MetaPathFinder, Loader):
    """Makes `import ledger` mean the service's own ledger.py, and no other service's."""

    def __init__(self, packages: dict[Path, str]) -> None:
        self._packages = packages
        self.aliases: list[str] = []

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        top = fullname.partition(".")[0]
        if top in sys.stdlib_module_names or (path is not None and top not in self.aliases):
            return None
        for folder, package in self._packages.items():
            found = PathFinder.find_spec(top, [str(folder)])
            # A bare folder, such as agents/, gives way to an installed package of its name.
            if found and (found.loader or not getattr(PathFinder.find_spec(top), "loader", None)):
                return ModuleSpec(fullname, self, loader_state=f"{package}.{fullname}")
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        self.aliases.append(module.__name__)
        sys.modules[module.__name__] = importlib.import_module(module.__spec__.loader_state)


@contextmanager
def importing_from(packages: dict[Path, str]) -> Iterator[None]:
    neighbours = _Neighbours(packages)
    sys.meta_path.insert(0, neighbours)
    # Cached bytecode would hide an edit that was made within a second of the last load.
    writes_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = writes_none
        sys.meta_path.remove(neighbours)
        for alias in neighbours.aliases:
            sys.modules.pop(alias, None)
