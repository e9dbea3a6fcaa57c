"""Masks one call's events for its record and its log."""

import re
from collections import deque
from collections.abc import Mapping
from typing import Any

from gateway.call.events import AGENT_SPEECH
from holdless.credentials import names_a_credential, without_assigned_credentials
from holdless.language.masking import MASK, Masker, mask_card_numbers

__all__ = ["MASK", "Redactor", "mask_card_numbers"]

_ID = re.compile(r"[A-Z]{2}[0-9a-f]{32}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
"""A Twilio SID or a UUID."""
_NOT_SPEECH = frozenset(
    {"t", "type", "id", "because", "job", "model", "stage", "seconds", "characters", "score"}
    | {f"{kind}_tokens" for kind in ("input", "output", "cached", "reasoning")}
    | {"audio_input_tokens", "cached_audio_tokens", "audio_output_tokens"}
)
_RULINGS_ON_A_TURN = ("turn_stopped", "turn_replaced", "guardrail_failed")
_MOST_REMEMBERED_MESSAGES = 500


class Redactor:
    def __init__(self, language: str = "en") -> None:
        self._masker = Masker(language)
        self._masked_turns: deque[tuple[str, str]] = deque(maxlen=8)
        self._language = language
        self._agent_said = ""
        self._in_a_turn = False
        self._messages: dict[str, Any] = {}
        """Each request repeats the history, which is masked again only after a new secret."""

    def event(self, event: dict[str, Any]) -> dict[str, Any]:
        text = event.get("text") or ""
        if event["type"] in ("caller_started", "caller"):
            self._in_a_turn = event["type"] == "caller_started"
        if event["type"] == "model_exchange":
            return self._exchange(event)
        if event["type"] == "keys":
            self._masker.keyed(text)
            event = event | {"text": re.sub(r"\d", "•", text)}
        elif event["type"] == "caller":
            event = event | {"text": self._masker.caller_said(text)}
        elif event["type"] in AGENT_SPEECH:
            self._masker.agent_said(text)
            self._agent_said = text
        elif event["type"] == "match":
            known = dict(self._masked_turns).get(text)
            event = event | {"text": known or self._reader(self._agent_said).caller_said(text)}
        elif event["type"] == "intervention":
            event = event | self._quotations(event)
        elif event["type"] == "job_ended" and text:
            event = event | {"text": without_assigned_credentials(text)}
        elif event["type"] == "tool_ended":
            event = event | self._from_a_tool(event)
        if event["type"] in ("keys", "caller") and event["text"] != text:
            self._masked_turns.appendleft((text, event["text"]))
            self._messages.clear()
        return self._fields(event)

    def variables(self, variables: Mapping[str, Any]) -> dict[str, Any]:
        """Plain JSON. A credential is known by its name, as in `api_key` or `authToken`."""
        return {self.value(name): self._variable(name, value) for name, value in variables.items()}

    def parameters(self, parameters: Mapping[str, str]) -> dict[str, str]:
        """An id may hold a long run of digits by chance, and is the key to another system."""
        return {
            self.value(name): value if _ID.fullmatch(value) else self.value(value)
            for name, value in parameters.items()
        }

    def value(self, value: Any) -> Any:
        return self._masker.value(value)

    def _fields(self, event: dict[str, Any]) -> dict[str, Any]:
        return {
            name: value if name in _NOT_SPEECH or name == "sets" else self.value(value)
            for name, value in event.items()
        }

    def _quotations(self, event: dict[str, Any]) -> dict[str, Any]:
        """An intervention may quote the caller, even a turn that a hook left with no event."""
        names = [name for name in ("text", "instead", "reason") if isinstance(event.get(name), str)]
        quoted = {name: self._with_masked_turns(event[name]) for name in names}
        if event.get("what") in _RULINGS_ON_A_TURN and "text" in quoted:
            reader = self._reader(self._agent_said)
            text = reader.caller_said(quoted["text"])
            quoted = reader.value(quoted) | {"text": text}
        return quoted

    def _from_a_tool(self, event: dict[str, Any]) -> dict[str, Any]:
        masked: dict[str, Any] = {}
        if isinstance(result := event.get("result"), str):
            masked["result"] = without_assigned_credentials(result)
        if isinstance(variables := event.get("sets"), dict):
            masked["sets"] = self.variables(variables)
        return masked

    def _with_masked_turns(self, text: str) -> str:
        for said, masked in self._masked_turns:
            text = text.replace(said, masked)
        return text

    def _variable(self, name: str, value: Any) -> Any:
        if names_a_credential(name) and not (value is None or isinstance(value, bool)):
            return MASK
        if isinstance(value, dict):
            return self.variables(value)
        if isinstance(value, list):
            return [self._variable(name, each) for each in value]
        if isinstance(value, str) and _ID.fullmatch(value):
            return value
        return self._masker.value(value, name)

    def _exchange(self, event: dict[str, Any]) -> dict[str, Any]:
        """A model may be asked about a draft of a turn, which no `caller` event has shown."""
        request = event.get("request") or {}
        messages = [each for each in request.get("messages", ()) if isinstance(each, dict)]
        rest = self._fields(event | {"request": request | {"messages": []}})
        masked = [self._message(each) for each in messages]
        asked = [index for index, each in enumerate(messages) if each.get("role") == "user"]
        if asked and ("job" not in event or self._in_a_turn):
            last = asked[-1]
            before = messages[last - 1] if last else {}
            spoke = before.get("role") == "assistant" and before.get("content")
            reader = self._reader(str(spoke or self._agent_said))
            draft = str(messages[last].get("content"))
            if (words := reader.caller_said(draft)) != draft:
                masked[last] = masked[last] | {"content": self.value(words)}
                masked[last + 1 :] = reader.value(masked[last + 1 :])
                rest["reply"] = reader.value(rest.get("reply"))
        rest["request"]["messages"] = masked
        return rest

    def _message(self, message: dict[str, Any]) -> Any:
        if len(self._messages) >= _MOST_REMEMBERED_MESSAGES:
            self._messages.clear()
        if (key := str(message)) not in self._messages:
            if message.get("role") == "tool" and isinstance(message.get("content"), str):
                message = message | {"content": without_assigned_credentials(message["content"])}
            self._messages[key] = self.value(message)
        return self._messages[key]

    def _reader(self, asked: str) -> Masker:
        """For words that may never become a turn, and so must not move the call's own masker."""
        masker = Masker(self._language)
        masker.agent_said(asked)
        return masker
