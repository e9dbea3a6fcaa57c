"""`transports.webrtc` in service.yaml."""

from typing import Self

from pydantic import Field, IPvAnyAddress, SecretStr, model_validator

from gateway.service.values import Section


class IceServerSettings(Section):
    """A STUN or TURN server, used by the gateway and handed to callers' browsers."""

    url: str = Field(
        pattern=r"^(stun:[^\s:?/]+(:\d+)?|turns?:[^\s:?/]+(:\d+)?(\?transport=(udp|tcp))?)$",
        description="As in `stun:stun.example.com:3478` or `turn:turn.example.com?transport=tcp`.",
    )
    username: str | None = Field(None, description="A fixed TURN user name.")
    password: SecretStr | None = Field(None, description="Its password, which callers can read.")
    secret: SecretStr | None = Field(
        None, description="The TURN server's shared secret, from which passwords are made per call."
    )

    @model_validator(mode="after")
    def _turn_has_a_credential(self) -> Self:
        if self.url.startswith("turn") and not (self.secret or (self.username and self.password)):
            raise ValueError("a TURN server needs `secret`, or `username` and `password`")
        return self


class WebRtcSettings(Section):
    ice_servers: tuple[IceServerSettings, ...] = Field(
        (), description="STUN and TURN servers. By default there are none."
    )
    addresses: tuple[IPvAnyAddress, ...] = Field(
        (), description="This machine's addresses for audio. By default, every interface's."
    )
