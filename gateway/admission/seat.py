"""An admitted call's place in the gateway, from admission until its line is hung up."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Protocol, Self

from gateway.admission.hosting import HostedService
from gateway.call.events import INTERNAL_ERROR, CallEvent
from gateway.call.line import CallControl, Line
from gateway.call.resources import Kit
from gateway.records.store import new_call_id
from gateway.service.types import Service

logger = logging.getLogger(__name__)

SHUT_DOWN = "gateway shut down"

current_call: ContextVar[str | None] = ContextVar("current_call", default=None)
"""The id that log lines carry."""


class Watcher(Protocol):
    """Follows one call: its record, log, metrics or trace."""

    def on_event(self, event: CallEvent) -> None: ...

    def close(self, reason: str, seconds: float) -> None:
        """The call has ended. Events of its open jobs may still come."""

    def settled(self) -> None:
        """No more events will come."""


Watch = Callable[[Service, Line, CallControl], Sequence[Watcher]]


class Seat:
    """Call `connect`, await `run`, hang up the line, then `release`; or just `release`."""

    def __init__(
        self, hosted: HostedService, watch: Watch, on_release: Callable[["Seat"], None]
    ) -> None:
        self.id = new_call_id()
        self.service = hosted.service
        self.on_hang_up: Callable[[], None] | None = None
        """Told of `hang_up` while there is no call yet to hang up."""
        self.hung_up = asyncio.Event()
        self._hosted = hosted
        self._watch = watch
        self._on_release: Callable[[Seat], None] | None = on_release
        self._call: CallControl | None = None
        self._watchers: list[Watcher] = []
        self._connected_at = 0.0
        self._closed = False
        self._hung_up: str | None = None
        self._running: asyncio.Task[str] | None = None
        hosted.enter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.release()

    def kits(self) -> list[Kit]:
        """For speaking on a line that holds no conversation."""
        return self._hosted.runtime.kits()

    def connect(self, line: Line) -> CallControl:
        self._call = call = self._hosted.runtime.call(line)
        self._connected_at = time.monotonic()
        self._watchers = list(self._watch(self.service, line, call))
        call.subscribe(self._on_event)
        if self._hung_up:
            call.hang_up(self._hung_up)
        return call

    async def run(self) -> str:
        """Hold the call, and return the reason for its end. A fault in it goes no further."""
        call = self._call
        assert call is not None, "connect first"
        reason = "cancelled"
        context = current_call.set(self.id)
        try:
            reason = await call.run()
        except Exception:
            reason = INTERNAL_ERROR
            logger.exception("The call failed.")
        finally:
            self._close_watchers(reason, call)
            current_call.reset(context)
        return reason

    def start(self, on_end: Callable[[], None]) -> None:
        """`run` in the background, for a transport whose own task reads the line. Then `finish`."""
        self._running = asyncio.create_task(self.run())
        self._running.add_done_callback(lambda _: on_end())

    async def finish(self, reason: str) -> None:
        if self._running:
            self.hang_up(reason)
            await self._running

    def hang_up(self, reason: str) -> None:
        """The first reason counts. Before `connect`, the call ends as soon as it runs."""
        self._hung_up = self._hung_up or reason
        self.hung_up.set()
        if self._call:
            self._call.hang_up(self._hung_up)
        elif self.on_hang_up:
            self.on_hang_up()

    def release(self) -> None:
        if on_release := self._on_release:
            self._on_release = self._call = self.on_hang_up = None
            self._close_watchers("never connected")
            self._hosted.leave()
            on_release(self)

    def _on_event(self, event: CallEvent) -> None:
        self._shielded(self._hosted.outages.note, self.id, event)
        for watcher in self._watchers:
            self._shielded(watcher.on_event, event)

    def _close_watchers(self, reason: str, ran: CallControl | None = None) -> None:
        if self._closed or not self._watchers:
            return
        self._closed = True
        for watcher in self._watchers:
            self._shielded(watcher.close, reason, time.monotonic() - self._connected_at)
        if ran:
            self._hosted.settling.start(self._follow_jobs(ran))
        else:
            self._settle_watchers()

    async def _follow_jobs(self, call: CallControl) -> None:
        try:
            await call.settled()
        except asyncio.CancelledError:
            call.stop_waiting()
            raise
        finally:
            self._settle_watchers()

    def _settle_watchers(self) -> None:
        watchers, self._watchers = self._watchers, []
        for watcher in watchers:
            self._shielded(watcher.settled)

    def _shielded(self, function: Callable[..., None], *arguments: object) -> None:
        try:
            function(*arguments)
        except Exception:
            logger.exception("Could not note a call's event.", extra={"call": self.id})
