"""The conversation as a client sees it: numbered events about a list of items."""

import itertools
import json
import secrets
from collections.abc import Callable
from typing import Any

from gateway.transports.realtime.requests import RequestError

MAX_ITEMS = 200
"""How many items can still be retrieved or truncated."""

Json = dict[str, Any]


class Conversation:
    def __init__(self, send: Callable[[bytes], None]) -> None:
        self._send = send
        self._prefix = secrets.token_hex(4)
        self._numbers = itertools.count(1)
        self._items: dict[str, Json] = {}
        self.id = self.new_id("conv")
        self.last_item_id: str | None = None

    def __contains__(self, item_id: str) -> bool:
        return item_id in self._items

    def new_id(self, kind: str) -> str:
        return f"{kind}_{self._prefix}_{next(self._numbers)}"

    def emit(self, kind: str, /, **fields: Any) -> None:
        self._send(self._serialise(kind, fields))

    def emit_audio(self, chunk: bytes, place: Json) -> None:
        """Base64 needs no escaping, so it skips the JSON encoder."""
        head = self._serialise("response.output_audio.delta", place)[:-1]
        self._send(b'%s, "delta": "%s"}' % (head, chunk))

    def emit_error(self, code: str, message: str, event_id: str | None = None) -> None:
        error = {"type": "invalid_request_error", "code": code, "message": message}
        self.emit("error", error=error | {"event_id": event_id})

    def add(self, item: Json) -> None:
        self.emit("conversation.item.added", previous_item_id=self.last_item_id, item=item)
        self._items[item["id"]] = item
        self.last_item_id = item["id"]
        if len(self._items) > MAX_ITEMS:
            del self._items[next(iter(self._items))]

    def item(self, item_id: str) -> Json:
        if item_id not in self._items:
            raise RequestError("item_not_found", "There is no item with that id.")
        return self._items[item_id]

    def _serialise(self, kind: str, fields: Json) -> bytes:
        event = {"type": kind, "event_id": self.new_id("event"), **fields}
        return json.dumps(event, default=str).encode()


def message(item_id: str, role: str, content: list[Json], status: str = "completed") -> Json:
    head = {"id": item_id, "object": "realtime.item", "type": "message"}
    return head | {"role": role, "status": status, "content": content}
