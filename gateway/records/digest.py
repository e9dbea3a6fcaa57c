"""What a call's events come to: who said what, what was written, and what was used."""

import json
from collections.abc import Iterable
from typing import Any

from gateway.delegation.history import WITHHELD
from gateway.records.lines import Json
from holdless.plain import shortened

MAX_LINES = 5000
MAX_WRITES = 200
_LONGEST_TOOL_LINE = 600
_RULINGS = ("turn_stopped", "turn_replaced")


class Digest:
    def __init__(self, events: Iterable[Json] = ()) -> None:
        self.transcript: list[Json] = []
        """Each with `speaker` (caller or agent), `text` and `t`. The agent's is what was heard."""
        self.account: list[str] = []
        """The conversation with the work among it, a line each, for a model to read."""
        self.writes: list[Json] = []
        self._withheld: tuple[int | None, int] | None = None
        """The id of the latest turn that a guardrail kept back, and its place in the account."""
        self._usage: dict[tuple[Any, ...], Json] = {}
        for event in events:
            self.add(event)

    @property
    def usage(self) -> list[Json]:
        """The `usage` events, with those that measure the same thing added up."""
        return list(self._usage.values())

    def add(self, event: Json) -> None:
        text, tool = event.get("text"), event.get("tool")
        match event["type"]:
            case "caller" | "keys" | "picked_up" if text:
                self._said("caller", event)
            case "intervention" if event.get("what") in _RULINGS and not event.get("observed"):
                self._ruled(event)
            case "speech_ended" if text:
                self._said("agent", event)
            case "tool_started":
                self._note(f"tool {tool} called", event.get("arguments"))
            case "tool_ended":
                said = event.get("result", event.get("reason"))
                self._note(f"tool {tool} {event.get('outcome')}", said)
            case "job_ended":
                self._note(f"job {tool} {event.get('status')}", text)
                for write in event.get("writes") or ():
                    if isinstance(write, dict) and len(self.writes) < MAX_WRITES:
                        self.writes.append(write | {"job": event.get("job")})
                        sure = "made" if write.get("certain", True) else "perhaps made"
                        self._note(f"change {sure} by {write.get('tool')}", write.get("summary"))
            case "transfer" if "outcome" in event:
                self._note(f"transfer to {text}", event["outcome"])
            case "call_ended":
                self._note("call ended", event.get("reason"))
            case "usage":
                self._count(event)

    def _said(self, speaker: str, event: Json) -> None:
        if len(self.transcript) < MAX_LINES:
            self.transcript.append({"speaker": speaker, "text": event["text"], "t": event["t"]})
            words = " ".join(event["text"].split())
            if event.get("withheld"):
                words, self._withheld = WITHHELD, (event.get("id"), len(self.account))
            self.account.append(f"{speaker}: {words}")

    def _ruled(self, event: Json) -> None:
        """What a guardrail kept from the call's models is kept from the outcome's too."""
        if self._withheld is None or self._withheld[0] not in event.get("because", ()):
            return
        is_stopped = event["what"] == "turn_stopped"
        words = WITHHELD if is_stopped else " ".join(event["instead"].split())
        self.account[self._withheld[1]] = f"caller: {words}"
        if is_stopped:
            self._note(f"turn stopped by the guardrail {event.get('guardrail')}", None)

    def _note(self, what: str, value: Any) -> None:
        if len(self.account) < MAX_LINES:
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            detail = "" if value is None else f": {' '.join(text.split())}"
            self.account.append(shortened(f"({what}){detail}", _LONGEST_TOOL_LINE))

    def _count(self, event: Json) -> None:
        counts = {
            name: count
            for name, count in event.items()
            if count and (name.endswith("_tokens") or name in ("seconds", "characters"))
        }
        model, stage = event.get("model"), event.get("stage")
        total = self._usage.setdefault((model, stage, *counts), {"model": model, "stage": stage})
        for name, count in counts.items():
            total[name] = total.get(name, 0) + count
