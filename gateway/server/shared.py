"""The folder of files that workers map into memory: their table of calls, and their metrics.

Touching a mapped page that the disk has no room for kills a process with SIGBUS. So the files are
kept in memory where that is possible, and have their space before they are mapped.
"""

import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gateway.errors import GatewayError

MEMORY = Path("/dev/shm")
PREFIX = "holdless-workers-"
LEAST_FREE_BYTES = 8 * 2**20
METRIC_BYTES = {
    "counter": 2**18,
    "histogram": 2**18,
    "gauge_livesum": 2**12,
    "gauge_livemax": 2**16,
}
"""By prometheus_client's names for a process's files. A series takes about 150 bytes."""
_NEW_SECONDS = 60


@contextmanager
def shared_folder() -> Iterator[Path]:
    roomy = os.access(MEMORY, os.W_OK) and shutil.disk_usage(MEMORY).free > LEAST_FREE_BYTES
    try:
        folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=MEMORY if roomy else None))
    except OSError as error:
        raise GatewayError(f"The workers cannot make a folder: {error.strerror}.") from None
    try:
        with in_use(folder):
            _remove_abandoned(folder.parent)
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def in_use(folder: Path, lock: int = fcntl.LOCK_SH) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, lock)
        yield
    finally:
        os.close(descriptor)


def reserve(file: Path, size: int) -> None:
    try:
        with file.open("ab") as opened:
            opened.write(bytes(max(0, size - opened.tell())))
    except OSError as error:
        file.unlink(missing_ok=True)
        raise GatewayError(f"The workers cannot use {file.parent}: {error.strerror}.") from None


def reserve_metrics(folder: Path) -> None:
    for kind, size in METRIC_BYTES.items():
        file = folder / f"{kind}_{os.getpid()}.db"
        if not file.exists():  # Another worker may read it at once, so it appears whole.
            draft = file.with_suffix(".new")
            reserve(draft, size)
            draft.rename(file)


def _remove_abandoned(parent: Path) -> None:
    """A gateway that was killed has left its folder behind."""
    for folder in parent.glob(f"{PREFIX}*"):
        with suppress(OSError), in_use(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
            status = folder.stat()
            if status.st_uid == os.getuid() and status.st_mtime < time.time() - _NEW_SECONDS:
                shutil.rmtree(folder)
