"""Empties one outbox: each parcel is tried at once, and then again until it is taken or too old."""

import asyncio
import contextlib
import logging
import math
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Literal, Protocol, TypeVar

from gateway.records.outbox import Entry, Outbox, Parcel
from holdless.tasks import TaskSet

logger = logging.getLogger(__name__)

T = TypeVar("T")

MAX_PARCELS = 100_000
MAX_BYTES = 2**30
MAX_UNSAVED_BYTES = 32 * 2**20
"""Held in memory while the disk is full."""
AT_ONCE = 64
BATCH = 16
FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 60.0
LONGEST_ASKED_PAUSE_SECONDS = 600.0
LOOK_SECONDS = 5.0
"""How soon what another process has left behind is found."""
COMPLAINT_SECONDS = 60.0
_ENTRIES_A_SECOND = 2000
"""A long backlog is listed less often."""
_DUE = attrgetter("due")

Result = Literal["delivered", "failed", "dropped", "unsaved"]


class Undelivered(Exception):
    """The message says why. `wait` is how long the receiver asked to be left alone."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait or 0.0


class Gauges(Protocol):
    def delivery(self, service: str, kind: str, result: Result) -> None: ...

    def backlog(self, service: str, kind: str, count: int, oldest_seconds: float) -> None: ...


@dataclass(frozen=True, slots=True)
class Route:
    service: str
    kind: str
    deliver: Callable[[Parcel], Awaitable[None]]
    is_open: Callable[[], bool]
    """Whether the service, as it is now, has anywhere to deliver to."""
    retention: Callable[[], float]


class Courier:
    def __init__(self, route: Route, outbox: Outbox, disk: Executor, gauges: Gauges) -> None:
        self._route, self._outbox, self._disk, self._gauges = route, outbox, disk, gauges
        self._attempts = TaskSet()
        self._unsaved: dict[str, tuple[float, Parcel]] = {}
        self._wake = asyncio.Event()
        self._rush = True
        self._failing = False
        self._quiet_until: dict[Result, float] = {}
        self._about = {"service": route.service}

    async def add(self, parcel: Parcel) -> None:
        """Returns once it is on the disk, or the disk has refused it."""
        await self._save(parcel)
        if len(self._attempts) < AT_ONCE:
            self._attempts.start(self._attempt(parcel))
        else:
            await self._set_aside(parcel, time.time())

    def rush(self) -> None:
        """Try everything now, due or not."""
        self._rush = True
        self._wake.set()

    async def run(self) -> None:
        while True:
            self._wake.clear()
            try:
                least, most = await self._round()
            except OSError as error:
                self._complain("failed", f"Its folder cannot be used: {error.strerror}.")
                least = most = LOOK_SECONDS
            await asyncio.sleep(least)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), max(0.0, most - least))

    async def aclose(self, grace: float) -> None:
        """After `run` is cancelled. What is not delivered in time stays on the disk."""
        await self._save_unsaved()
        for _, parcel in list(self._unsaved.values())[:AT_ONCE]:
            del self._unsaved[parcel.id]
            self._attempts.start(self._attempt(parcel))
        await self._attempts.aclose(grace)
        if lost := len(self._unsaved):
            message = "Outbox %s: %d lost, as the disk had no room for them."
            logger.error(message, self._route.kind, lost, extra=self._about)
        with contextlib.suppress(OSError):
            if self._failing and (left := len(await self._on_disk(self._outbox.entries))):
                message = "Outbox %s: %d left in %s, for the next start."
                logger.warning(
                    message, self._route.kind, left, self._outbox.folder, extra=self._about
                )

    async def _round(self) -> tuple[float, float]:
        """Try what is due. Gives the least and the most that the next round should wait."""
        route = self._route
        rush, self._rush = self._rush, False
        await self._save_unsaved()
        entries = await self._survey()
        now = time.time()
        due: list[Entry | Parcel] = [each for at, each in self._unsaved.values() if at <= now]
        # One that is due further off than any pause was put off by a clock that has been set back.
        ready = (each for each in entries if not 0 < each.due - now <= LONGEST_ASKED_PAUSE_SECONDS)
        due += await self._on_disk(lambda: sorted(entries if rush else ready, key=_DUE))
        down, delivered = not route.is_open(), False
        for first in range(0, 0 if down else len(due), BATCH):
            batch = due[first : first + BATCH]
            tries = [self._attempts.start(self._retry(each)) for each in batch]
            await asyncio.wait(tries)
            results = {each.result() for each in tries}
            delivered |= True in results
            if down := False in results and True not in results:
                break
        if down:
            old = [each for each in entries if now - each.since > route.retention()]
            await self._drop(old, "it is older than records.retry_for")
        if delivered:
            entries = await self._survey()
        dues = [*(each.due for each in entries), *(at for at, _ in self._unsaved.values())]
        soonest = min((at for at in dues if at > now), default=math.inf) - time.time()
        least = len(entries) / _ENTRIES_A_SECOND + (LOOK_SECONDS if down and due[BATCH:] else 0)
        return least, min(soonest, LOOK_SECONDS if route.is_open() else LONGEST_PAUSE_SECONDS)

    async def _survey(self) -> list[Entry]:
        """What is waiting, once the oldest have made way for what is over the limits."""
        entries = await self._on_disk(self._outbox.entries)
        excess, size = 0, sum(entry.size for entry in entries)
        while len(entries) - excess > MAX_PARCELS or size > MAX_BYTES:
            size -= entries[excess].size
            excess += 1
        await self._drop(entries[:excess], "the outbox is full")
        entries = entries[excess:]
        times = [*(each.since for each in entries), *(p.since for _, p in self._unsaved.values())]
        oldest = time.time() - min(times) if times else 0.0
        self._gauges.backlog(self._route.service, self._route.kind, len(times), oldest)
        if self._failing and not times:
            self._failing = False
            logger.info("Outbox %s: nothing is waiting now.", self._route.kind, extra=self._about)
        return entries

    async def _retry(self, item: Entry | Parcel) -> bool | None:
        if isinstance(item, Parcel):
            return await self._attempt(item) if self._unsaved.pop(item.id, None) else None
        parcel = await self._on_disk(partial(self._outbox.claim, item))
        return await self._attempt(parcel) if parcel else None

    async def _attempt(self, parcel: Parcel) -> bool:
        try:
            await self._route.deliver(parcel)
        except asyncio.CancelledError:
            self._failing = True
            if parcel.file is None:
                self._unsaved[parcel.id] = 0.0, parcel
            parcel.release()
            raise
        except Exception as error:
            await self._after_failure(parcel, error)
            return False
        self._count("delivered")
        await self._remove(parcel)
        return True

    async def _after_failure(self, parcel: Parcel, error: Exception) -> None:
        self._failing = True
        self._count("failed")
        known = error if isinstance(error, Undelivered) else None
        why = str(known or "It could not be read.")
        age = time.time() - parcel.since
        if age > self._route.retention():
            self._note_dropped(parcel.id, f"it is older than records.retry_for. {why[:-1]}")
            await self._remove(parcel)
            return
        cause = known.__cause__ if known else error
        self._complain("failed", f"{why} It is kept, and will be tried again.", parcel.id, cause)
        pause = min(max(age, FIRST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS)
        asked = min(known.wait if known else 0.0, LONGEST_ASKED_PAUSE_SECONDS)
        await self._set_aside(parcel, time.time() + max(pause, asked))

    async def _set_aside(self, parcel: Parcel, due: float) -> None:
        if parcel.file:
            with contextlib.suppress(OSError):
                await self._on_disk(partial(self._outbox.postpone, parcel, due))
        elif sum(len(each.body) for _, each in self._unsaved.values()) < MAX_UNSAVED_BYTES:
            self._unsaved[parcel.id] = due, parcel
        else:
            self._note_dropped(parcel.id, "neither the disk nor memory has room")
        self._wake.set()

    async def _save(self, parcel: Parcel) -> None:
        try:
            await self._on_disk(partial(self._outbox.put, parcel))
        except OSError as error:
            self._count("unsaved")
            why = f"It is held only in memory. {self._outbox.folder}: {error.strerror}."
            self._complain("unsaved", why, parcel.id)

    async def _save_unsaved(self) -> None:
        with contextlib.suppress(OSError):
            for due, parcel in list(self._unsaved.values()):
                copy = Parcel(parcel.id, parcel.since, parcel.body)
                await self._on_disk(partial(self._outbox.put, copy))
                self._unsaved.pop(parcel.id, None)
                await self._on_disk(partial(self._outbox.postpone, copy, due))

    async def _remove(self, parcel: Parcel) -> None:
        try:
            await self._on_disk(partial(self._outbox.remove, parcel))
        except OSError as error:
            self._complain("failed", f"It cannot be removed: {error.strerror}.", parcel.id)

    async def _drop(self, entries: list[Entry], why: str) -> None:
        if entries:
            for entry in await self._on_disk(partial(self._outbox.drop, entries)):
                self._note_dropped(entry.id, why)

    def _note_dropped(self, identity: str, why: str) -> None:
        self._count("dropped")
        about = self._about | {"call": identity}
        logger.error("Outbox %s: given up, as %s.", self._route.kind, why, extra=about)

    def _count(self, result: Result) -> None:
        self._gauges.delivery(self._route.service, self._route.kind, result)

    def _complain(
        self, topic: Result, why: str, call: str | None = None, cause: BaseException | None = None
    ) -> None:
        if time.monotonic() >= self._quiet_until.get(topic, 0.0):
            self._quiet_until[topic] = time.monotonic() + COMPLAINT_SECONDS
            about = self._about | {"call": call}
            logger.warning("Outbox %s: %s", self._route.kind, why, exc_info=cause, extra=about)

    async def _on_disk(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._disk, work)
