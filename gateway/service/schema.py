"""How `service.yaml` is written."""

from pydantic import Field

from audio.settings import SpeechSettings
from gateway.service.after_settings import OutcomeSettings, PriceSettings
from gateway.service.outbound_settings import OutboundSettings
from gateway.service.settings import (
    AccessSettings,
    Limits,
    PageSettings,
    RecordSettings,
)
from gateway.service.toolset_schema import ToolsetEntry
from gateway.service.transfer_settings import TransferEntry
from gateway.service.transport_settings import TransportSettings
from gateway.service.values import Language, Name, Section, Timezone
from subagents.chat.settings import ModelSettings
from subagents.runs.settings import RunSettings


class ServiceFile(Section):
    # A file without a root is refused later, so that its other faults are found as well.
    root: str = Field(default="", description="The agent that answers calls. Required.")
    description: str = Field(default="", description="What the service does, for its quickstart.")
    language: Language = Field(default="en", description="The language of its calls.")
    timezone: Timezone | None = Field(
        default=None, description="As in `Europe/London`. By default, the machine's."
    )
    models: dict[Name, ModelSettings] = Field(default={}, description="Chat models, by name.")
    model: str | None = Field(
        default=None,
        description="The model of agents that name none. By default `embedded`, or the only one "
        "declared if no agent names it.",
    )
    matcher: str | None = Field(
        default=None, description="The model that matches `examples`: a hub name or folder."
    )
    speech: SpeechSettings = Field(
        default_factory=SpeechSettings, description="The recogniser and the voice."
    )
    toolsets: dict[Name, ToolsetEntry] = Field(
        default={}, description="Toolsets that its agents share, by name."
    )
    export: list[str] = Field(default=[], description="Toolsets that sibling services may use.")
    on_call_start: str | None = Field(
        default=None, description="`FILE.py:FUNCTION` that gives a call's variables, or refuses it."
    )
    on_call_end: str | None = Field(
        default=None, description="`FILE.py:FUNCTION` that gets each ended call."
    )
    outcome: OutcomeSettings | None = Field(
        default=None, description="What a model reads from each ended call."
    )
    prices: PriceSettings | None = Field(default=None, description="Gives each call a cost.")
    variables: list[str] = Field(
        default=[], description="Names of call variables that come from outside, for `check`."
    )
    transfers: dict[str, TransferEntry] = Field(
        default={}, description="People who may take a call, by name."
    )
    transports: TransportSettings = Field(
        default_factory=TransportSettings, description="The ways that calls come in."
    )
    outbound: OutboundSettings = Field(
        default_factory=OutboundSettings, description="Calls that the service places."
    )
    access: AccessSettings = Field(default_factory=AccessSettings, description="Keys and origins.")
    limits: Limits = Field(default_factory=Limits, description="How many calls, and how long.")
    records: RecordSettings = Field(
        default_factory=RecordSettings, description="What is kept of each call."
    )
    page: PageSettings = Field(default_factory=PageSettings, description="The browser page.")
    runs: RunSettings = Field(
        default_factory=RunSettings, description="The engine that runs subagents."
    )
    quickstart: bool = Field(
        default=True, description="Whether `holdless docs` writes `AGENTS_QUICKSTART.md`."
    )
