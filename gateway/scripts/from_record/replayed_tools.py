"""Stand-ins that answer as a recorded call's tools did.

A write always has one. Any other tool has one only if the record holds all that it did.
"""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

from gateway.call.events import CallEvent
from gateway.scripts.from_record.writing import blank, blanked, flow, is_withheld
from gateway.scripts.service_tools import ServiceTools
from gateway.scripts.tool_uses import ToolUse, tool_uses
from gateway.service.types import Service
from subagents.documents.types import DocumentsTarget
from subagents.tools import validation

_SHORTENED = re.compile(r"… \(\d+ more characters\)$")
_SHORTEST_DELAY = 1.0

Entry = dict[str, Any]


class ReplayedTools:
    def __init__(
        self, service: Service, events: Sequence[CallEvent], interrupted: Collection[str]
    ) -> None:
        self._tools = ServiceTools(service)
        self._events = events
        self._uses = [use for use in tool_uses(events) if not use.is_agent]
        self._stand_ins: dict[str, list[Entry]] = {}
        writing = self._tools.writing()
        for name in dict.fromkeys(use.tool for use in self._uses):
            uses = [use for use in self._uses if use.tool == name]
            writes = name in writing or any(use.writes for use in uses)
            if writes or (self._may_be_replaced(name) and all(map(_is_whole, uses))):
                self._stand_ins[name] = [self._entry(use, name in interrupted) for use in uses]

    def lines(self) -> Iterator[str]:
        if self._stand_ins:
            yield "stand_ins:"
        for name, entries in self._stand_ins.items():
            if all(entry == entries[0] for entry in entries):
                yield f"  {flow({name: entries[0]})[1:-1]}"
            else:
                yield f"  {flow({name: []})[1:-4]}"
                yield from (f"    - {flow(entry)}" for entry in entries)

    def real(self) -> list[str]:
        used = dict.fromkeys(use.tool for use in self._uses)
        return [name for name in used if not (name in self._stand_ins or self.is_documents(name))]

    def is_documents(self, name: str | None) -> bool:
        tool = self._tools.by_name.get(name or "")
        return tool is not None and isinstance(tool.target, DocumentsTarget)

    def texts(self) -> list[str]:
        """What the stand-ins say in words."""
        entries = (entry for entries in self._stand_ins.values() for entry in entries)
        said = (entry.get("error") or entry.get("result") for entry in entries)
        return [text for text in said if isinstance(text, str)]

    def _may_be_replaced(self, name: str) -> bool:
        """Documents are a part of the service, and a secret is worth checking."""
        return not (self.is_documents(name) or self._tools.secrets(name))

    def _entry(self, use: ToolUse, interrupted: bool) -> Entry:
        ended = use.ended
        if ended and use.outcome != "done":
            entry: Entry = {"error": ended.reason or "It failed."}
        else:
            entry = {"result": self._result(use)}
        if ended and (variables := ended.data.get("sets")):
            entry["variables"] = {
                name: blanked(value, name) if isinstance(value, str) else value
                for name, value in variables.items()
            }
        if interrupted:
            seconds = (ended or self._events[-1]).t - use.started.t
            entry["delay"] = round(max(seconds, _SHORTEST_DELAY), 1)
        return entry

    def _result(self, use: ToolUse) -> Any:
        """A record from before results were kept has only what the caller was then told."""
        tool = self._tools.by_name.get(use.tool)
        text = use.ended.data.get("result") if use.ended else None
        if not isinstance(text, str):
            told = (e for e in self._events if e.type == "result" and e.job == use.started.job)
            text = " ".join(dict.fromkeys(each.text or "" for each in told)) or "Done."
        candidates: list[Any] = [text, None]
        with suppress(ValueError, RecursionError):
            parsed = json.loads(text)
            candidates.insert(0 if isinstance(parsed, dict | list) else 1, parsed)
        returns = tool.returns if tool else None
        fitting = (
            each for each in candidates if not (returns and validation.faults(each, returns))
        )
        return next(fitting, blank(f"the result of {use.tool}"))


def _is_whole(use: ToolUse) -> bool:
    if use.ended is None or use.outcome != "done":
        return False
    result, variables = use.ended.data.get("result"), use.ended.data.get("sets")
    known = isinstance(result, str) and not _SHORTENED.search(result)
    return known and not is_withheld([result, variables])
