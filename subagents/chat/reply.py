"""Chat completion chunks, in every server's dialect, as chat events."""

import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from subagents.chat.types import ChatEvent, TextDelta, ToolCall, ToolNamed, Usage

ALIVE = TextDelta("")
"""The model is reasoning, or a tool call's arguments have grown."""
KEPT = "kept"
"""The key of `ToolCall.extra` for what one server wants back, and no other may be sent."""

MAX_ARGUMENT_CHARACTERS = 32_000
_MOST_KEPT_CHARACTERS = 64_000  # A run's whole history must fit in one of Temporal's payloads.
_STANDARD_FIELDS = ("index", "id", "type", "function")


class BrokenArguments(ValueError):
    """A tool call's arguments are not a JSON object."""


def new_call_id() -> str:
    """Nine letters and digits, the only form that Mistral's templates take."""
    return secrets.token_hex(5)[:9]


def parse_arguments(text: str) -> dict[str, Any]:
    if len(text) > MAX_ARGUMENT_CHARACTERS:
        raise BrokenArguments
    try:
        arguments = json.loads(text.strip() or "{}", strict=False, parse_constant=refuse_constant)
    except (ValueError, RecursionError):
        raise BrokenArguments from None
    if isinstance(arguments, str):
        return parse_arguments(arguments)
    if arguments is not None and not isinstance(arguments, dict):
        raise BrokenArguments
    return arguments or {}


def refuse_constant(constant: str) -> None:
    """Python reads NaN and Infinity, which are not JSON."""
    raise ValueError(constant)


def usage_of(model: str, usage: dict[str, Any], read: str, written: str) -> Usage | None:
    """`read` and `written` are the API's words for input and output."""
    # The Realtime API spells these without the plural.
    taken, given = (
        usage.get(f"{side}_tokens_details") or usage.get(f"{side}_token_details") or {}
        for side in (read, written)
    )
    counts: dict[str, Any] = {
        "input_tokens": usage.get(f"{read}_tokens"),
        "output_tokens": usage.get(f"{written}_tokens"),
        "cached_tokens": taken.get("cached_tokens") or usage.get("prompt_cache_hit_tokens"),
        "reasoning_tokens": given.get("reasoning_tokens"),
        "audio_input_tokens": taken.get("audio_tokens"),
        "cached_audio_tokens": (taken.get("cached_tokens_details") or {}).get("audio_tokens"),
        "audio_output_tokens": given.get("audio_tokens"),
    }
    counts = {name: int(count or 0) for name, count in counts.items()}
    return Usage(model, **counts) if usage else None


class Parser(ABC):
    """Reads one reply. `mark` stands for the server that gives it."""

    def __init__(
        self, model: str, tools: Collection[str], used_ids: Collection[str], mark: str = ""
    ) -> None:
        self.finished = False
        self.usage: Usage | None = None
        self.error: Any = None
        """What the server said, if the reply ended in failure."""
        self._model = model
        self._tools = tools
        self._used_ids = set(used_ids)
        self._mark = mark

    @abstractmethod
    def feed(self, chunk: dict[str, Any]) -> Iterator[ChatEvent]: ...

    @abstractmethod
    def calls(self) -> list[ToolCall]:
        """Every tool call, or `BrokenArguments` and none of them."""

    def _call(self, call_id: str, name: str, arguments: str, kept: dict[str, Any]) -> ToolCall:
        if not name:
            raise BrokenArguments
        call_id = call_id if call_id and call_id not in self._used_ids else new_call_id()
        self._used_ids.add(call_id)
        keeps = any(kept.values()) and len(str(kept)) <= _MOST_KEPT_CHARACTERS
        extra = {KEPT: {"by": self._mark, **kept}} if keeps else {}
        return ToolCall(call_id, name, parse_arguments(arguments), extra)


@dataclass(slots=True)
class _Draft:
    index: int | None
    id: str = ""
    name: str = ""
    arguments: str = ""
    named: bool = False
    extra: dict[str, Any] = field(default_factory=dict)

    def is_complete(self) -> bool:
        try:
            parse_arguments(self.arguments)
        except BrokenArguments:
            return False
        return True


class ReplyParser(Parser):
    _drafts: tuple[_Draft, ...] = ()
    _reasoning = ""

    def feed(self, chunk: dict[str, Any]) -> Iterator[ChatEvent]:
        if usage := chunk.get("usage") or (chunk.get("x_groq") or {}).get("usage"):
            self.usage = usage_of(self._model, usage, "prompt", "completion")
        for choice in (chunk.get("choices") or ())[:1]:
            delta = choice.get("delta") or choice.get("message") or {}
            self._reasoning += _text_of(delta.get("reasoning_content"))
            if text := _text_of(delta.get("content") or delta.get("refusal")):
                yield TextDelta(text)
            elif any(map(delta.get, ("reasoning_content", "reasoning", "reasoning_details"))):
                yield ALIVE
            for part in delta.get("tool_calls") or ():
                yield from self._add(part)
            self.finished |= bool(choice.get("finish_reason")) or delta is choice.get("message")
            if choice.get("finish_reason") == "error":
                self.error = choice

    def calls(self) -> list[ToolCall]:
        calls: list[ToolCall] = []
        for draft in self._drafts:
            kept = {"fields": draft.extra, "reasoning": "" if calls else self._reasoning}
            calls.append(self._call(draft.id, draft.name, draft.arguments, kept))
        return calls

    def _add(self, part: dict[str, Any]) -> Iterator[ChatEvent]:
        function = part.get("function") or {}
        name, arguments = function.get("name") or "", function.get("arguments")
        if not isinstance(arguments, str):
            arguments = "" if arguments is None else json.dumps(arguments)
        extra = {k: v for k, v in part.items() if k not in _STANDARD_FIELDS and v is not None}
        if not (name or arguments or extra or part.get("id")):
            return
        draft = self._draft_for(part.get("index"), part.get("id") or "", name, arguments)
        draft.name = name if name == draft.name else draft.name + name
        if draft.arguments == "{}" and arguments.strip():
            draft.arguments = ""  # A placeholder, sent with the name.
        draft.arguments += arguments
        draft.extra |= extra
        if draft.name and not draft.named and (draft.name in self._tools or draft.arguments):
            draft.named = True
            yield ToolNamed(draft.name)
        elif arguments.strip():
            yield ALIVE

    def _draft_for(self, index: int | None, call_id: str, name: str, arguments: str) -> _Draft:
        """Indexes may be absent or all 0, and ids absent, repeated or new in every chunk."""
        candidates = [draft for draft in self._drafts if index in (None, draft.index)]
        same_id = [draft for draft in candidates if call_id and draft.id == call_id]
        draft = next(reversed(same_id or candidates), None)
        if draft is None and not name and not call_id and self._drafts:
            draft = self._drafts[-1]
        if draft is None or self._begins_another(draft, call_id, name, arguments):
            draft = _Draft(index)
            self._drafts += (draft,)
        draft.id = draft.id or call_id
        return draft

    def _begins_another(self, draft: _Draft, call_id: str, name: str, arguments: str) -> bool:
        if not name or not draft.name:
            return False
        if call_id and draft.id and call_id != draft.id:
            return True
        if name != draft.name:
            return draft.named and draft.name + name not in self._tools
        repeats_header = not arguments and bool(call_id)
        return bool(draft.arguments) and not repeats_header and draft.is_complete()


def _text_of(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content if part.get("type") == "text")
    return content if isinstance(content, str) else ""
