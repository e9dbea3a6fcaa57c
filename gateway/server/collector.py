"""Keeps what lasts as long as the process out of the garbage collector's pauses."""

import asyncio
import gc
from collections.abc import Awaitable, Callable


class Collector:
    def __init__(self, until_idle: Callable[[], Awaitable[None]]) -> None:
        self._until_idle = until_idle
        self._stale = asyncio.Event()

    def freeze(self) -> None:
        """Models and modules, once frozen, cost the collector nothing."""
        gc.collect()
        gc.freeze()

    def note_reload(self) -> None:
        self._stale.set()

    async def refreeze_after_reloads(self) -> None:
        """Free the old version and freeze the new. That walks everything, so no call may be on."""
        while await self._stale.wait():
            await self._until_idle()
            self._stale.clear()
            gc.unfreeze()
            self.freeze()
