"""A call's sound on its way to the disk."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from audio.sound import Samples, Sound
from gateway.records.files import RecordingFile


class Recording:
    """Gathers the caller's small frames, so that the thread is woken once a second."""

    def __init__(self, path: Path, rate: int, submit: Callable[..., None]) -> None:
        self._file = RecordingFile(path, rate)
        self._rate = rate
        self._submit = submit
        self._frames: list[Samples] = []
        self._start = self._end = 0.0
        self._closed = False

    def on_audio(self, side: Literal["caller", "agent"], t: float, sound: Sound) -> None:
        if self._closed:
            return
        if side == "agent":
            self._submit(partial(self._file.write, 1, t, sound))
            return
        if not self._frames or t - self._end > 0.1 or self._end - self._start >= 1:
            self._flush()
            self._start = self._end = t
        self._frames.append(sound.samples)
        self._rate = sound.rate
        self._end += sound.seconds

    def close(self) -> None:
        self._closed = True
        self._flush()
        self._submit(self._file.close, closing=True)

    def _flush(self) -> None:
        if self._frames:
            sound = Sound(np.concatenate(self._frames), self._rate)
            self._submit(partial(self._file.write, 0, self._start, sound))
            self._frames = []
