"""Why a request or a call is turned down. Each transport says it in its own protocol."""

from typing import Literal

from pydantic import ValidationError

from gateway.errors import GatewayError

Reason = Literal[
    "bad_request",
    "unauthorized",
    "forbidden",
    "unknown_service",
    "unknown_call",
    "full",
    "overloaded",
    "draining",
    "unavailable",
    "not_allowed",
    "key_reused",
    "rate_limited",
    "carrier_refused",
]

_STATUS: dict[Reason, int] = {
    "bad_request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "unknown_service": 404,
    "unknown_call": 404,
    "full": 429,
    "overloaded": 503,
    "draining": 503,
    "unavailable": 503,
    "not_allowed": 403,
    "key_reused": 409,
    "rate_limited": 429,
    "carrier_refused": 502,
}


class Refused(GatewayError):
    """The message is fit for a stranger to read."""

    def __init__(self, reason: Reason, message: str, *, retry_after: int = 1) -> None:
        super().__init__(message)
        self.reason = reason
        self.retry_after = retry_after

    @property
    def status(self) -> int:
        return _STATUS[self.reason]


def describe_fault(error: ValidationError) -> str:
    """The first fault in a client's message, as one sentence that does not quote the message."""
    fault = error.errors(include_input=False)[0]
    place = ".".join(str(part) for part in fault["loc"])
    return f"{place[:100]}: {fault['msg']}." if place else f"{fault['msg']}."
