"""What a gateway's processes use while it is under load."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

import psutil

SAMPLE_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Sample:
    time: float
    calls: int
    cpu_seconds: float
    megabytes: float


class Meter:
    """Follows a process and its children."""

    def __init__(self, pid: int) -> None:
        self._root = psutil.Process(pid)
        self._family = [self._root]
        self._cpu: dict[int, float] = {}

    def sample(self, calls: int = 0) -> Sample:
        memory = 0
        for process in self._family:
            with contextlib.suppress(psutil.Error):
                self._cpu[process.pid] = sum(process.cpu_times()[:2])
                memory += process.memory_info().rss
        return Sample(time.monotonic(), calls, sum(self._cpu.values()), memory / 1e6)

    @contextlib.asynccontextmanager
    async def watch(self, calls: Callable[[], int]) -> AsyncIterator[list[Sample]]:
        """Fill a list with samples, from the start of the block to its end."""
        with contextlib.suppress(psutil.Error):
            self._family = [self._root, *self._root.children(recursive=True)]
        samples = [self.sample(calls())]

        async def keep_sampling() -> None:
            while True:
                await asyncio.sleep(SAMPLE_SECONDS)
                samples.append(self.sample(calls()))

        task = asyncio.create_task(keep_sampling())
        try:
            yield samples
        finally:
            task.cancel()
            samples.append(self.sample(calls()))
