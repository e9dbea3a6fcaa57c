"""An entry of a service's `models`. Imports no client code, so that `check` stays quick."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, SecretStr

from subagents.durations import Duration


class ModelSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    provider: str = "local"
    model: str | None = None
    base_url: str | None = None
    api_key: SecretStr | None = None
    voice: str | None = None
    context_tokens: int = Field(default=16_000, gt=0)
    first_output: Duration | None = None
    """How long a front on this model has for its first output."""
    options: dict[str, Any] = Field(default_factory=dict)
    fallback: list["ModelSettings"] = Field(default_factory=list)
