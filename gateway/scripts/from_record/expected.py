"""What a recorded call did that the same service is sure to do again."""

from collections.abc import Sequence
from typing import Any

from gateway.call.events import CallEvent
from gateway.scripts.expectations import contains
from gateway.scripts.from_record.exchanges import Exchange
from gateway.scripts.from_record.replayed_tools import ReplayedTools
from gateway.scripts.from_record.writing import is_withheld
from gateway.scripts.service_tools import ServiceTools
from gateway.scripts.tool_uses import ToolUse, tool_uses
from gateway.service.providers import is_embedded_front
from gateway.service.types import Service
from holdless.language.phrases import phrases_for
from subagents.catalog import AgentTarget
from subagents.runs.asking import details_of, properties_of

_FIXED_FORMS = {"enum", "const", "format", "pattern"}


class Expected:
    """A chat model words things anew each time, and the gateway's own phrases take turns."""

    def __init__(
        self, service: Service, replayed: ReplayedTools, exchanges: Sequence[Exchange]
    ) -> None:
        speakers = service.speakers.values()
        self._tools = ServiceTools(service)
        self._replayed = replayed
        self._is_steady = all(map(is_embedded_front, service.catalog.models.values()))
        self._phrases = {
            text for each in speakers for text in phrases_for(each.language, each.phrases).fixed()
        }
        self._written = [
            text
            for each in speakers
            for text in (each.greeting, each.notice, *(reply.say for reply in each.replies))
            if text
        ]
        self._callers_words = " ".join(each.turn.text or "" for each in exchanges if each.turn)
        self._said: set[tuple[str | None, str | None]] = set()

    def tools(self, exchange: Exchange) -> dict[str, Any]:
        calls: dict[str, list[dict[str, Any]]] = {}
        for use in tool_uses(exchange.until_answered()):
            calls.setdefault(use.tool, []).append(self._arguments(use))
        writing = self._tools.writing() | {
            use.tool for use in tool_uses(exchange.events) if use.writes
        }
        return {
            tool: each if len(each) > 1 and tool in writing else each[-1]
            for tool, each in calls.items()
        }

    def words(self, exchange: Exchange) -> tuple[list[str], list[CallEvent]]:
        """The sentences to expect, and the others. Ask for each exchange in order."""
        ended = {each.job for each in exchange.events if each.type == "job_ended"}
        words, others = [], []
        for event in exchange.spoken():
            # What was cut off or put off is said in a later turn than it will be in a script.
            is_late = (event.job, event.text) in self._said or (
                event.type == "result" and event.job not in ended
            )
            if event.job:
                self._said.add((event.job, event.text))
            if not is_late and self._is_sure(event):
                words.append(event.text or "")
            else:
                others.append(event)
        return words, others

    def _is_sure(self, event: CallEvent) -> bool:
        text = event.text or ""
        if not any(map(str.isalnum, text)) or is_withheld(text) or event.type == "apology":
            return False
        if event.type == "reply":
            return text not in self._phrases and any(contains(each, text) for each in self._written)
        if not self._is_steady or text in self._phrases:
            return False
        stood_in = any(contains(each, text) for each in self._replayed.texts())
        return event.type == "question" or stood_in or self._replayed.is_documents(event.tool)

    def _arguments(self, use: ToolUse) -> dict[str, Any]:
        tool = self._tools.by_name.get(use.tool)
        if tool and isinstance(tool.target, AgentTarget) and not tool.target.typed:
            return {}
        schemas, details = (properties_of(tool), details_of(tool)) if tool else ({}, {})
        sure = {}
        for name, value in use.arguments.items():
            has_a_form = bool(_FIXED_FORMS & schemas.get(name, {}).keys())
            is_quoted = name in details and details[name].kind != "text"
            is_quoted = is_quoted and contains(self._callers_words, str(value))
            is_fixed = isinstance(value, bool | int | float) or has_a_form or is_quoted
            is_known = value is not None and (tool is None or name in schemas)
            if is_known and (is_fixed or self._is_steady) and not is_withheld(value):
                sure[name] = value
        return sure
