"""The entries of `transfers`."""

from datetime import date
from typing import Annotated

from pydantic import Discriminator, Field, Tag

from gateway.service.hours import Hours
from gateway.service.server_values import Destination
from gateway.service.values import Section
from subagents.durations import Duration


class TransferSettings(Section):
    to: Destination = Field(description="A number or `sip:` address.")
    warm: bool = Field(default=False, description="Brief the person, who may accept or decline.")
    ring_seconds: Duration = Field(
        default=20, ge=1, le=300, description="How long a warm transfer rings."
    )
    hours: Hours = Field(
        default={}, description="As in `mon-fri: 9:00-17:00`. By default, always open."
    )
    closed: list[date] = Field(default=[], description="Dates on which it is closed.")


TransferEntry = Annotated[
    Annotated[Destination, Tag("address")] | Annotated[TransferSettings, Tag("settings")],
    Discriminator(lambda v: "settings" if isinstance(v, dict | TransferSettings) else "address"),
]
