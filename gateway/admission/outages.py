"""Noticing, from the calls themselves, that a provider and all of its fallbacks are down."""

import logging
import time
from collections import defaultdict

from gateway.call.events import CallEvent

logger = logging.getLogger(__name__)

FAILING_CALLS = 3
OUTAGE_SECONDS = 20.0
"""After this long with no new failure, calls are let through again to find out."""

_STAGE_OF = {"hearing_failed": "stt", "front_failed": "front", "voice_failed": "tts"}


class Outages:
    """A stage is out once it has failed in several calls and worked in none since."""

    def __init__(self, service: str) -> None:
        self._service = service
        self._failing: dict[str, set[str]] = defaultdict(set)
        self._until: dict[str, float] = {}

    @property
    def ongoing(self) -> bool:
        return any(time.monotonic() < until for until in self._until.values())

    def note(self, call_id: str, event: CallEvent) -> None:
        if event.type == "timing":
            self._failing.pop(event.data["stage"], None)
            self._until.pop(event.data["stage"], None)
        elif event.type == "intervention" and (stage := _STAGE_OF.get(event.data["what"])):
            self._note_failure(call_id, stage)

    def _note_failure(self, call_id: str, stage: str) -> None:
        calls = self._failing[stage]
        if len(calls) < FAILING_CALLS:
            calls.add(call_id)
        if len(calls) == FAILING_CALLS:
            if stage not in self._until:
                logger.error("The %s stage is failing.", stage, extra={"service": self._service})
            self._until[stage] = time.monotonic() + OUTAGE_SECONDS
