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
        default_factory=list, description="Each may place calls and make call tokens."
    )
    operator_key: OptionalSecret = Field(None, description="Opens calls' details and records.")
    origins: list[Origin] = Field(
        default_factory=list, description="The sites that may use a call token. By default, any."
    )
    public_url: OptionalUrl = Field(None, description="Where a proxy publishes the gateway.")


class Limits(Section):
    max_calls: int = Field(1000, ge=1, description="Calls at once, over all workers.")
    adaptive: bool = Field(True, description="Also refuse calls that would be late.")
    max_call_seconds: Duration = Field(3600, description="The longest call.")
    idle_seconds: Duration = Field(30, description="How long the agent waits for a silent caller.")
    overflow: Annotated[Destination | None, BeforeValidator(blank_as_none)] = Field(
        None,
        description="The number or `sip:` address that takes phone calls at capacity or in an "
        "outage.",
    )


class RecordSettings(Section):
    enabled: bool = Field(
        True, description="Write each call's record to disk. The webhook works without."
    )
    folder: Path | None = Field(None, description="Replaces `HOLDLESS_RECORDS`.")
    audio: bool = Field(
        False, description="Keep a stereo recording, with only secret details blanked."
    )
    keep: Duration = Field(30 * 86400, description="How long records and recordings are kept.")
    redact: bool = Field(True, description="Mask codes, card numbers and keyed digits.")
    model_requests: bool = Field(False, description="Also keep each model request and its reply.")
    webhook: WebhookSettings | None = Field(None, description="Receives each finished record.")
    retry_for: Duration = Field(
        3 * 86400, description="How long a failing webhook or `on_call_end` is retried."
    )


class PageSettings(Section):
    examples: list[Annotated[str, Field(min_length=1, max_length=200)]] = Field(
        default_factory=list,
        max_length=12,
        description="Requests that a visitor can press. By default, four of the tools'.",
    )
    hint: str = Field("", max_length=500, description="Shown to every visitor.")
