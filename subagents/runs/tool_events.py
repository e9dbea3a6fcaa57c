"""Tells the call what became of each of an agent's tool calls."""

from collections.abc import Callable
from typing import Any

from subagents.runs.results import Result
from subagents.runs.shortening import RESULT_CHARACTERS, shortened, with_texts_shortened
from subagents.runs.steps import Assignment, Intent
from subagents.runs.types import RunEvent, ToolEnded, ToolOutcome, ToolStarted


class ToolEvents:
    def __init__(self, assignment: Assignment, emit: Callable[[RunEvent], None]) -> None:
        self._agent = assignment.role.agent
        self._tells_all = assignment.tells_all
        self._emit = emit
        self._told: list[Intent] = []

    def started(self, intent: Intent, arguments: dict[str, Any], *, writes: bool = False) -> None:
        self._emit(ToolStarted(self._agent, intent.call.name, arguments, writes, intent.call.id))

    def ended(
        self, intent: Intent, result: Result, variables: dict[str, Any] | None = None
    ) -> None:
        if result.error:
            self._end(intent, "failed", result.cause or result.message, variables=variables or {})
        else:
            self._end(intent, "done", result=shortened(result.text), variables=variables or {})

    def unconfirmed(self, intent: Intent, reason: str) -> None:
        self._end(intent, "unconfirmed", reason)

    def not_run(self, intent: Intent, reason: str, outcome: ToolOutcome = "refused") -> None:
        arguments = with_texts_shortened(intent.call.arguments, RESULT_CHARACTERS)
        self._end(intent, outcome if self._tells_all else "refused", reason, arguments=arguments)

    def dropped(self, intent: Intent, reason: str, outcome: ToolOutcome = "refused") -> None:
        """The run has moved on from a call, whose end may have been told already."""
        is_call = intent.kind not in ("question", "progress")
        if self._tells_all and is_call and not any(each is intent for each in self._told):
            self.not_run(intent, reason, outcome)

    def hand_over(self, intent: Intent) -> None:
        """The called agent takes over the run, so `Finished` tells of this call."""
        self._told.append(intent)

    def _end(self, intent: Intent, outcome: ToolOutcome, reason: str = "", **more: Any) -> None:
        self._told.append(intent)
        call = intent.call
        self._emit(
            ToolEnded(self._agent, call.name, outcome, shortened(reason), call=call.id, **more)
        )
