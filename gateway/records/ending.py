"""An ended call, in the forms that the record, the webhook and `on_call_end` are given."""

import contextlib
import json
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from gateway.records import outcome, store
from gateway.records.cost import cost_of
from gateway.records.digest import Digest
from gateway.records.lines import Json, parse
from gateway.service.hooks import CallInfo, Cost, EndedCall, Outcome, Said, Write
from gateway.service.types import Service
from holdless.plain import plain

MAX_POSTED_EVENTS = 20_000
MAX_POSTED_BYTES = 8 * 2**20
CUT_SHORT = "the gateway stopped"
_FOOTER_WRITES_CHARACTERS = 8000


class PostedEvents:
    """The events that go to the webhook. Model exchanges are large, and stay in the record."""

    def __init__(self) -> None:
        self.events: list[Json] = []
        self._bytes = 0

    def add(self, event: Json, size: int) -> None:
        has_room = len(self.events) < MAX_POSTED_EVENTS and self._bytes < MAX_POSTED_BYTES
        if has_room and event["type"] != "model_exchange":
            self.events.append(event)
            self._bytes += size


@dataclass
class Ending:
    """All of it is JSON, redacted as the record is."""

    header: Json
    footer: Json
    events: list[Json]
    transcript: list[Json]
    account: list[str]
    writes: list[Json]
    usage: list[Json]

    @classmethod
    def of(
        cls, service: Service, header: Json, footer: Json, digest: Digest, events: list[Json]
    ) -> Self:
        writes = plain(digest.writes, _FOOTER_WRITES_CHARACTERS)
        footer = footer | {"writes": [each for each in writes if isinstance(each, dict)]}
        if service.settings.outcome:
            spoke = any(said["speaker"] == "caller" for said in digest.transcript)
            has_content = spoke and footer.get("disposition") != "voicemail"
            footer["outcome"] = outcome.blank(service, "pending" if has_content else "skipped")
        ended = cls(
            header, footer, events, digest.transcript, digest.account, digest.writes, digest.usage
        )
        ended.add_cost(service)
        return ended

    def add_cost(self, service: Service) -> None:
        if prices := service.settings.prices:
            line = self.header["transport"], self.footer["seconds"]
            self.footer["cost"] = cost_of(prices, self.usage, *line)

    def for_hook(self) -> Json:
        return self.header | self.footer | {"writes": self.writes, "transcript": self.transcript}

    def for_webhook(self) -> Json:
        return {"type": "call.ended", "call": self.for_hook() | {"events": self.events}}


def footer_line(footer: Json) -> bytes:
    line = json.dumps({"type": store.FOOTER, **footer}, ensure_ascii=False)
    return f"{line}\n".encode(errors="replace")


def ended_call(call: Json) -> EndedCall:
    """From `Ending.for_hook`."""
    info = {key: call[key] for key in ("id", "transport", "caller", "dialled", "parameters")}
    return EndedCall(
        info=CallInfo(**info, outbound=call.get("direction") == "outbound"),
        started=datetime.fromisoformat(call["started"]),
        seconds=call["seconds"],
        reason=call["reason"],
        transcript=[Said(**said) for said in call["transcript"]],
        variables=call["variables"],
        writes=[
            Write(each.get("tool", ""), each.get("summary", ""), each.get("certain", True))
            for each in call["writes"]
        ],
        outcome=Outcome(**call["outcome"]) if "outcome" in call else None,
        cost=Cost(**call["cost"]) if "cost" in call else None,
        disposition=call.get("disposition"),
    )


def recover(service: Service, header: Json) -> tuple[Ending, bool]:
    """A dead process's call, from what its record holds, and whether that had ended. Blocks."""
    digest, posted, closed = Digest(), PostedEvents(), False
    footer: Json = {"seconds": 0.0, "reason": CUT_SHORT, "variables": {}}
    if header.get("direction") == "outbound":
        footer["disposition"] = "answered"
    path = store.path_of(store.folder_of(service), header["id"])
    with contextlib.suppress(OSError), path.open("rb") as file:
        for raw in file:
            if (line := next(parse([raw]), None)) is None:
                continue
            if line["type"] == store.FOOTER:
                footer, closed = {key: line[key] for key in line.keys() - {"type"}}, True
            elif line["type"] != store.HEADER:
                digest.add(line)
                posted.add(line, len(raw))
                if footer["reason"] == CUT_SHORT:
                    footer["seconds"] = line["t"]
                if line["type"] == "call_ended":
                    footer["reason"] = line.get("reason", "")
                elif line["type"] == "picked_up":
                    footer["disposition"] = line["outcome"]
    return Ending.of(service, header, footer, digest, posted.events), closed
