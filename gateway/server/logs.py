"""Logs with call and job ids. They hold nothing that was said unless transcripts are asked for."""

import atexit
import contextlib
import json
import logging
import logging.handlers
import queue
import sys
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from gateway.admission.seat import current_call
from gateway.call.events import AGENT_SPEECH, CallEvent
from gateway.records.redaction import Redactor
from gateway.service.hooks import CallInfo
from holdless.language.masking import mask_card_numbers

logger = logging.getLogger("gateway.calls")
transcript = logging.getLogger("gateway.transcript")
transcript.setLevel(logging.WARNING)

FIELDS = ("call", "job", "service", "transport", "tool", "status", "reason", "seconds", "calls")
"""The only extras that are written. Libraries put transcripts and requests in others."""

MAX_QUEUED_LINES = 10_000


@dataclass(frozen=True, slots=True)
class LogSettings:
    level: str = "info"
    as_json: bool = True
    transcripts: bool = False


def configure_logging(settings: LogSettings) -> None:
    lines: queue.Queue[logging.LogRecord] = queue.Queue(MAX_QUEUED_LINES)
    handler = _DroppingHandler(lines)
    handler.setFormatter(LineFormatter(as_json=settings.as_json))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    # Other libraries stay at WARNING: below it, they log speech, prompts and request bodies.
    for package in ("audio", "subagents", "gateway"):
        logging.getLogger(package).setLevel(settings.level.upper())
    # Its one warning quotes the subprotocols that a client offered, and so the client's key.
    logging.getLogger("aiohttp.websocket").setLevel(logging.ERROR)
    transcript.setLevel(logging.INFO if settings.transcripts else logging.WARNING)
    listener = logging.handlers.QueueListener(lines, logging.StreamHandler(sys.stderr))
    listener.start()
    atexit.register(listener.stop)


class _DroppingHandler(logging.handlers.QueueHandler):
    """A terminal or pipe that nobody reads loses lines, and stalls no call."""

    def enqueue(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(queue.Full):
            super().enqueue(record)


class LineFormatter(logging.Formatter):
    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC)
        message = mask_card_numbers(record.getMessage())
        fields = _fields(record)
        error = mask_card_numbers(self.formatException(record.exc_info)) if record.exc_info else ""
        if self._as_json:
            head = {
                "time": time.isoformat(timespec="milliseconds"),
                "level": record.levelname.lower(),
                "logger": record.name,
                "message": message,
            }
            return json.dumps(head | fields | ({"error": error} if error else {}), default=str)
        pairs = "".join(f" {name}={value}" for name, value in fields.items())
        return (
            f"{time.astimezone():%H:%M:%S} {record.levelname:7} {message}{pairs}\n{error}".strip()
        )


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    present = {"call": current_call.get()} | vars(record)
    fields = {name: present[name] for name in FIELDS if present.get(name) is not None}
    if "reason" in fields:
        fields["reason"] = mask_card_numbers(str(fields["reason"]))
    return fields


class CallLog:
    def __init__(self, service: str, info: CallInfo, language: str = "en") -> None:
        self._ids = {"call": info.id, "service": service}
        self._redactor = Redactor(language)
        self._log("Call started.", transport=info.transport)

    def on_event(self, event: CallEvent) -> None:
        match event.type:
            case "job_started":
                self._log("Job started.", job=event.job, tool=event.tool)
            case "job_ended":
                status = event.data.get("status")
                self._log("Job ended.", job=event.job, tool=event.tool, status=status)
            case "intervention":
                self._log("Intervened.", job=event.job, reason=event.data.get("what"))
            case "transfer":
                self._log("Transfer.", status=event.data.get("outcome"))
            case kind if kind in AGENT_SPEECH or kind in ("caller", "keys"):
                if transcript.isEnabledFor(logging.INFO):
                    said = self._redactor.event(event.as_json()).get("text")
                    transcript.info("%s: %r", kind, said, extra=self._ids)

    def close(self, reason: str, seconds: float) -> None:
        self._log("Call ended.", reason=reason, seconds=round(seconds, 1))

    def settled(self) -> None:
        pass

    def _log(self, message: str, **fields: object) -> None:
        logger.info(message, extra=self._ids | fields)
