"""Keeping records without ever holding up a call: the disk is touched by one thread, elsewhere."""

import asyncio
import json
import logging
import queue
import threading
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np

from audio.sound import Samples, Sound
from gateway.call.events import CallEvent
from gateway.call.line import CallControl, Line
from gateway.records import store
from gateway.records.files import RecordFile, RecordingFile
from gateway.records.redaction import Redactor
from gateway.service.hooks import CallInfo
from gateway.service.types import Service
from holdless.tasks import TaskSet
from subagents.runs.settings import WebhookSettings
from subagents.webhooks import post_event

logger = logging.getLogger(__name__)

MAX_QUEUED_WRITES = 10_000
MAX_POSTED_EVENTS = 20_000
MAX_POSTS = 1000
CLOSING_SECONDS = 10.0
EXPIRY_SECONDS = 600.0
COMPLAINT_SECONDS = 60.0

Write = Callable[[], None]


class RecordKeeper:
    """`on_fault` gets the service's name for each write or post that failed, on either thread."""

    def __init__(self, on_fault: Callable[[str], None]) -> None:
        self._on_fault = on_fault
        self._writes: queue.SimpleQueue[tuple[str, Write] | None] = queue.SimpleQueue()
        self._posts = TaskSet()
        self._quiet_until = 0.0
        self._thread = threading.Thread(target=self._work, name="records", daemon=True)
        self._thread.start()

    def open(self, service: Service, line: Line, call: CallControl) -> "CallRecord | None":
        settings = service.settings.records
        if not (settings.enabled or settings.webhook):
            return None
        record = CallRecord(self, service, line.info)
        if settings.enabled and settings.audio and not line.text_only:
            record.record_audio(call, line.input_rate)
        return record

    def unconnected(self, service: Service, info: CallInfo, outcome: str, reason: str) -> None:
        """Keep the record of a call that was placed, and that nobody picked up."""
        record = CallRecord(self, service, info)
        record.disposition = outcome
        record.on_event(CallEvent(0.0, "call_ended", reason=reason, data={"outcome": outcome}))
        record.close(reason, 0.0)

    def submit(self, service: str, write: Write, *, closing: bool = False) -> None:
        if closing or self._writes.qsize() < MAX_QUEUED_WRITES:
            self._writes.put((service, write))
        else:
            self._fault(service, "the disk is too slow")

    def post(self, webhook: WebhookSettings, record: dict[str, Any]) -> None:
        if len(self._posts) >= MAX_POSTS:
            self._fault(record["service"], "too many are waiting for the webhook")
        else:
            self._posts.start(self._post(webhook, record))

    async def expire_forever(self, services: Callable[[], Sequence[Service]]) -> None:
        while True:
            for service in services():
                keep = service.settings.records.keep
                self.submit(service.name, partial(store.expire, store.folder_of(service), keep))
            await asyncio.sleep(EXPIRY_SECONDS)

    async def aclose(self) -> None:
        self._writes.put(None)
        await asyncio.to_thread(self._thread.join, CLOSING_SECONDS)
        await self._posts.aclose(grace=CLOSING_SECONDS)

    async def _post(self, webhook: WebhookSettings, record: dict[str, Any]) -> None:
        event = {"type": "call.ended", "call": record}
        if not await post_event(webhook, event, event_id=record["id"]):
            self._fault(record["service"], "the webhook did not accept it")

    def _work(self) -> None:
        while item := self._writes.get():
            service, write = item
            try:
                write()
            except Exception as error:
                self._fault(service, getattr(error, "strerror", None) or repr(error))

    def _fault(self, service: str, cause: str) -> None:
        self._on_fault(service)
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + COMPLAINT_SECONDS
            logger.warning("A call's record is incomplete: %s.", cause, extra={"service": service})


class CallRecord:
    def __init__(self, keeper: RecordKeeper, service: Service, info: CallInfo) -> None:
        settings = service.settings.records
        self.disposition = "answered" if info.outbound else None
        self._path = path = store.path_of(store.folder_of(service), info.id)
        language = service.speakers[service.root].language
        self._keeper = keeper
        self._submit = partial(keeper.submit, service.name)
        self._webhook = settings.webhook
        self._redactor = Redactor(language) if settings.redact else None
        self._file = RecordFile(path) if settings.enabled else None
        self._events: list[dict[str, Any]] = []
        self._recording: _Recording | None = None
        parameters = (
            self._redactor.parameters(info.parameters) if self._redactor else info.parameters
        )
        self._header = {
            "version": store.VERSION,
            "id": info.id,
            "service": service.name,
            "transport": info.transport,
            "caller": info.caller,
            "dialled": info.dialled,
            "parameters": parameters,
            "started": datetime.now(UTC).isoformat(timespec="milliseconds"),
        }
        if info.outbound:
            self._header["direction"] = "outbound"
        self._append({"type": store.HEADER, **self._header})

    def record_audio(self, call: CallControl, rate: int) -> None:
        self._recording = _Recording(store.recording_of(self._path), rate, self._submit)
        call.tap(self._recording.on_audio)

    def on_event(self, event: CallEvent) -> None:
        if event.type == "picked_up":
            self.disposition = event.data["outcome"]
        line = self._redactor.event(event.as_json()) if self._redactor else event.as_json()
        self._append(line)
        if self._webhook and len(self._events) < MAX_POSTED_EVENTS:
            self._events.append(line)

    def close(self, reason: str, seconds: float) -> None:
        reason = self._redactor.value(reason) if self._redactor else reason
        footer = {"seconds": round(seconds, 3), "reason": reason}
        if self.disposition:
            footer["disposition"] = self.disposition
        if self._recording:
            self._recording.close()
        if self._file:
            self._append({"type": store.FOOTER, **footer})
            self._submit(self._file.close, closing=True)
        if self._webhook:
            self._keeper.post(self._webhook, self._header | footer | {"events": self._events})

    def _append(self, line: dict[str, Any]) -> None:
        if self._file:
            self._submit(partial(self._file.append, f"{json.dumps(line, default=str)}\n".encode()))


class _Recording:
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
