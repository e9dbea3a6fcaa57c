"""A call's two files. Every method blocks, and is called on the keeper's thread alone."""

import contextlib
import fcntl
import os
import struct
from pathlib import Path

import numpy as np

from audio.resample import resample
from audio.sound import Sound

_WAV_HEADER = struct.Struct("<4sI4s4sIHHIIHH4sI")
_FRAME_BYTES = 4
_LONGEST_WAV_BYTES = 2**32 - 64
_JITTER_SECONDS = 0.1


class _PrivateFile:
    """Opened on first use, so that a disk that had no room is tried again."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._descriptor: int | None = None

    def _open(self) -> int:
        if self._descriptor is None:
            self._path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.parent.mkdir(mode=0o700, exist_ok=True)
            self._descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)
            # The lock tells readers that the call is live, and is dropped if the process dies.
            fcntl.flock(self._descriptor, fcntl.LOCK_EX)
        return self._descriptor

    def close(self) -> None:
        descriptor, self._descriptor = self._descriptor, None
        if descriptor is not None:
            os.close(descriptor)


class RecordFile(_PrivateFile):
    """Lines that did not fit on the disk wait in memory, up to a limit, for the next write."""

    MAX_WAITING_BYTES = 256 * 1024

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._waiting = bytearray()

    def append(self, line: bytes) -> None:
        if len(self._waiting) < self.MAX_WAITING_BYTES:
            self._waiting += line
        while self._waiting:
            del self._waiting[: os.write(self._open(), bytes(self._waiting))]


def append_to_closed(path: Path, line: bytes) -> None:
    """A record that has expired, or was never kept, is not made again."""
    with contextlib.suppress(FileNotFoundError), path.open("r+b") as file:
        if file.seek(0, os.SEEK_END):
            file.seek(-1, os.SEEK_END)
            file.write(line if file.read(1) == b"\n" else b"\n" + line)


class RecordingFile(_PrivateFile):
    """A stereo WAV, caller left and agent right, that is playable after every write."""

    def __init__(self, path: Path, rate: int) -> None:
        super().__init__(path)
        self._rate = rate
        self._ends = [0, 0]

    def write(self, channel: int, t: float, sound: Sound) -> None:
        samples = resample(sound, self._rate).samples
        start = max(0, round(t * self._rate))
        if start - self._ends[channel] < _JITTER_SECONDS * self._rate:
            start = self._ends[channel]
        if (start + len(samples)) * _FRAME_BYTES > _LONGEST_WAV_BYTES:
            return
        descriptor, offset = self._open(), _WAV_HEADER.size + start * _FRAME_BYTES
        size = len(samples) * _FRAME_BYTES
        frames = bytearray(os.pread(descriptor, size, offset).ljust(size, b"\0"))
        np.frombuffer(frames, "<i2")[channel::2] = samples
        os.pwrite(descriptor, frames, offset)
        self._ends[channel] = start + len(samples)
        os.pwrite(descriptor, self._header(max(self._ends) * _FRAME_BYTES), 0)

    def _header(self, size: int) -> bytes:
        pcm_stereo = (1, 2, self._rate, self._rate * _FRAME_BYTES, _FRAME_BYTES, 16)
        return _WAV_HEADER.pack(
            b"RIFF", 36 + size, b"WAVE", b"fmt ", 16, *pcm_stereo, b"data", size
        )
