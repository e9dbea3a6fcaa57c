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
    root: str = Field(default="", description="The agent that answers calls.")
    description: str = Field(default="", description="What the service does, in a sentence.")
    language: Language = Field(default="en", description="What it speaks, as in en or pt-BR.")
    timezone: Timezone | None = Field(
        default=None, description="As in Europe/London. By default, the machine's."
    )
    models: dict[Name, ModelSettings] = Field(default={}, description="Chat models, by name.")
    model: str | None = Field(default=None, description="Serves the agents that talk to callers.")
    matcher: str | None = Field(default=None, description="The model that matches `examples`.")
    speech: SpeechSettings = Field(
        default_factory=SpeechSettings, description="The recogniser and the voice."
    )
    toolsets: dict[Name, ToolsetEntry] = Field(default={}, description="Shared by its agents.")
    export: list[str] = Field(default=[], description="Toolsets that other services may use.")
    on_call_start: str | None = Field(
        default=None, description="FILE.py:FUNCTION, which gets a `CallInfo` and gives variables."
    )
    on_call_end: str | None = Field(
        default=None, description="FILE.py:FUNCTION, which gets an `EndedCall` after each call."
    )
    outcome: OutcomeSettings | None = Field(
        default=None, description="A summary and fields that a model reads from each ended call."
    )
    prices: PriceSettings | None = Field(
        default=None, description="What models and lines cost, so that each call has its cost."
    )
    variables: list[str] = Field(
        default=[], description="Call variables that come from outside, so that check knows them."
    )
    transfers: dict[str, TransferEntry] = Field(
        default={}, description="The people whom a call may be transferred to, by name."
    )
    transports: TransportSettings = Field(
        default_factory=TransportSettings, description="The ways that calls come in."
    )
    outbound: OutboundSettings = Field(
        default_factory=OutboundSettings, description="Who may be called, and how."
    )
    access: AccessSettings = Field(
        default_factory=AccessSettings, description="Who may call, and who may look inside."
    )
    limits: Limits = Field(default_factory=Limits, description="How many calls, and how long.")
    records: RecordSettings = Field(
        default_factory=RecordSettings, description="What is kept of each call."
    )
    page: PageSettings = Field(
        default_factory=PageSettings, description="What the browser page offers a visitor."
    )
    runs: RunSettings = Field(default_factory=RunSettings, description="Where subagents run.")
    quickstart: bool = Field(default=True, description="Write AGENTS_QUICKSTART.md.")
