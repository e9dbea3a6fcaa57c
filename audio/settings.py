"""The `speech` section of a service. Imports no model code, so that `check` stays quick."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, SecretStr


class ProviderSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    provider: str = "local"
    model: str | None = None
    base_url: str | None = None
    api_key: SecretStr | None = None
    headers: dict[str, SecretStr] = Field(default_factory=dict)
    """Added to every request of an `openai` entry. Their values are secrets."""
    query: dict[str, SecretStr] = Field(default_factory=dict)
    """Added to every URL of an `openai` entry."""
    options: dict[str, Any] = Field(default_factory=dict)


class SttSettings(ProviderSettings):
    api: Literal["transcriptions", "realtime"] | None = None
    """Which of OpenAI's APIs to use, if not the one that the host and the model suggest."""
    language: str | None = None
    """What callers speak, if not the service's language. `auto` lets the recogniser tell."""
    vocabulary: list[str] = Field(default_factory=list)
    """Names and terms that the recogniser should expect."""
    timeout: float | None = Field(default=None, gt=0, le=120)
    """Seconds to wait for a transcript, fallbacks included: 3, or 20 if the last one is local."""
    patience: float = Field(default=1.7, ge=0.2, le=10)
    """Seconds of silence that end a turn which sounds unfinished."""
    min_silence: float = Field(default=0.24, ge=0.1, le=10)
    """Seconds of silence that end a turn which sounds finished."""
    transcribe_after: float = Field(default=0.1, ge=0.02, le=0.1)
    """Seconds of silence after which transcription starts. Less is sooner, for more requests."""
    fallback: list["SttSettings"] = Field(default_factory=list)


class TtsSettings(ProviderSettings):
    api: Literal["speech", "realtime"] | None = None
    """Which of OpenAI's APIs to use, if not the one that the host and the model suggest."""
    voice: str | None = None
    max_requests: int = Field(default=100, ge=1)
    """Sentences that a hosted voice is asked for at once. Others wait their turn."""
    fallback: list["TtsSettings"] = Field(default_factory=list)


class SpeechSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    stt: SttSettings = Field(default_factory=SttSettings)
    tts: TtsSettings = Field(default_factory=TtsSettings)
