"""Things still to be delivered, one file each, in a folder that workers share. Every call blocks.

A file is never changed. Its name says when its call ended, and its time of modification when it is
next due. Whoever works on it holds a lock, which is dropped if that process dies.
"""

import contextlib
import fcntl
import os
import re
import secrets
import time
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote, unquote

_NAME = re.compile(r"([0-9]+\.[0-9]{3})_(.+)\.json")
_DRAFT = ".draft"
_DRAFT_SECONDS = 3600


@dataclass(frozen=True, slots=True, order=True)
class Entry:
    since: float
    id: str
    size: int
    due: float


@dataclass(slots=True)
class Parcel:
    id: str
    since: float
    body: bytes
    file: BinaryIO | None = None
    """Holds the lock. None while the disk has no room for it."""

    def release(self) -> None:
        if self.file:
            self.file.close()


class Outbox:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, parcel: Parcel, *, flush: bool = True) -> None:
        """Write it whole or not at all, and leave it locked. Raises `OSError`."""
        for folder in (self.folder.parent.parent, self.folder.parent, self.folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self.folder / f"{secrets.token_hex(8)}{_DRAFT}"
        with contextlib.ExitStack() as undo:
            undo.callback(draft.unlink, missing_ok=True)
            descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
            file = undo.enter_context(os.fdopen(descriptor, "wb"))
            fcntl.flock(file, fcntl.LOCK_EX)
            file.write(parcel.body)
            file.flush()
            if flush:
                os.fsync(descriptor)
            draft.replace(self._path(parcel))
            undo.pop_all()
        parcel.file = file
        if flush:
            self._flush_names()

    def claim(self, entry: Entry) -> Parcel | None:
        """None if another has it, or has dealt with it since it was listed."""
        with contextlib.ExitStack() as undo, contextlib.suppress(OSError):
            file = undo.enter_context(self._path(entry).open("rb"))
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            now = os.fstat(file.fileno())
            if now.st_nlink and now.st_mtime == entry.due:
                parcel = Parcel(entry.id, entry.since, file.read(), file)
                undo.pop_all()
                return parcel
        return None

    def remove(self, parcel: Parcel) -> None:
        if parcel.file:
            with parcel.file:
                self._path(parcel).unlink(missing_ok=True)

    def postpone(self, parcel: Parcel, due: float) -> None:
        if parcel.file:
            with parcel.file:
                os.utime(parcel.file.fileno(), (due, due))

    def drop(self, entries: list[Entry]) -> list[Entry]:
        """Remove those that nobody is working on, and say which they were."""
        dropped = []
        for entry in entries:
            if parcel := self.claim(entry):
                self.remove(parcel)
                dropped.append(entry)
        return dropped

    def entries(self) -> list[Entry]:
        """Oldest first. Drafts that a crash left are cleared away."""
        found, stale = [], time.time() - _DRAFT_SECONDS
        with (
            contextlib.suppress(FileNotFoundError, NotADirectoryError),
            os.scandir(self.folder) as files,
        ):
            for file in files:
                with contextlib.suppress(OSError):
                    state = file.stat()
                    if name := _NAME.fullmatch(file.name):
                        since, identity = float(name[1]), unquote(name[2])
                        found.append(Entry(since, identity, state.st_size, state.st_mtime))
                    elif file.name.endswith(_DRAFT) and state.st_mtime < stale:
                        Path(file).unlink()
        return sorted(found)

    def _path(self, item: Parcel | Entry) -> Path:
        return self.folder / f"{item.since:.3f}_{quote(item.id, safe='')}.json"

    def _flush_names(self) -> None:
        with contextlib.suppress(OSError):  # Some file systems cannot flush a folder.
            descriptor = os.open(self.folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
