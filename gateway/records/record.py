"""One call's record, from its first line to its last."""

import json
import logging
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from gateway.call.events import CallEvent
from gateway.call.line import CallControl
from gateway.records import store
from gateway.records.aftermath import Aftermath, follows_calls
from gateway.records.digest import Digest
from gateway.records.ending import Ending, PostedEvents, footer_line
from gateway.records.files import RecordFile
from gateway.records.lines import Json
from gateway.records.recording import Recording
from gateway.records.redaction import Redactor
from gateway.service.hooks import CallInfo
from gateway.service.types import Service
from holdless.plain import plain, shortened

logger = logging.getLogger(__name__)


VARIABLES_CHARACTERS = 16_000
_FIELD_CHARACTERS = {
    "result": 16_000,
    "sets": 16_000,
    "instead": 16_000,
    "writes": 16_000,
    "arguments": 64_000,
    "reply": 64_000,
    "request": 128_000,
}
_LONGEST_REASON = 2000


class CallRecord:
    def __init__(
        self,
        service: Service,
        info: CallInfo,
        call: CallControl | None,
        submit: Callable[..., None],
        aftermath: Aftermath,
    ) -> None:
        settings = service.settings.records
        self.disposition = "answered" if info.outbound else None
        self._service, self._call = service, call
        self._submit, self._aftermath = submit, aftermath
        self._path = store.path_of(store.folder_of(service), info.id)
        language = service.speakers[service.root].language
        self._redactor = Redactor(language) if settings.redact else None
        self._file = RecordFile(self._path) if settings.enabled else None
        self._posted = PostedEvents() if settings.webhook else None
        self._digest = Digest()
        self._recording: Recording | None = None
        self._footer: Json = {}
        parameters = (
            self._redactor.parameters(info.parameters) if self._redactor else info.parameters
        )
        self._header: Json = {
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
        self._append(_line({"type": store.HEADER, **self._header}))
        self._mark = aftermath.begin(self._header) if call and follows_calls(service) else None

    def record_audio(self, call: CallControl, rate: int) -> None:
        self._recording = Recording(store.recording_of(self._path), rate, self._submit)
        call.tap(self._recording.on_audio)

    def on_event(self, event: CallEvent) -> None:
        if event.type == "model_exchange" and not self._file:
            return
        if event.type == "picked_up":
            self.disposition = event.data["outcome"]
        kept = event.as_json()
        for name in kept.keys() & _FIELD_CHARACTERS.keys():
            kept[name] = plain(kept[name], _FIELD_CHARACTERS[name])
        kept = self._redactor.event(kept) if self._redactor else kept
        line = _line(kept)
        self._append(line)
        self._digest.add(kept)
        if self._posted:
            self._posted.add(kept, len(line))

    def close(self, reason: str, seconds: float) -> None:
        reason = shortened(reason, _LONGEST_REASON)
        reason = self._redactor.value(reason) if self._redactor else reason
        self._footer = {"seconds": round(seconds, 3), "reason": reason}
        if self.disposition:
            self._footer["disposition"] = self.disposition
        if self._recording:
            self._recording.close()

    def settled(self) -> None:
        footer = self._footer | {"variables": self._variables()}
        events = self._posted.events if self._posted else []
        ended = Ending.of(self._service, self._header, footer, self._digest, events)
        if self._file:
            self._submit(partial(self._file.append, footer_line(ended.footer)), closing=True)
            self._submit(self._file.close, closing=True)
        self._aftermath.end(ended, self._mark)

    def _variables(self) -> Json:
        """A call that never began has only those that it was placed with."""
        header = self._header
        known = {name: header[name] for name in ("transport", "caller", "dialled")}
        known["call_id"] = header["id"]
        try:
            given = (self._call and self._call.variables) or header["parameters"]
        except Exception:  # They are the service's own objects, and must not cost it the call.
            logger.exception("A call's variables cannot be read.", extra={"call": header["id"]})
            given = {}
        variables: Json = plain(given, VARIABLES_CHARACTERS)
        # The header has these in full, and a long phone number would be masked as a card.
        own = {name: value for name, value in variables.items() if known.get(name, ()) != value}
        return known | (self._redactor.variables(own) if self._redactor else own)

    def _append(self, line: bytes) -> None:
        if self._file:
            self._submit(partial(self._file.append, line))


def _line(content: Json) -> bytes:
    return f"{json.dumps(content, default=str)}\n".encode()
