"""What happened on a call, for those outside it."""

from gateway.delegation.reports import (
    AGENT_SPEECH,
    HUNG_UP,
    PUBLIC_EVENTS,
    CallEvent,
    TransferOutcome,
)

__all__ = [
    "AGENT_SPEECH",
    "HOOK_FAILED",
    "HUNG_UP",
    "INTERNAL_ERROR",
    "KEYS",
    "PUBLIC_EVENTS",
    "TURNED_AWAY",
    "CallEvent",
    "TransferOutcome",
]

TURNED_AWAY = "turned away"
HOOK_FAILED = "on_call_start failed"
"""The reasons of a `call_ended` that `on_call_start` brought about."""
INTERNAL_ERROR = "internal error"

KEYS = "0123456789*#ABCD"
"""The keypad's keys, in the order of their codes in RFC 4733."""
