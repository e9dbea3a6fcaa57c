"""Masks one call's events for its record and its log."""

import re
from collections import deque
from collections.abc import Mapping
from typing import Any

from gateway.call.events import AGENT_SPEECH
from holdless.language.masking import MASK, Masker, mask_card_numbers

__all__ = ["MASK", "Redactor", "mask_card_numbers"]

_ID = re.compile(r"[A-Z]{2}[0-9a-f]{32}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
"""A Twilio SID or a UUID."""
_NOT_SPEECH = frozenset(
    {"t", "type", "job", "model", "stage", "seconds", "characters"}
    | {f"{kind}_tokens" for kind in ("input", "output", "cached", "reasoning")}
)


class Redactor:
    def __init__(self, language: str = "en") -> None:
        self._masker = Masker(language)
        self._masked_turns: deque[tuple[str, str]] = deque(maxlen=8)

    def event(self, event: dict[str, Any]) -> dict[str, Any]:
        text = event.get("text") or ""
        if event["type"] == "keys":
            self._masker.keyed(text)
            event = event | {"text": re.sub(r"\d", "•", text)}
        elif event["type"] == "caller":
            event = event | {"text": self._masker.caller_said(text)}
        elif event["type"] in AGENT_SPEECH:
            self._masker.agent_said(text)
        elif event["type"] == "intervention" and text:  # It may quote the caller.
            for said, masked in self._masked_turns:
                event = event | {"text": event["text"].replace(said, masked)}
        if event["type"] in ("keys", "caller") and event["text"] != text:
            self._masked_turns.appendleft((text, event["text"]))
        return {
            name: value if name in _NOT_SPEECH else self.value(value)
            for name, value in event.items()
        }

    def parameters(self, parameters: Mapping[str, str]) -> dict[str, str]:
        """An id may hold a long run of digits by chance, and is the key to another system."""
        return {
            self.value(name): value if _ID.fullmatch(value) else self.value(value)
            for name, value in parameters.items()
        }

    def value(self, value: Any) -> Any:
        return self._masker.value(value)
