"""The sections of `service.yaml` that the server reads. Light, so that `check` stays quick."""

import re
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, SecretStr


def _web_url(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be a URL that starts with https:// or http://")
    return url.strip()


def _base_url(url: str) -> str:
    if "?" in url or "#" in url or "@" in urlsplit(url).netloc:
        raise ValueError("must have no query, fragment or user name")
    return _web_url(url).rstrip("/")


def _origin(url: str) -> str:
    if urlsplit(_base_url(url)).path:
        raise ValueError("must be an origin such as https://example.com, with no path")
    return _base_url(url).lower()


def _phone_number(number: object) -> str:
    # YAML reads an unquoted +15550100 as an integer.
    text = f"+{number}" if isinstance(number, int) else re.sub(r"[\s().-]", "", str(number))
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


def _blank_as_none(value: object) -> object:
    return None if isinstance(value, str) and not value.strip() else value


def _without_blanks(values: object) -> object:
    listed = [values] if isinstance(values, str) else values
    return [each for each in listed if _blank_as_none(each)] if isinstance(listed, list) else listed


WebUrl = Annotated[str, AfterValidator(_web_url)]
BaseUrl = Annotated[str, AfterValidator(_base_url)]
Origin = Annotated[str, AfterValidator(_origin)]
PhoneNumber = Annotated[str, BeforeValidator(_phone_number)]
Destination = Annotated[str, BeforeValidator(_destination)]
"""A phone number or a SIP address."""
Secret = Annotated[SecretStr, AfterValidator(_filled)]
OptionalSecret = Annotated[Secret | None, BeforeValidator(_blank_as_none)]
"""Blank means not configured, so that `${KEY:-}` closes a way in and never opens it."""


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class TwilioSettings(Section):
    auth_token: OptionalSecret = None
    public_url: Annotated[BaseUrl | None, BeforeValidator(_blank_as_none)] = None
    """Where Twilio reaches this gateway. Signed URLs are built from it."""
    numbers: list[PhoneNumber] = Field(default_factory=list)
    """The dialled numbers that this service answers. Left out, it answers any."""
    ring_seconds: int = Field(default=20, ge=5, le=600)
    """How long a transfer rings before the caller comes back to the agent."""


class TransportSettings(Section):
    twilio: TwilioSettings | None = None


class AccessSettings(Section):
    """Who may call from an app or a browser, and who may look inside."""

    api_keys: Annotated[list[Secret], BeforeValidator(_without_blanks)] = Field(
        default_factory=list
    )
    """Each places calls and mints call tokens. The first one signs the tokens."""
    operator_key: OptionalSecret = None
    origins: list[Origin] = Field(default_factory=list)
    """Other sites whose pages may call with a token. Left out, any site that holds a token."""
    public_url: Annotated[BaseUrl | None, BeforeValidator(_blank_as_none)] = None
    """Where a proxy publishes this gateway, for a service without Twilio."""


class Limits(Section):
    max_calls: int = Field(default=100, ge=1)
    max_call_seconds: float = Field(default=3600, gt=0)
    idle_seconds: float = Field(default=30, gt=0)
    overflow: Destination | None = None
    """A person who takes phone calls at capacity or in an outage."""


class WebhookSettings(Section):
    url: WebUrl
    secret: Secret


class RecordSettings(Section):
    enabled: bool = True
    folder: Path | None = None
    """Relative to the service. Left out, `HOLDLESS_RECORDS` or the user's state folder."""
    audio: bool = False
    keep_days: float = Field(default=30, gt=0)
    redact: bool = True
    webhook: WebhookSettings | None = None
    """Receives each call's record when the call ends."""
