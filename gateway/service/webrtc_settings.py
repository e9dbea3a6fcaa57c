"""`transports.webrtc` in service.yaml."""

from typing import Any, Self

from pydantic import Field, IPvAnyAddress, SecretStr, field_validator, model_validator

from gateway.service.sip_settings import Port
from gateway.service.values import Section


class IceServerSettings(Section):
    """A STUN or TURN server, used by the gateway and handed to callers' browsers."""

    url: str = Field(
        pattern=r"^(stun:[^\s:?/]+(:\d+)?|turns?:[^\s:?/]+(:\d+)?(\?transport=(udp|tcp))?)$",
        description="As in `turn:turn.example.com?transport=tcp`.",
    )
    username: str | None = Field(None, description="A fixed TURN user name.")
    password: SecretStr | None = Field(None, description="Its password, which callers can read.")
    secret: SecretStr | None = Field(
        None, description="TURN's shared secret, from which each call gets a password."
    )

    @model_validator(mode="after")
    def _turn_has_a_credential(self) -> Self:
        if self.url.startswith("turn") and not (self.secret or (self.username and self.password)):
            raise ValueError("a TURN server needs `secret`, or `username` and `password`")
        return self


class WebRtcSettings(Section):
    ice_servers: tuple[IceServerSettings, ...] = Field((), description="STUN and TURN servers.")
    addresses: tuple[IPvAnyAddress, ...] = Field(
        (), description="This machine's addresses for audio. By default, all."
    )
    public_address: IPvAnyAddress | None = Field(
        None, description="The address that callers are told, behind NAT."
    )
    rtp_ports: tuple[Port, Port] | None = Field(
        None, description="The first and last UDP port for audio, or `20000-20099`."
    )

    @field_validator("public_address", mode="before")
    @classmethod
    def _unset_if_empty(cls, address: Any) -> Any:
        return address or None

    @field_validator(
        "rtp_ports", mode="before", json_schema_input_type=tuple[Port, Port] | str | None
    )
    @classmethod
    def _from_text(cls, ports: Any) -> Any:
        """`20000-20099`, as Docker writes a range and a variable can hold one."""
        if not isinstance(ports, str):
            return ports
        if ports and ports.count("-") != 1:
            raise ValueError("must be the first and last port, with a hyphen between")
        return ports.split("-") if ports else None

    @field_validator("rtp_ports")
    @classmethod
    def _ascending(cls, ports: tuple[int, int] | None) -> tuple[int, int] | None:
        if ports and ports[1] < ports[0]:
            raise ValueError("must begin with the lower port")
        return ports
