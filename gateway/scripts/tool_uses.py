"""The tool calls that were made, from a call's events."""

from collections.abc import Sequence
from dataclasses import dataclass

from gateway.call.events import CallEvent
from gateway.scripts.schema import Arguments

_NOT_MADE = ("refused", "declined")


@dataclass(slots=True)
class ToolUse:
    started: CallEvent
    ended: CallEvent | None = None

    @property
    def tool(self) -> str:
        return str(self.started.tool)

    @property
    def is_agent(self) -> bool:
        return self.started.type == "job_started"

    @property
    def arguments(self) -> Arguments:
        return dict(self.started.data.get("arguments") or {})

    @property
    def writes(self) -> bool:
        return bool(self.started.data.get("writes"))

    @property
    def outcome(self) -> str | None:
        data = self.ended.data if self.ended else {}
        return data.get("outcome") or data.get("status")


def tool_uses(events: Sequence[CallEvent]) -> list[ToolUse]:
    """A call that a guard refused, or that the caller declined, has not been made."""
    uses: list[ToolUse] = []
    for event in events:
        # A job starts before its guards run. A plain tool has an event of its own after them.
        delegated = event.type == "job_started" and event.data.get("subagent")
        if event.type == "tool_started" or delegated:
            uses.append(ToolUse(event))
        elif event.type in ("tool_ended", "job_ended") and (use := _open_use(uses, event)):
            if event.data.get("outcome") in _NOT_MADE:
                if use.is_agent:
                    uses.remove(use)
            elif use.is_agent == (event.type == "job_ended"):
                use.ended = event
    return uses


def _open_use(uses: list[ToolUse], event: CallEvent) -> ToolUse | None:
    same = (use for use in uses if (use.started.job, use.tool) == (event.job, event.tool))
    return next((use for use in same if use.ended is None), None)
