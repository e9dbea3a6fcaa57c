"""The files that a service is loaded from, and whether they have changed since."""

import hashlib
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from gateway.service import documents
from gateway.service.directory import providers
from gateway.service.document import EDITORS_PREFIXES, YAML_SUFFIXES
from gateway.service.faults import Faults, ServiceError
from gateway.service.loader import Examined, examine
from gateway.service.providers import existing_path
from gateway.service.quickstart import QUICKSTART
from gateway.service.source import Source, service_file
from gateway.service.text import MAX_FILE_BYTES
from gateway.service.types import Service

MAX_FOLDERS = 2000
"""Below any one folder."""

_NOT_SOURCES = ("__pycache__", "node_modules", "site-packages")

Stamp = tuple[int, int, int]


@dataclass(frozen=True, slots=True)
class Tree:
    """A folder's files with these suffixes, those that are yet to be written included."""

    folder: Path
    suffixes: tuple[str, ...]
    deep: bool = True

    def walk(self) -> Iterator[tuple[Path, list[Path]]]:
        for folder, inner, names in islice(os.walk(self.folder), MAX_FOLDERS):
            if "pyvenv.cfg" in names and Path(folder) != self.folder:
                inner.clear()
                continue
            inner[:] = [each for each in inner if self.deep and _may_be_source(each)]
            wanted = (each for each in names if each.lower().endswith(self.suffixes))
            yield Path(folder), [Path(folder, each) for each in wanted if _may_be_source(each)]


class Inputs:
    """Loads a service, and knows whether to load it again. Every method blocks."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files: set[Path] = set()
        self._trees: set[Tree] = set()
        self._stamps: dict[Path, Stamp] | None = None

    def load(self) -> Service:
        """As `load_service` does."""
        before = {file: _digest(file) for file in self._now()}
        faults, began = Faults(), time.time_ns()
        try:
            examined = examine(self.folder, faults)
            self._files, self._trees = _inputs_of(examined)
            faults.raise_any()
            return examined.service
        except Exception as error:
            self._suspect(error)
            raise
        finally:
            now = self._now()
            saved_meanwhile = any(
                before[file] != _digest(file) if file in before else changed_at >= began
                for file, (changed_at, _, _) in now.items()
            )
            self._stamps = None if saved_meanwhile or not all(map(os.path.exists, before)) else now

    def changed(self) -> bool:
        return self._now() != self._stamps

    def folders(self) -> set[Path]:
        """Those that hold its files, and so not those that only its records fill."""
        holding = {each.parent for file in self._files for each in (file, _real(file))}
        walked = {
            folder
            for tree in self._trees
            for folder, files in tree.walk()
            if files or folder == tree.folder
        }
        return {_real(each) for each in holding | walked if os.access(each, os.R_OK | os.X_OK)}

    def _suspect(self, error: Exception) -> None:
        """A load that failed may not have got as far as the file that will mend it."""
        self._files |= {self.folder / ".env", Path(".env")}
        self._trees.add(Tree(self.folder, (*YAML_SUFFIXES, ".py", ".toml", *documents.SUFFIXES)))
        if isinstance(error, ServiceError):
            self._files |= {fault.file for fault in error.faults}
        with suppress(OSError):
            for sibling in filter(service_file, _real(self.folder).parent.iterdir()):
                folders = (sibling, sibling / "agents")
                self._trees |= {Tree(each, YAML_SUFFIXES, deep=False) for each in folders}

    def _now(self) -> dict[Path, Stamp]:
        found = (file for tree in self._trees for _, files in tree.walk() for file in files)
        stamps = {}
        for file in (*self._files, *found):
            with suppress(OSError, ValueError):
                if file.is_file():
                    status = file.stat()
                    stamps[file] = status.st_ctime_ns, status.st_mtime_ns, status.st_size
        return stamps


def _inputs_of(examined: Examined) -> tuple[set[Path], set[Tree]]:
    sources = examined.sources.values()
    files = {Path(".env"), *(file for source in sources for file in _files_of(source))}
    return files, {tree for source in sources for tree in _trees_of(source)}


def _files_of(source: Source) -> Iterable[Path]:
    yield from (source.folder / name for name in (".env", "service.yaml", "service.yml"))
    yield source.node.file
    yield from source.code.files
    for agent in source.agents.values():
        if not isinstance(written := agent.file.instructions, str):
            yield from (_at(each, written.file) for each in (source.folder, agent.node.file.parent))


def _trees_of(source: Source) -> Iterable[Tree]:
    yield Tree(source.folder, (".py",))
    yield Tree(source.folder / "agents", YAML_SUFFIXES, deep=False)
    yield Tree(source.folder / "languages", (".toml", ".npz"))
    for provider in providers(source):
        if provider.entry.documents:
            yield Tree(_at(source.folder, provider.entry.documents), documents.SUFFIXES)


def _at(folder: Path, written: str) -> Path:
    """Where a path in a service's file leads, whether or not anything is there yet."""
    plain = written.replace("\\", "/").replace("\0", "")
    return existing_path(folder, written) or folder / os.path.expanduser(plain)  # noqa: PTH111


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _may_be_source(name: str) -> bool:
    return not name.startswith(EDITORS_PREFIXES) and name not in (QUICKSTART, *_NOT_SOURCES)


def _digest(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            return hashlib.sha256(opened.read(MAX_FILE_BYTES)).digest()
    except OSError:
        return b""
