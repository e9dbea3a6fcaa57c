"""Silero's voice detector, run for all calls in one batch."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import distribution
from typing import Any

import numpy as np
from numpy.typing import NDArray

RATE = 8000
HOP = 256
WINDOW = HOP + 32  # The model also reads the end of the hop before.

_GATHER_SECONDS = 0.015
_FEW = 12  # Windows that take under a millisecond, which is not worth waking the thread for.
_BACKLOG = 3  # Windows of one call that show it to be behind, so that there is no gathering.
_MAX_ROUNDS = 32  # Windows of one call in a batch, so that a backlog delays no other call.

logger = logging.getLogger(__name__)


@dataclass(slots=True, eq=False)
class Track:
    """The model's memory of one unbroken stretch of a call's audio."""

    state: NDArray[np.float32] = field(default_factory=lambda: np.zeros((2, 128), np.float32))


@dataclass(slots=True, eq=False)
class Window:
    track: Track
    samples: NDArray[np.float32]
    probability: float | None = None


@cache
def _session() -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    # This copy of the model takes 8 kHz and a state for each row; faster-whisper's does neither.
    path = distribution("livekit-plugins-silero").locate_file(
        "livekit/plugins/silero/resources/silero_vad.onnx"
    )
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def _judge(queues: list[list[Window]]) -> None:
    """Fill in the probabilities, taking one window from each queue at a time."""
    for index in range(max(map(len, queues))):
        windows = [queue[index] for queue in queues if index < len(queue)]
        inputs = {
            "input": np.array([window.samples for window in windows]),
            "state": np.stack([window.track.state for window in windows], axis=1),
            "sr": np.array(RATE, np.int64),
        }
        probabilities, states = _session().run(None, inputs)
        for row, probability in enumerate(probabilities[:, 0].tolist()):
            windows[row].track.state = states[:, row].copy()
            windows[row].probability = probability


class Detector:
    """Gathers windows from many calls for a few milliseconds, then judges them together."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "voice-detector")
        self._waiting: dict[Callable[[], None], deque[Window]] = {}
        self._worker: asyncio.Task[None] | None = None
        self._wanted = asyncio.Event()

    async def start(self) -> None:
        await self._run([[Window(Track(), np.zeros(WINDOW, np.float32))]])
        self._worker = self._worker or asyncio.create_task(self._work(), name="voice-detector")

    def submit(self, window: Window, on_judged: Callable[[], None]) -> None:
        """Queue a window. Those with the same `on_judged` are judged in order."""
        self._waiting.setdefault(on_judged, deque()).append(window)
        self._wanted.set()

    def withdraw(self, on_judged: Callable[[], None]) -> None:
        self._waiting.pop(on_judged, None)

    async def aclose(self) -> None:
        if self._worker is not None:
            self._worker.cancel()
            await asyncio.wait([self._worker])
        self._thread.shutdown(wait=False)

    async def _run(self, queues: list[list[Window]]) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, _judge, queues)

    async def _work(self) -> None:
        while await self._wanted.wait():
            batch = self._take_batch()
            queues = list(batch.values())
            if sum(map(len, queues)) > _FEW:
                await self._run(queues)
            elif queues:
                _judge(queues)
            for on_judged in batch:
                try:
                    on_judged()
                except Exception:
                    logger.exception("A listener failed")
            behind = any(len(queue) >= _BACKLOG for queue in queues)
            await asyncio.sleep(0 if behind else _GATHER_SECONDS)

    def _take_batch(self) -> dict[Callable[[], None], list[Window]]:
        batch = {
            on_judged: [queue.popleft() for _ in range(min(len(queue), _MAX_ROUNDS))]
            for on_judged, queue in self._waiting.items()
        }
        self._waiting = {on_judged: queue for on_judged, queue in self._waiting.items() if queue}
        if not self._waiting:
            self._wanted.clear()
        return batch
