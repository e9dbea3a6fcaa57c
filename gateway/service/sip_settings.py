"""`transports.sip` in service.yaml."""

from ipaddress import IPv4Address
from typing import Annotated

from pydantic import Field, IPvAnyNetwork, SecretStr, field_validator

from gateway.service.values import Section

Port = Annotated[int, Field(ge=1024, le=65535)]
SipUser = Annotated[str, Field(pattern=r"^[\w.!~*'()&=+$%-]+$")]


class RegistrationSettings(Section):
    """An account at a provider or PBX, which then sends its calls here."""

    server: str = Field(
        pattern=r"^[A-Za-z0-9.-]+(:\d{1,5})?$", description="The registrar, as HOST or HOST:PORT."
    )
    user: SipUser = Field(description="The user part of the account's address.")
    password: SecretStr = Field(description="The account's digest password.")
    auth_user: SipUser | None = Field(None, description="The digest name, if it is not `user`.")
    expires: int = Field(300, ge=2, le=86400, description="Seconds that a registration lasts.")


class SipSettings(Section):
    allow: tuple[IPvAnyNetwork, ...] = Field(
        (), description="Addresses and networks that may call without a password."
    )
    accounts: dict[str, SecretStr] = Field(
        default_factory=dict, description="Digest passwords of those who may call, by user name."
    )
    registration: RegistrationSettings | None = None
    public_address: IPv4Address | None = Field(
        None, description="The address to put in SIP and SDP when the gateway is behind NAT."
    )
    rtp_ports: tuple[Port, Port] | None = Field(
        None, description="The first and last UDP port for audio. By default, any free port."
    )
    media_timeout: float = Field(
        30, gt=0, description="Seconds without audio packets that end a call, except on hold."
    )
    transfer_timeout: float = Field(
        30, gt=0, description="Seconds to wait for a person to answer a transfer."
    )

    @field_validator("rtp_ports")
    @classmethod
    def _ascending(cls, ports: tuple[int, int] | None) -> tuple[int, int] | None:
        if ports and ports[1] - ports[0] < 2:
            raise ValueError("the last port must be at least 2 above the first")
        return ports
