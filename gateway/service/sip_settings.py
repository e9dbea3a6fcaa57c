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

    server: Server = Field(
        description="`HOST[:PORT]`, optionally with `;transport=tcp` or `;transport=tls`."
    )
    user: SipUser | None = Field(None, description="The digest name.")
    password: SecretStr | None = Field(None, description="The digest password.")
    caller_id: SipUser | None = Field(None, description="The number shown. By default, `user`.")

    @model_validator(mode="after")
    def _whole_account(self) -> Self:
        if self.password and not self.user:
            raise ValueError("a password needs a user")
        return self


class TlsSettings(Section):
    """PEM files, relative to the service's folder."""

    certificate: str | None = Field(
        None, description="The gateway's chain, for taking calls over TLS."
    )
    key: str | None = Field(None, description="Its private key, if separate.")
    port: Port = Field(5061, description="Each further worker takes the next.")
    trust: str | None = Field(None, description="Authorities that replace the system's.")


class RegistrationSettings(Section):
    """An account at a provider or PBX, which then sends its calls here."""

    server: Server = Field(description="Written like a trunk's `server`.")
    user: SipUser = Field(description="The account's name.")
    password: SecretStr = Field(description="Its digest password.")
    auth_user: SipUser | None = Field(None, description="The digest name, if not `user`.")
    expires: int = Field(300, ge=2, le=86400, description="Seconds that a registration lasts.")


class SipSettings(Section):
    allow: tuple[IPvAnyNetwork, ...] = Field(
        (), description="Addresses and networks that may call without a password."
    )
    accounts: dict[str, SecretStr] = Field(
        default_factory=dict, description="Callers' digest passwords, by user name."
    )
    registration: RegistrationSettings | None = Field(
        default=None, description="An account whose calls come here."
    )
    trunk: TrunkSettings | None = Field(
        default=None, description="The carrier through which numbers are called."
    )
    proxy: Server | None = Field(None, description="An outbound proxy.")
    nameservers: tuple[Nameserver, ...] = Field(
        (), description="DNS servers that replace the system's."
    )
    tls: TlsSettings = Field(default=TlsSettings(), description="PEM files.")
    srtp: Use = Field(
        "auto", description="`auto` accepts encrypted or plain audio, and offers SRTP over TLS."
    )
    wideband: bool = Field(False, description="Prefer G.722.")
    keypad_tones: Use = Field(
        "auto", description="`auto` listens for tones when the peer lacks RFC 4733."
    )
    public_address: IPv4Address | None = Field(
        None, description="The address that peers are told, behind NAT."
    )
    rtp_ports: tuple[Port, Port] | None = Field(
        None, description="The first and last UDP port for audio."
    )
    media_timeout: float = Field(
        30, gt=0, description="Seconds without audio packets that end a call, except on hold."
    )
    transfer_timeout: float = Field(30, gt=0, description="Seconds that a plain transfer rings.")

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
