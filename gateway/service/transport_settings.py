"""`transports` in service.yaml."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from gateway.service.server_values import (
    BaseUrl,
    OptionalSecret,
    OptionalUrl,
    PhoneNumber,
    blank_as_none,
)
from gateway.service.sip_settings import SipSettings
from gateway.service.values import Section
from gateway.service.webrtc_settings import WebRtcSettings


def _public_key(key: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9+/]{43}=", key.strip()):
        raise ValueError("must be the account's public key, 44 characters of base64")
    return key.strip()


class TwilioSettings(Section):
    auth_token: OptionalSecret = Field(None, description="Checks Twilio's signatures.")
    public_url: OptionalUrl = Field(None, description="Where Twilio reaches the gateway.")
    account_sid: Annotated[
        Annotated[str, Field(pattern=r"^AC\w+$")] | None, BeforeValidator(blank_as_none)
    ] = Field(None, description="Allows transfers, hang-ups and apologies through Twilio's API.")
    api_url: BaseUrl = Field("https://api.twilio.com", description="Twilio's API, or a region's.")
    ring_seconds: int = Field(20, ge=5, le=120, description="How long a plain transfer rings.")


class TelnyxSettings(Section):
    public_key: Annotated[
        Annotated[str, AfterValidator(_public_key)] | None, BeforeValidator(blank_as_none)
    ] = Field(None, description="Checks Telnyx's signatures.")
    api_key: OptionalSecret = Field(
        None, description="Ends and transfers calls, and signs tokens. Required with `public_key`."
    )
    public_url: OptionalUrl = Field(None, description="Where Telnyx reaches the gateway.")
    api_url: BaseUrl = Field("https://api.telnyx.com", description="Telnyx's API.")

    @model_validator(mode="after")
    def _both_keys(self) -> Self:
        if bool(self.public_key) != bool(self.api_key):
            raise ValueError("needs both public_key and api_key")
        return self


class PlivoSettings(Section):
    auth_token: OptionalSecret = Field(None, description="Checks Plivo's signatures.")
    public_url: OptionalUrl = Field(None, description="Where Plivo reaches the gateway.")
    auth_id: Annotated[
        Annotated[str, Field(pattern=r"^[MS]A\w+$")] | None, BeforeValidator(blank_as_none)
    ] = Field(None, description="Allows transfers, hang-ups and apologies through Plivo's API.")
    api_url: BaseUrl = Field("https://api.plivo.com", description="Plivo's API.")


class TransportSettings(Section):
    numbers: list[PhoneNumber] = Field(
        default_factory=list,
        description="The dialled numbers that this service answers. By default, any.",
    )
    twilio: TwilioSettings | None = Field(default=None, description="Calls through Twilio.")
    telnyx: TelnyxSettings | None = Field(default=None, description="Calls through Telnyx.")
    plivo: PlivoSettings | None = Field(default=None, description="Calls through Plivo.")
    sip: SipSettings = Field(default_factory=SipSettings, description="Calls over SIP.")
    webrtc: WebRtcSettings = Field(
        default_factory=WebRtcSettings, description="Calls from a browser."
    )
