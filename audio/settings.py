"""The `speech` section of a service. Imports no model code, so that `check` stays quick."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, SecretStr


class ProviderSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    provider: str = Field(
        default="local",
        description="`local`, `openai` (any compatible server) or a LiveKit plugin.",
    )
    model: str | None = Field(
        default=None, description="The provider's name for it, or a local model's name or path."
    )
    base_url: str | None = Field(default=None, description="The server, if not the provider's own.")
    api_key: SecretStr | None = Field(default=None, description="The provider's key.")
    headers: dict[str, SecretStr] = Field(
        default_factory=dict,
        description="Added to every request of an `openai` entry. Their values are secrets.",
    )
    query: dict[str, SecretStr] = Field(
        default_factory=dict, description="Added to every URL of an `openai` entry."
    )
    options: dict[str, Any] = Field(
        default_factory=dict, description="Passed on to the provider as they are."
    )


class SttSettings(ProviderSettings):
    api: Literal["transcriptions", "realtime"] | None = Field(
        default=None, description="With `openai`. By default, chosen by host and model."
    )
    language: str | None = Field(
        default=None,
        description="What callers speak, if not the service's language. `auto` detects it.",
    )
    vocabulary: list[str] = Field(default_factory=list, description="Names and terms to expect.")
    timeout: float | None = Field(
        default=None,
        gt=0,
        le=120,
        description="Seconds to wait for a transcript. By default 3, or 20 if the last choice is "
        "local.",
    )
    patience: float = Field(
        default=1.7,
        ge=0.2,
        le=10,
        description="Seconds of silence that end a turn which sounds unfinished.",
    )
    min_silence: float = Field(
        default=0.24,
        ge=0.1,
        le=10,
        description="Seconds of silence that end a turn which sounds finished.",
    )
    transcribe_after: float = Field(
        default=0.1, ge=0.02, le=0.1, description="Seconds of silence before transcription starts."
    )
    fallback: list["SttSettings"] = Field(
        default_factory=list, description="Tried in order when this one fails."
    )


class TtsSettings(ProviderSettings):
    api: Literal["speech", "realtime"] | None = Field(
        default=None, description="With `openai`. By default, chosen by host and model."
    )
    voice: str | None = Field(
        default=None, description="The provider's voice, or a Piper voice's name or path."
    )
    max_requests: int = Field(
        default=100, ge=1, description="Sentences that a hosted voice is asked for at once."
    )
    fallback: list["TtsSettings"] = Field(
        default_factory=list, description="Tried in order when this one fails."
    )


class SpeechSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    stt: SttSettings = Field(default_factory=SttSettings, description="The recogniser.")
    tts: TtsSettings = Field(default_factory=TtsSettings, description="The voice.")
