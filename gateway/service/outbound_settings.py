"""`outbound` in service.yaml."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from gateway.service.server_values import PhoneNumber
from gateway.service.templates import Template
from gateway.service.transport_settings import TransportSettings
from gateway.service.values import Section

Via = Literal["twilio", "sip"]

SIP_USER = r"[\w.+-]{1,64}"
SIP_PLACE = r"@[A-Za-z0-9.-]{1,128}(:[0-9]{1,5})?(;transport=(udp|tcp|tls))?"


def without_separators(destination: str) -> str:
    destination = destination.strip()
    return destination if ":" in destination else re.sub(r"[ ().-]", "", destination)


def _allowed(entry: object) -> str:
    text = without_separators(str(entry))
    number = r"\+[0-9]{1,15}\*?|[0-9]{1,15}\*?"
    if not re.fullmatch(rf"{number}|sips?:(\*|{SIP_USER}){SIP_PLACE}", text, re.ASCII):
        raise ValueError("must be a number, a prefix such as +1415*, or sip:USER@HOST")
    return text


class OutboundSettings(Section):
    allow: list[Annotated[str, BeforeValidator(_allowed)]] = Field(
        [],
        description="Numbers, prefixes (`+1415*`) and addresses (`sip:*@pbx.example.com`). With "
        "none, dialling is off.",
    )
    via: Via | None = Field(
        None,
        description="By default, SIP if there is a trunk, a registration or a `sip:` destination.",
    )
    caller_id: PhoneNumber | None = Field(
        None,
        description="The number shown. By default, the trunk's, or the first of "
        "`transports.numbers`.",
    )
    per_minute: int = Field(20, ge=1, description="Calls placed in any minute.")
    ring_seconds: int = Field(30, ge=1, le=600, description="How long a call rings.")
    hello_seconds: float = Field(
        3, gt=0, le=15, description="The silence after which the agent speaks first."
    )
    greeting: Template | None = Field(None, description="Replaces the root agent's greeting.")
    voicemail: Template | None = Field(
        None, description="The message for an answering machine. Without one, the call hangs up."
    )

    def route(self, transports: TransportSettings, to: str) -> Via:
        by_sip = transports.sip.trunk or transports.sip.registration or ":" in to
        return self.via or ("sip" if by_sip else "twilio")
