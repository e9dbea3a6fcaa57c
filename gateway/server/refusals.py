"""Why a request or a call is turned down. Each transport says it in its own protocol."""

from typing import Literal

from gateway.errors import GatewayError

Reason = Literal[
    "bad_request",
    "unauthorized",
    "forbidden",
    "unknown_service",
    "unknown_call",
    "full",
    "draining",
    "unavailable",
]

_STATUS: dict[Reason, int] = {
    "bad_request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "unknown_service": 404,
    "unknown_call": 404,
    "full": 429,
    "draining": 503,
    "unavailable": 503,
}


class Refused(GatewayError):
    """The message is fit for a stranger to read."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason

    @property
    def status(self) -> int:
        return _STATUS[self.reason]
