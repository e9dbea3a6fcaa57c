"""The sections of `service.yaml` that the server reads. Light, so that `check` stays quick."""

import re
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, model_validator

from gateway.service.sip_settings import SipSettings
from gateway.service.values import Section
from gateway.service.webrtc_settings import WebRtcSettings
from subagents.durations import Duration
from subagents.runs.settings import WebhookSettings


def _base_url(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be a URL that starts with https:// or http://")
    if "?" in url or "#" in url or "@" in parts.netloc:
        raise ValueError("must have no query, fragment or user name")
    return parts.geturl().rstrip("/")


def _origin(url: str) -> str:
    if urlsplit(_base_url(url)).path:
        raise ValueError("must be an origin such as https://example.com, with no path")
    return _base_url(url).lower()


def _phone_number(number: object) -> str:
    text = re.sub(r"[\s().-]", "", str(number))
    if not re.fullmatch(r"\+?[0-9]{2,15}", text):
        raise ValueError("must be a phone number such as +15550100")
    return text


def _destination(target: object) -> str:
    if isinstance(target, str) and re.fullmatch(r"sips?:[^\s<>\"]+", target):
        return target
    try:
        return _phone_number(target)
    except ValueError:
        raise ValueError("must be a phone number such as +15550100, or a sip: address") from None


def _filled(secret: SecretStr) -> SecretStr:
    if not secret.get_secret_value().strip():
        raise ValueError("must not be empty")
    return SecretStr(secret.get_secret_value().strip())


def _public_key(key: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9+/]{43}=", key.strip()):
        raise ValueError("must be the account's public key, 44 characters of base64")
    return key.strip()


def _blank_as_none(value: object) -> object:
    return None if isinstance(value, str) and not value.strip() else value


def _without_blanks(values: object) -> object:
    listed = [values] if isinstance(values, str) else values
    return [each for each in listed if _blank_as_none(each)] if isinstance(listed, list) else listed


BaseUrl = Annotated[str, AfterValidator(_base_url)]
OptionalUrl = Annotated[BaseUrl | None, BeforeValidator(_blank_as_none)]
Origin = Annotated[str, AfterValidator(_origin)]
PhoneNumber = Annotated[str, BeforeValidator(_phone_number)]
Destination = Annotated[str, BeforeValidator(_destination)]
"""A phone number or a SIP address."""
Secret = Annotated[SecretStr, AfterValidator(_filled)]
OptionalSecret = Annotated[Secret | None, BeforeValidator(_blank_as_none)]
"""Blank means not configured, so that `${KEY:-}` closes a way in and never opens it."""


class TwilioSettings(Section):
    auth_token: OptionalSecret = Field(None, description="Checks Twilio's signatures.")
    public_url: OptionalUrl = Field(None, description="Where Twilio reaches this gateway.")
    account_sid: Annotated[
        Annotated[str, Field(pattern=r"^AC\w+$")] | None, BeforeValidator(_blank_as_none)
    ] = Field(None, description="Allows transfers, and an apology if the gateway fails.")
    api_url: BaseUrl = Field("https://api.twilio.com", description="The API, or a region's.")
    ring_seconds: int = Field(20, ge=5, le=120, description="How long a transfer rings.")


class TelnyxSettings(Section):
    public_key: Annotated[
        Annotated[str, AfterValidator(_public_key)] | None, BeforeValidator(_blank_as_none)
    ] = Field(None, description="Checks Telnyx's signatures.")
    api_key: OptionalSecret = Field(None, description="Ends and transfers calls, and signs tokens.")
    public_url: OptionalUrl = Field(None, description="Where Telnyx reaches this gateway.")
    api_url: BaseUrl = Field("https://api.telnyx.com", description="Telnyx's REST API.")

    @model_validator(mode="after")
    def _both_keys(self) -> Self:
        if bool(self.public_key) != bool(self.api_key):
            raise ValueError("needs both public_key and api_key")
        return self


class PlivoSettings(Section):
    auth_token: OptionalSecret = Field(None, description="Checks Plivo's signatures.")
    public_url: OptionalUrl = Field(None, description="Where Plivo reaches this gateway.")
    auth_id: Annotated[
        Annotated[str, Field(pattern=r"^[MS]A\w+$")] | None, BeforeValidator(_blank_as_none)
    ] = Field(None, description="Allows transfers, and an apology if the gateway fails.")
    api_url: BaseUrl = Field("https://api.plivo.com", description="Plivo's REST API.")


class TransportSettings(Section):
    numbers: list[PhoneNumber] = Field(
        default_factory=list, description="The dialled numbers that this service answers."
    )
    twilio: TwilioSettings | None = Field(default=None, description="Calls through Twilio.")
    telnyx: TelnyxSettings | None = Field(default=None, description="Calls through Telnyx.")
    plivo: PlivoSettings | None = Field(default=None, description="Calls through Plivo.")
    sip: SipSettings = Field(default_factory=SipSettings, description="Calls over SIP.")
    webrtc: WebRtcSettings = Field(
        default_factory=WebRtcSettings, description="Calls from a browser."
    )


class AccessSettings(Section):
    """Who may call from an app or a browser, and who may look inside."""

    api_keys: Annotated[list[Secret], BeforeValidator(_without_blanks)] = Field(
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
    overflow: Annotated[Destination | None, BeforeValidator(_blank_as_none)] = Field(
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
