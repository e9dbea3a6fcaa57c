"""Keeping records without ever holding up a call: the disk is touched by threads, elsewhere."""

import asyncio
import logging
import queue
import threading
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from gateway.call.events import CallEvent
from gateway.call.line import CallControl, Line
from gateway.records import store
from gateway.records.aftermath import Aftermath, Meters, follows_calls
from gateway.records.record import CallRecord
from gateway.service.hooks import CallInfo
from gateway.service.types import Service
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatModel

logger = logging.getLogger(__name__)

MAX_QUEUED_WRITES = 10_000
CLOSING_SECONDS = 10.0
EXPIRY_SECONDS = 600.0
COMPLAINT_SECONDS = 60.0
_OUTBOX_THREADS = 4

Write = Callable[[], None]


class RecordMeters(Meters, Protocol):
    def record_fault(self, service: str) -> None:
        """Told of each write that failed, on either thread."""


class RecordKeeper:
    def __init__(
        self,
        services: Sequence[Service],
        meters: RecordMeters,
        create_model: Callable[[ModelSettings], ChatModel],
    ) -> None:
        self._meters = meters
        self._create_model = create_model
        self._writes: queue.SimpleQueue[tuple[str, Write] | None] = queue.SimpleQueue()
        self._disk = ThreadPoolExecutor(_OUTBOX_THREADS, "outbox")
        self._aftermaths: dict[Path, Aftermath] = {}
        self._quiet_until = 0.0
        self._thread = threading.Thread(target=self._work, name="records", daemon=True)
        self._thread.start()
        for service in services:
            self._aftermath(service)

    def open(self, service: Service, line: Line, call: CallControl) -> CallRecord | None:
        settings = service.settings.records
        if not (settings.enabled or follows_calls(service) or service.settings.prices):
            return None
        record = self._record(service, line.info, call)
        if settings.enabled and settings.audio and not line.text_only:
            record.record_audio(call, line.input_rate)
        return record

    def unconnected(self, service: Service, info: CallInfo, disposition: str, reason: str) -> None:
        """Keep the record of a call that was placed, and that nobody picked up."""
        record = self._record(service, info, None)
        record.disposition = disposition
        record.on_event(CallEvent(0.0, "call_ended", reason=reason))
        record.close(reason, 0.0)
        record.settled()

    def job_reporter(self, service: Service) -> Callable[[dict[str, Any]], Awaitable[None]]:
        return lambda event: self._aftermath(service).report_job(event)

    def renew(self, service: Service) -> None:
        """What is waiting goes to this version's hook and webhooks."""
        self._aftermath(service).renew(service)

    async def expire_forever(self, services: Callable[[], Sequence[Service]]) -> None:
        while True:
            for service in services():
                keep = service.settings.records.keep
                self._submit(service.name, partial(store.expire, store.folder_of(service), keep))
                await self._aftermath(service).resume()
            await asyncio.sleep(EXPIRY_SECONDS)

    async def aclose(self) -> None:
        try:
            await asyncio.gather(*(each.aclose() for each in self._aftermaths.values()))
        finally:
            self._disk.shutdown(wait=False)
            self._writes.put(None)
        await asyncio.to_thread(self._thread.join, CLOSING_SECONDS)

    def _record(self, service: Service, info: CallInfo, call: CallControl | None) -> CallRecord:
        submit = partial(self._submit, service.name)
        return CallRecord(service, info, call, submit, self._aftermath(service))

    def _aftermath(self, service: Service) -> Aftermath:
        folder = store.folder_of(service)
        if folder not in self._aftermaths:
            write = partial(self._submit, service.name, closing=True)
            self._aftermaths[folder] = Aftermath(
                service, self._disk, self._meters, self._create_model, write
            )
        return self._aftermaths[folder]

    def _submit(self, service: str, write: Write, *, closing: bool = False) -> None:
        if closing or self._writes.qsize() < MAX_QUEUED_WRITES:
            self._writes.put((service, write))
        else:
            self._fault(service, "the disk is too slow")

    def _work(self) -> None:
        while item := self._writes.get():
            service, write = item
            try:
                write()
            except Exception as error:
                self._fault(service, getattr(error, "strerror", None) or repr(error))

    def _fault(self, service: str, cause: str) -> None:
        self._meters.record_fault(service)
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + COMPLAINT_SECONDS
            logger.warning("A call's record is incomplete: %s.", cause, extra={"service": service})
