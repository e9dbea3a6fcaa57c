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

    provider: str = Field(
        default="local",
        description="`local`, `openai`, `openai-realtime`, `openai-live` or a LiveKit plugin.",
    )
    model: str | None = Field(
        default=None, description="The provider's name for it, or a local model's name or path."
    )
    base_url: str | None = Field(default=None, description="The server, if not the provider's own.")
    api_key: SecretStr | None = Field(default=None, description="The provider's key.")
    api: Api | None = Field(
        default=None,
        description="With `openai`: chat completions or Responses, if not the model's usual one.",
    )
    headers: Annotated[dict[str, SecretStr], AfterValidator(_sendable)] = Field(
        default_factory=dict, description="Added to every request. Their values are secrets."
    )
    query: dict[str, SecretStr] = Field(
        default_factory=dict, description="Added to every URL. Their values are secrets."
    )
    voice: str | None = Field(default=None, description="The voice of a speech-to-speech model.")
    context_tokens: int = Field(
        default=16_000, gt=0, description="Longer histories are shortened to fit."
    )
    first_output: Duration | None = Field(
        default=None, description="How long a front on this model has for its first output."
    )
    options: dict[str, Any] = Field(
        default_factory=dict, description="Passed on to the provider as they are."
    )
    fallback: list["ModelSettings"] = Field(
        default_factory=list, description="Tried in order when this one fails."
    )
