"""Numbers a call's events and hands them to its subscribers."""

import logging
from collections.abc import Callable
from dataclasses import asdict, replace
from itertools import count

from audio.reports import Retried, Usage
from gateway.call.events import CallEvent

logger = logging.getLogger(__name__)


class Publisher:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._subscribers: list[Callable[[CallEvent], None]] = []
        self.ids = count(1)
        """Shared with the state machine, which numbers its own events."""

    def subscribe(self, on_event: Callable[[CallEvent], None]) -> None:
        self._subscribers.append(on_event)

    def publish(self, event: CallEvent) -> None:
        event = event if event.id else replace(event, id=next(self.ids))
        for subscriber in self._subscribers:
            try:
                subscriber(event)
            except Exception:
                logger.exception("A subscriber to a call's events failed")

    def timed(self, stage: str, seconds: float) -> None:
        data = {"stage": stage, "seconds": round(seconds, 3)}
        self.publish(CallEvent(self._now(), "timing", data=data))

    def note_speech(self, note: Usage | Retried) -> None:
        """What a recogniser or a voice reports of its own work."""
        if isinstance(note, Usage):
            data = asdict(note) | {"seconds": round(note.seconds, 3)}
            self.publish(CallEvent(self._now(), "usage", data=data))
        else:
            data = {"what": note.what}
            self.publish(CallEvent(self._now(), "intervention", reason=note.reason, data=data))

    def close(self) -> None:
        self._subscribers.clear()
