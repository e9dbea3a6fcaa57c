"""The jobs of the page's latest calls to services that keep no records, in this worker's memory."""

from collections import deque
from typing import Any

from aiohttp import web

from gateway.call.events import CallEvent
from gateway.call.line import CallControl

MOST_CALLS, MOST_EVENTS = 1000, 200
_KEPT = frozenset({"job_started", "job_ended", "result", "answered", "call_ended"})


class UnrecordedCalls:
    """Keeps what tells how a job ended, and none of the call's words."""

    def __init__(self) -> None:
        self._calls: dict[tuple[str, str], deque[dict[str, Any]]] = {}

    def follow(self, service: str, call_id: str, call: CallControl) -> None:
        events = self._calls[service, call_id] = deque(maxlen=MOST_EVENTS)
        if len(self._calls) > MOST_CALLS:
            del self._calls[next(iter(self._calls))]

        def keep(event: CallEvent) -> None:
            if event.type in _KEPT:
                told = event.as_json()
                kept = {name: told[name] for name in told.keys() - {"text", "arguments"}}
                if writes := told.get("writes"):
                    kept["writes"] = [each | {"summary": ""} for each in writes]
                events.append(kept)

        call.subscribe(keep)

    def events(self, service: str, call_id: str) -> list[dict[str, Any]]:
        return list(self._calls.get((service, call_id), ()))


UNRECORDED = web.AppKey("unrecorded", UnrecordedCalls)
