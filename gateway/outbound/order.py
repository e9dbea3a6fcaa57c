"""A call to be placed, and what became of it."""

from dataclasses import dataclass
from typing import Literal

from gateway.service.hooks import CallInfo
from gateway.service.outbound_settings import Via

Disposition = Literal["answered", "voicemail", "busy", "no_answer", "failed"]


@dataclass(frozen=True, slots=True)
class Order:
    to: str
    via: Via
    caller_id: str
    variables: dict[str, str]
    greeting: str | None
    voicemail: str | None

    def info(self, call_id: str, **parameters: str) -> CallInfo:
        parameters = self.variables | parameters
        return CallInfo(call_id, self.via, self.to, self.caller_id, parameters, outbound=True)


@dataclass(frozen=True, slots=True)
class Status:
    id: str
    to: str
    transport: Via
    state: Literal["dialling", "live", "ended", "cut"]
    disposition: Disposition | None = None
    reason: str | None = None
