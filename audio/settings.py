"""The `speech` section of a service. Imports no model code, so that `check` stays quick."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, SecretStr


class ProviderSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    provider: str = "local"
    model: str | None = None
    base_url: str | None = None
    api_key: SecretStr | None = None
    options: dict[str, Any] = Field(default_factory=dict)


class SttSettings(ProviderSettings):
    vocabulary: list[str] = Field(default_factory=list)
    fallback: list["SttSettings"] = Field(default_factory=list)


class TtsSettings(ProviderSettings):
    voice: str | None = None
    fallback: list["TtsSettings"] = Field(default_factory=list)


class SpeechSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    stt: SttSettings = Field(default_factory=SttSettings)
    tts: TtsSettings = Field(default_factory=TtsSettings)
