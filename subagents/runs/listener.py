"""The call's end of a run's events."""

import logging
from collections.abc import Callable

from subagents.runs.types import Finished, RunEvent

logger = logging.getLogger(__name__)


class RunListener:
    """Passes nothing on after `Finished`, and keeps a fault in the call from ending the run."""

    def __init__(self, on_event: Callable[[RunEvent], None]) -> None:
        self._on_event: Callable[[RunEvent], None] | None = on_event

    def __call__(self, event: RunEvent) -> None:
        on_event = self._on_event
        if isinstance(event, Finished):
            self._on_event = None
        try:
            if on_event is not None:
                on_event(event)
        except Exception:
            logger.exception("A run's listener raised an exception.")
