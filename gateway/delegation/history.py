"""The conversation as it was heard, in a form that the strictest chat server accepts."""

import json
from dataclasses import dataclass

from gateway.delegation.job import Job, Stage
from subagents.chat.types import Message
from subagents.runs.types import Said

MAX_ENTRIES = 120
"""Older entries are forgotten, so that a long call costs no more per turn than a short one."""
SAID_NOTHING = "…"
WITHHELD = "[withheld by a guardrail]"


@dataclass(eq=False, slots=True)
class _Speech:
    role: str
    text: str
    withheld: str | None = None


class History:
    def __init__(self) -> None:
        self._entries: list[_Speech | Job] = []

    @property
    def empty(self) -> bool:
        return not self._entries

    def caller_said(self, text: str) -> None:
        self._add(_Speech("user", text))

    def caller_was_stopped(self, text: str) -> None:
        """A model that read the words at a later turn might still act on them."""
        self._add(_Speech("user", WITHHELD, text))

    def caller_went_on(self, beginning: str, whole: str) -> None:
        """Replace a turn by the whole of what the caller had to say, as their latest words."""
        for entry in reversed(self._entries):
            if isinstance(entry, _Speech) and (entry.role, entry.text) == ("user", beginning):
                self._entries.remove(entry)
                break
        self.caller_said(whole)

    def agent_said(self, text: str) -> None:
        if text:
            self._add(_Speech("assistant", text))

    def delegated(self, job: Job) -> None:
        """Add a job, or move it to the end so that the front's next words are about it."""
        if job in self._entries:
            self._entries.remove(job)
        self._add(job)

    def conversation(self, *, in_full: bool = False) -> tuple[Said, ...]:
        lines: list[Said] = []
        for entry in self._entries:
            if isinstance(entry, Job):
                continue
            if entry.role == "user":
                lines.append(Said("caller", (in_full and entry.withheld) or entry.text))
            elif lines and lines[-1].speaker == "agent":
                lines[-1] = Said("agent", f"{lines[-1].text} {entry.text}")
            else:
                lines.append(Said("agent", entry.text))
        return tuple(lines)

    def facts(self) -> tuple[str, ...]:
        """The caller's words, and what jobs have told that the front may speak of."""
        facts = []
        for entry in self._entries:
            if isinstance(entry, _Speech):
                if entry.role == "user":
                    facts.append(entry.text)
            elif entry.stage is Stage.CLOSED:
                facts.append(entry.as_tool_result())
            elif entry.question is not None or entry.progress:
                facts.append(entry.question.question if entry.question else entry.progress or "")
        return tuple(facts)

    def messages(self, system: str, draft: str | None = None) -> list[Message]:
        """One system message, then user and assistant in turn, each tool call with its result."""
        entries = self._entries if draft is None else [*self._entries, _Speech("user", draft)]
        messages: list[Message] = []
        for entry in entries:
            if isinstance(entry, Job):
                _append_exchange(messages, entry)
            else:
                _append_speech(messages, entry)
        # Several chat templates refuse a conversation that the assistant opens.
        if messages and messages[0]["role"] == "assistant":
            messages.insert(0, {"role": "user", "content": SAID_NOTHING})
        return [{"role": "system", "content": system}, *messages]

    def _add(self, entry: _Speech | Job) -> None:
        self._entries.append(entry)
        if len(self._entries) > MAX_ENTRIES:
            self._entries.remove(next(filter(_may_be_forgotten, self._entries)))


def _may_be_forgotten(entry: _Speech | Job) -> bool:
    return isinstance(entry, _Speech) or entry.stage is Stage.CLOSED


def _append_speech(messages: list[Message], speech: _Speech) -> None:
    last_role = messages[-1]["role"] if messages else None
    if last_role == speech.role:
        messages[-1]["content"] += f" {speech.text}"
        return
    if last_role == "tool" and speech.role == "user":
        messages.append({"role": "assistant", "content": SAID_NOTHING})
    messages.append({"role": speech.role, "content": speech.text})


def _append_exchange(messages: list[Message], job: Job) -> None:
    function = {"name": job.call.name, "arguments": json.dumps(job.call.arguments)}
    call = {**job.call.extra, "id": job.call.id, "type": "function", "function": function}
    result = {"role": "tool", "tool_call_id": job.call.id, "content": job.as_tool_result()}
    results = 0
    while results < len(messages) and messages[-1 - results]["role"] == "tool":
        results += 1
    if results or (messages and messages[-1]["role"] == "assistant"):
        messages[-1 - results].setdefault("tool_calls", []).append(call)
    else:
        messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
    messages.append(result)
