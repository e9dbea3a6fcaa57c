"""The sections of `service.yaml` for what follows a call: its outcome and its cost."""

from typing import Annotated, Any, Literal

from pydantic import Field

from gateway.service.values import Section
from subagents.durations import Duration

Price = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Transport = Literal["twilio", "telnyx", "plivo", "sip", "webrtc", "realtime", "livekit"]


class OutcomeSettings(Section):
    model: str | None = Field(None, description="An entry of `models`. By default, the service's.")
    summary: str = Field(
        "Two or three sentences: what the caller wanted, what was done, and what is left open.",
        min_length=1,
        description="What the summary should say.",
    )
    fields: dict[str, Any] = Field(
        default_factory=dict,
        description="Up to 40 typed fields. One that the call did not give is null.",
    )
    retry_for: Duration = Field(
        900, description="How long the hook and the webhook wait for a model that is down."
    )


class ModelPrices(Section):
    input: Price | None = Field(None, description="Per million input tokens.")
    cached_input: Price | None = Field(
        None, description="Per million cached ones. By default, `input`."
    )
    output: Price | None = Field(None, description="Per million output tokens, reasoning included.")
    audio_input: Price | None = Field(None, description="Per million input tokens of audio.")
    cached_audio_input: Price | None = Field(
        None, description="Per million cached ones. By default, `audio_input`."
    )
    audio_output: Price | None = Field(None, description="Per million output tokens of audio.")
    minute: Price | None = Field(None, description="Per minute heard or voiced.")
    characters: Price | None = Field(None, description="Per million characters voiced.")


class PriceSettings(Section):
    currency: str = Field("USD", pattern=r"^[A-Z]{3}$", description="A three-letter code.")
    models: dict[str, ModelPrices] = Field(
        default_factory=dict,
        description="Chat and speech prices, by the provider's name for the model.",
    )
    line: dict[Transport, Price] = Field(
        default_factory=dict, description="Per minute begun, by transport, such as `twilio`."
    )
