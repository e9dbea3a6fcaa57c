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
        description="`local`, `openai` (any compatible server), `openai-realtime`, `openai-live` "
        "or a LiveKit plugin.",
    )
    model: str | None = Field(
        default=None, description="The provider's name for it. With `local`, a hub name or a path."
    )
    base_url: str | None = Field(default=None, description="The server, if not the provider's own.")
    api_key: SecretStr | None = Field(default=None, description="The provider's key.")
    api: Api | None = Field(
        default=None, description="With `openai`. By default, what the model needs."
    )
    headers: Annotated[dict[str, SecretStr], AfterValidator(_sendable)] = Field(
        default_factory=dict, description="Added to every request, and kept secret."
    )
    query: dict[str, SecretStr] = Field(
        default_factory=dict, description="Added to every URL, and kept secret."
    )
    voice: str | None = Field(default=None, description="The voice of a speech-to-speech model.")
    context_tokens: int = Field(
        default=16_000, gt=0, description="Longer histories are shortened to fit."
    )
    first_output: Duration | None = Field(
        default=None,
        description="How long a front has for its first output. By default, set by provider.",
    )
    options: dict[str, Any] = Field(
        default_factory=dict,
        description="More fields of OpenAI's request, a plugin's arguments, or a local model's "
        "options.",
    )
    fallback: list["ModelSettings"] = Field(
        default_factory=list,
        description="Entries, or other models' names, to try in order. A named model's own "
        "`fallback` is not followed.",
    )
