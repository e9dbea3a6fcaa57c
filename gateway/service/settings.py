"""`access`, `limits`, `records` and `page` in service.yaml."""

from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from gateway.service.server_values import (
    Destination,
    OptionalSecret,
    OptionalUrl,
    Origin,
    Secret,
    blank_as_none,
    without_blanks,
)
from gateway.service.values import Section
from subagents.durations import Duration
from subagents.runs.settings import WebhookSettings


class AccessSettings(Section):
    """Who may call from an app or a browser, and who may look inside."""

    api_keys: Annotated[list[Secret], BeforeValidator(without_blanks)] = Field(
        default_factory=list, description="Each places calls and makes call tokens."
    )
    operator_key: OptionalSecret = Field(None, description="Opens calls' details and records.")
    origins: list[Origin] = Field(
        default_factory=list, description="The sites that may use a call token. By default, any."
    )
    public_url: OptionalUrl = Field(None, description="Where a proxy publishes this gateway.")


class Limits(Section):
    max_calls: int = Field(1000, ge=1, description="Calls at once, over all workers.")
    adaptive: bool = Field(True, description="Whether calls are refused when they would be late.")
    max_call_seconds: Duration = Field(3600, description="The longest call.")
    idle_seconds: Duration = Field(30, description="How long the agent waits for a silent caller.")
    overflow: Annotated[Destination | None, BeforeValidator(blank_as_none)] = Field(
        None, description="A person who takes phone calls at capacity or in an outage."
    )


class RecordSettings(Section):
    enabled: bool = Field(True, description="Whether each call's record is written to disk.")
    folder: Path | None = Field(
        None, description="Relative to the service. By default, HOLDLESS_RECORDS or a state folder."
    )
    audio: bool = Field(False, description="Whether to keep a stereo recording, unredacted.")
    keep: Duration = Field(30 * 86400, description="How long records and recordings are kept.")
    redact: bool = Field(True, description="Whether card numbers and keyed digits are masked.")
    model_requests: bool = Field(
        False, description="Whether each request to a model and its reply are kept too."
    )
    webhook: WebhookSettings | None = Field(None, description="Receives each finished record.")
    retry_for: Duration = Field(
        3 * 86400, description="How long a failing webhook or `on_call_end` is tried again."
    )


class PageSettings(Section):
    examples: list[Annotated[str, Field(min_length=1, max_length=200)]] = Field(
        default_factory=list,
        max_length=12,
        description="Requests that a visitor can press. Left out, four of the tools' `examples`.",
    )
    hint: str = Field(
        "", max_length=500, description="Shown above the message box to every visitor."
    )
