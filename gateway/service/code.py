"""A service's Python files. Each load imports them afresh, as a package of their own."""

import importlib
import inspect
import itertools
import os
import sys
import traceback
from collections.abc import Callable, Iterable
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from gateway.service.faults import Faults, Located, Place, quoted, suggestion
from gateway.service.namesakes import misled_imports
from gateway.service.neighbours import importing_from
from gateway.service.node import Node

_LOADS = itertools.count(1)


class Code:
    def __init__(self, folder: Path, faults: Faults) -> None:
        self._folder = folder
        self._faults = faults
        self._packages: dict[Path, str] = {}
        self._modules: dict[str, ModuleType | None] = {}
        self._misled: set[Place] = set()
        self.files: set[Path] = set()
        """Those that were imported, or that failed to be."""

    def module(self, written: str, where: Node) -> ModuleType | None:
        """A file of the service, or an installed module by its dotted name."""
        if where.unset:
            return None
        if written not in self._modules:
            self._modules[written] = self._import(written.replace("\\", "/"), where)
        return self._modules[written]

    def function(self, written: str, where: Node) -> Callable[..., Any] | None:
        file, _, name = (part.strip() for part in written.rpartition(":"))
        if not file or not name:
            advice = "Write FILE.py:FUNCTION, as in tools.py:look_up."
            self._faults.add(where, f"{where.label} does not name a function.", advice)
            return None
        module = self.module(file, where)
        return self.member(module, name, where) if module else None

    def hook(
        self, written: str, where: Node, label: str, receives: str
    ) -> Callable[..., Any] | None:
        """A function that is called with one argument, whose class is named `receives`."""
        if function := self.function(written, where):
            try:
                inspect.signature(function).bind(None)
            except (TypeError, ValueError):
                advice = f"Define it with one parameter, which receives the `{receives}`."
                self._faults.add(where, f"The {label} cannot be called.", advice)
        return function

    def member(self, module: ModuleType, name: str, where: Node) -> Callable[..., Any] | None:
        found: object = getattr(module, name, None)
        if callable(found):
            return found
        file = Path(module.__file__ or module.__name__).name
        advice = suggestion(name, public_functions(module), "Define it there.")
        self._faults.add(where, f"{file} has no function {quoted(name)}.", advice)
        return None

    def _import(self, written: str, where: Node) -> ModuleType | None:
        file = self._file(written)
        try:
            if file:
                return self._import_file(file)
            if not written.endswith(".py") and all(map(str.isidentifier, written.split("."))):
                return importlib.import_module(written)
        except (Exception, SystemExit) as error:
            absent = isinstance(error, ModuleNotFoundError) and written.startswith(error.name or "")
            if file or not absent:
                self._report(error, where)
                return None
        self._missing(written, where)
        return None

    def _file(self, written: str) -> Path | None:
        stem = written.removesuffix(".py")
        for name in (f"{stem}.py", f"{stem.replace('.', '/')}.py", f"{stem}/__init__.py"):
            file = os.path.abspath(self._folder / name)  # noqa: PTH100
            if os.path.isfile(file):  # noqa: PTH113
                return Path(file)
        return None

    def _missing(self, written: str, where: Node) -> None:
        near = (*self._folder.glob("*.py"), *self._folder.glob("*/*.py"))
        known = [file.relative_to(self._folder).as_posix() for file in near]
        advice = suggestion(written, known, "A path starts at the service's folder.")
        self._faults.add(where, f"There is no Python file {quoted(written)}.", advice)

    def _import_file(self, file: Path) -> ModuleType:
        folder = Path(os.path.abspath(self._folder))  # noqa: PTH100
        base = folder if file.is_relative_to(folder) else file.parent
        parts = file.relative_to(base).with_suffix("").parts
        package = self._package(base)
        nearby = {file.parent: ".".join((package, *parts[:-1])), base: package}
        name = ".".join((package, *parts)).removesuffix(".__init__")
        imported = {file}
        try:
            with importing_from(nearby):
                return importlib.import_module(name)
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            imported |= {Path(each.filename) for each in frames if each.name == "<module>"}
            raise
        finally:
            own = {each for each in imported if each.is_relative_to(base)} | _files_in(package)
            self._check_imports(own - self.files, nearby)
            self.files |= own

    def _check_imports(self, files: Iterable[Path], folders: Iterable[Path]) -> None:
        for file in files:
            for line, fault in misled_imports(file, folders):
                self._misled.add(place := self._place(file, line))
                self._faults.add(place, fault)

    def _place(self, file: str | Path, line: int) -> Place:
        return Place(self._folder / os.path.relpath(file, self._folder), line)

    def _package(self, folder: Path) -> str:
        if folder not in self._packages:
            spec = ModuleSpec(f"holdless_service_{next(_LOADS)}", None, is_package=True)
            spec.submodule_search_locations = [str(folder)]
            sys.modules[spec.name] = module_from_spec(spec)
            self._packages[folder] = spec.name
            importlib.invalidate_caches()
        return self._packages[folder]

    def _report(self, error: BaseException, where: Node) -> None:
        frames = [
            (each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)
        ]
        cause = str(error)
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno))
            cause = error.msg
        place: Located = where
        for name, line in frames:
            for base in self._packages:
                if Path(name).is_relative_to(base):
                    place = self._place(name, line or 1)
        if place in self._misled:
            return
        summary = f"{type(error).__name__}: {cause}".splitlines()[0][:300].rstrip(".: ")
        self._faults.add(place, f"The Python file cannot be imported ({summary}).")


def _files_in(package: str) -> set[Path]:
    modules = (each for name, each in sys.modules.copy().items() if name.startswith(f"{package}."))
    return {Path(file) for each in modules if (file := getattr(each, "__file__", None))}


def public_functions(module: ModuleType) -> list[str]:
    """Those that the module defines itself, or that it lists in `__all__`."""
    exported = getattr(module, "__all__", None)
    return [
        name
        for name, value in vars(module).items()
        if callable(value) and not isinstance(value, type)
        if (name in exported if exported is not None else _is_own(name, value, module))
    ]


def _is_own(name: str, value: object, module: ModuleType) -> bool:
    return not name.startswith("_") and getattr(value, "__module__", None) == module.__name__
