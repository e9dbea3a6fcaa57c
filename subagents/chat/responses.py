"""The events of the Responses API as chat events."""

from collections.abc import Iterator
from typing import Any

from subagents.chat.reply import ALIVE, Parser, usage_of
from subagents.chat.types import ChatEvent, TextDelta, ToolCall, ToolNamed

_TEXT = ("response.output_text.delta", "response.refusal.delta")
_ENDS = ("response.completed", "response.incomplete", "response.failed")
_REASONING_FIELDS = ("type", "id", "summary", "content", "encrypted_content")


class ResponseParser(Parser):
    _spoke = False
    _items: tuple[dict[str, Any], ...] = ()

    def feed(self, chunk: dict[str, Any]) -> Iterator[ChatEvent]:
        kind, item = chunk.get("type") or "", chunk.get("item") or {}
        if kind in _TEXT:
            yield from self._text(chunk["delta"])
        elif kind in _ENDS or chunk.get("object") == "response":
            yield from self._end(chunk.get("response") or chunk)
        elif kind == "response.output_item.added" and item["type"] == "function_call":
            yield ToolNamed(item["name"])
        elif kind == "response.output_item.added" and item["type"] == "message" and self._spoke:
            yield TextDelta(" ")
        elif item.get("type") == "reasoning" or (kind.endswith(".delta") and chunk.get("delta")):
            yield ALIVE
        if kind == "response.output_item.done":
            self._items += (item,)

    def calls(self) -> list[ToolCall]:
        """Each keeps the reasoning items that led to it."""
        calls, reasoning = [], []
        for item in self._items:
            # Nothing is stored, so an item without its encrypted content could not be found again.
            if item["type"] == "reasoning" and item.get("encrypted_content"):
                given = {key: item[key] for key in _REASONING_FIELDS if item.get(key)}
                reasoning.append({"summary": [], **given})
            elif item["type"] == "function_call":
                kept = {"items": reasoning, "id": item.get("id")} if reasoning else {}
                calls.append(self._call(item["call_id"], item["name"], item["arguments"], kept))
                reasoning = []
        return calls

    def _text(self, text: str) -> Iterator[ChatEvent]:
        if text:
            self._spoke = True
            yield TextDelta(text)

    def _end(self, response: dict[str, Any]) -> Iterator[ChatEvent]:
        self.finished, self.error = True, response.get("error")
        self.usage = usage_of(self._model, response.get("usage") or {}, "input", "output")
        if not self._items:  # The reply came whole.
            self._items = tuple(response.get("output") or ())
            for item in self._items:
                if item["type"] == "function_call":
                    yield ToolNamed(item["name"])
                elif item["type"] == "message" and not self._spoke:
                    parts = (part.get("text") or part.get("refusal") for part in item["content"])
                    yield TextDelta("".join(filter(None, parts)))
        reason = (response.get("incomplete_details") or {}).get("reason")
        if reason and all(item["type"] == "reasoning" for item in self._items):
            self.error = f"it stopped at {reason} before it had said anything"
