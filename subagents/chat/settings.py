"""An entry of a service's `models`. Imports no client code, so that `check` stays quick."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr

from subagents.durations import Duration

Api = Literal["chat", "responses"]


def _sendable(headers: dict[str, SecretStr]) -> dict[str, SecretStr]:
    for name, value in headers.items():
        if (
            not re.fullmatch(r"[\w-]+", name, re.ASCII)
            or not value.get_secret_value().isprintable()
        ):
            raise ValueError("must be names such as X-Team, each with a value on one line")
    return headers


class ModelSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    provider: str = "local"
    model: str | None = None
    base_url: str | None = None
    api_key: SecretStr | None = None
    api: Api | None = None
    """With `openai`: chat completions or the Responses API, if not the one that the model needs."""
    headers: Annotated[dict[str, SecretStr], AfterValidator(_sendable)] = Field(
        default_factory=dict
    )
    query: dict[str, SecretStr] = Field(default_factory=dict)
    voice: str | None = None
    context_tokens: int = Field(default=16_000, gt=0)
    first_output: Duration | None = None
    """How long a front on this model has for its first output."""
    options: dict[str, Any] = Field(default_factory=dict)
    fallback: list["ModelSettings"] = Field(default_factory=list)
