"""The sections of `service.yaml` for what follows a call: its outcome and its cost."""

from typing import Annotated, Any, Literal

from pydantic import Field

from gateway.service.values import Section
from subagents.durations import Duration

Price = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Transport = Literal["twilio", "telnyx", "plivo", "sip", "webrtc", "realtime", "livekit"]


class OutcomeSettings(Section):
    model: str | None = Field(
        None, description="The entry of `models` that reads each call. By default, the service's."
    )
    summary: str = Field(
        "Two or three sentences: what the caller wanted, what was done, and what is left open.",
        min_length=1,
        description="What the summary should say.",
    )
    fields: dict[str, Any] = Field(
        default_factory=dict,
        description="Typed fields, written as a tool's `args`. One the call did not give is null.",
    )
    retry_for: Duration = Field(
        900, description="How long the hook and the webhook wait for a model that is down."
    )


class ModelPrices(Section):
    input: Price | None = Field(None, description="For a million input tokens.")
    cached_input: Price | None = Field(
        None, description="For a million input tokens read from a cache. By default, as `input`."
    )
    output: Price | None = Field(
        None, description="For a million output tokens, reasoning included."
    )
    audio_input: Price | None = Field(None, description="For a million input tokens of audio.")
    cached_audio_input: Price | None = Field(
        None, description="For a million cached tokens of audio. By default, as `audio_input`."
    )
    audio_output: Price | None = Field(None, description="For a million output tokens of audio.")
    minute: Price | None = Field(None, description="For a minute of audio heard or made.")
    characters: Price | None = Field(None, description="For a million characters voiced.")


class PriceSettings(Section):
    currency: str = Field("USD", pattern=r"^[A-Z]{3}$", description="A code such as USD or EUR.")
    models: dict[str, ModelPrices] = Field(
        default_factory=dict,
        description="Chat and speech models' prices, by the name that the provider knows.",
    )
    line: dict[Transport, Price] = Field(
        default_factory=dict, description="The price of each minute begun, by transport."
    )
