"""The wait, after a call's end, for the jobs that were still running."""

import asyncio
from collections.abc import Callable

from gateway.delegation import events
from gateway.delegation.core import Delegation
from gateway.delegation.phase import Phase

_AFTER_THE_END = events.FromRun | events.TimePassed | events.StopWaiting


class Settling:
    """A call is settled once it has closed and each job has ended or been given up on."""

    def __init__(self, on_settled: Callable[[], None]) -> None:
        self._on_settled = on_settled
        self._core: Delegation | None = None
        self._settled = asyncio.Event()
        self.closed = False

    def follow(self, core: Delegation) -> None:
        self._core = core

    def abandon(self) -> None:
        """After a fault, the state machine is asked nothing more."""
        self._core = None

    def awaits(self, event: events.Event) -> bool:
        """Whether an event that comes after the end still counts."""
        return self._jobs_remain and isinstance(event, _AFTER_THE_END)

    def close(self) -> None:
        self.closed = True
        self.check()

    def check(self) -> None:
        if self.closed and not self._jobs_remain and not self._settled.is_set():
            self._on_settled()
            self._settled.set()

    async def wait(self) -> None:
        await self._settled.wait()

    @property
    def _jobs_remain(self) -> bool:
        core = self._core
        return core is not None and core.phase is Phase.ENDED and core.deadline() is not None
