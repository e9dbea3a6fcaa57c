"""`transports.sip` in service.yaml."""

from ipaddress import IPv4Address
from typing import Annotated, Literal, Self

from pydantic import Field, IPvAnyNetwork, SecretStr, field_validator, model_validator

from gateway.service.values import Section

Port = Annotated[int, Field(ge=1024, le=65535)]
SipUser = Annotated[str, Field(pattern=r"^[\w.!~*'()&=+$%-]+$")]
Server = Annotated[str, Field(pattern=r"^[A-Za-z0-9.-]+(:\d{1,5})?(;transport=(udp|tcp|tls))?$")]
Nameserver = Annotated[str, Field(pattern=r"^[0-9.]+(:\d{1,5})?$")]
Use = Literal["auto", "always", "never"]


class TrunkSettings(Section):
    """The carrier or PBX through which numbers are called."""

    server: Server = Field(description="HOST or HOST:PORT, and `;transport=tcp` or `tls` if so.")
    user: SipUser | None = Field(None, description="The digest name, if the trunk asks for one.")
    password: SecretStr | None = Field(None, description="The digest password.")
    caller_id: SipUser | None = Field(None, description="The number to show. By default, `user`.")

    @model_validator(mode="after")
    def _whole_account(self) -> Self:
        if self.password and not self.user:
            raise ValueError("a password needs a user")
        return self


class TlsSettings(Section):
    """PEM files, relative to the service's folder."""

    certificate: str | None = Field(None, description="Our chain. With it, calls come in by TLS.")
    key: str | None = Field(None, description="Its private key, if that is in another file.")
    port: Port = Field(5061, description="The port for TLS. Each further worker takes the next.")
    trust: str | None = Field(None, description="Authorities to trust in place of the system's.")


class RegistrationSettings(Section):
    """An account at a provider or PBX, which then sends its calls here."""

    server: Server = Field(description="The registrar, written like a trunk's `server`.")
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
    trunk: TrunkSettings | None = None
    proxy: Server | None = Field(
        None, description="An outbound proxy for registrations and for the calls that are placed."
    )
    nameservers: tuple[Nameserver, ...] = Field(
        (), description="DNS servers, as ADDRESS or ADDRESS:PORT, in place of the system's."
    )
    tls: TlsSettings = TlsSettings()
    srtp: Use = Field(
        "auto", description="`auto` accepts encrypted or plain audio, and offers SRTP over TLS."
    )
    wideband: bool = Field(False, description="Whether to prefer G.722 to PCMU and PCMA.")
    keypad_tones: Use = Field(
        "auto", description="`auto` listens for tones when the peer has no RFC 4733 events."
    )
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

    @field_validator("nameservers")
    @classmethod
    def _addresses(cls, nameservers: tuple[str, ...]) -> tuple[str, ...]:
        for host, _, port in (each.partition(":") for each in nameservers):
            IPv4Address(host)
            if int(port or 53) > 65535:
                raise ValueError("a port is at most 65535")
        return nameservers

    @field_validator("rtp_ports")
    @classmethod
    def _ascending(cls, ports: tuple[int, int] | None) -> tuple[int, int] | None:
        if ports and ports[1] - ports[0] < 2:
            raise ValueError("the last port must be at least 2 above the first")
        return ports
