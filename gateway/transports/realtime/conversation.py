"""The conversation as a client sees it: numbered events about a list of items."""

import itertools
import json
import re
import secrets
from collections.abc import Callable
from typing import Any

from gateway.transports.realtime.requests import RequestError

MAX_ITEMS = 200
"""How many items can still be retrieved or truncated."""

Json = dict[str, Any]

BETA_NAMES = {"conversation.item.added": "conversation.item.created"} | {
    f"response.output_{what}.{stage}": f"response.{what}.{stage}"
    for what in ("audio", "audio_transcript", "text")
    for stage in ("delta", "done")
}


class Conversation:
    def __init__(self, send: Callable[[bytes], None], *, asked_for_beta: bool = False) -> None:
        self._send = send
        self._asked_for_beta = asked_for_beta
        self._names: dict[str, str] = {}
        self._prefix = secrets.token_hex(4)
        self._numbers = itertools.count(1)
        self._items: dict[str, Json] = {}
        self.id = self.new_id("conv")
        self.last_item_id: str | None = None

    def __contains__(self, item_id: str) -> bool:
        return item_id in self._items

    def new_id(self, kind: str) -> str:
        return f"{kind}_{self._prefix}_{next(self._numbers)}"

    def use_beta_names(self) -> None:
        """For a client that configures its session the beta's way, if its header said so too."""
        if self._asked_for_beta:
            self._names = BETA_NAMES

    def emit(self, kind: str, /, **fields: Any) -> None:
        self._send(self._serialise(kind, fields))

    def emit_audio(self, chunk: bytes, place: Json) -> None:
        """Base64 needs no escaping, so it skips the JSON encoder."""
        head = self._serialise("response.output_audio.delta", place)[:-1]
        self._send(b'%s, "delta": "%s"}' % (head, chunk))

    def emit_error(
        self,
        code: str,
        message: str,
        event_id: str | None = None,
        kind: str = "invalid_request_error",
    ) -> None:
        error = {"type": kind, "code": code, "message": message}
        self.emit("error", error=error | {"event_id": event_id})

    def add(self, item: Json) -> None:
        self.emit("conversation.item.added", previous_item_id=self.last_item_id, item=item)
        self._items[item["id"]] = item
        self.last_item_id = item["id"]
        if len(self._items) > MAX_ITEMS:
            del self._items[next(iter(self._items))]

    def delete(self, item_id: str) -> None:
        self.item(item_id, "item_delete_invalid_item_id")
        del self._items[item_id]
        self.last_item_id = next(reversed(self._items), None)
        self.emit("conversation.item.deleted", item_id=item_id)

    def item(self, item_id: str, code_if_missing: str = "item_not_found") -> Json:
        if item_id not in self._items:
            raise RequestError(code_if_missing, "There is no item with that id.")
        return self._items[item_id]

    def _serialise(self, kind: str, fields: Json) -> bytes:
        event = {"type": self._names.get(kind, kind), "event_id": self.new_id("event"), **fields}
        return json.dumps(event, default=str).encode()


def is_our_id(item_id: str) -> bool:
    """Whether this conversation or an earlier one gave the id."""
    return re.fullmatch(r"item_[0-9a-f]{8}_\d+", item_id) is not None


def message(item_id: str, role: str, content: list[Json], status: str = "completed") -> Json:
    head = {"id": item_id, "object": "realtime.item", "type": "message"}
    return head | {"role": role, "status": status, "content": content}
