"""Proof that a visitor was on a call. It outlasts their call token, and opens only that call."""

from gateway.admission import tokens
from gateway.service.types import Service

SECONDS_AFTER_A_CALL = 3600.0


def issue(service: Service, call_id: str) -> str | None:
    """None without API keys: the only visitors are then the operator and the machine itself."""
    if not (keys := service.settings.access.api_keys):
        return None
    seconds = service.settings.limits.max_call_seconds + SECONDS_AFTER_A_CALL
    secret = keys[0].get_secret_value()
    return tokens.sign({}, secret=secret, purpose=_purpose(service, call_id), seconds=seconds)[0]


def fits(receipt: str, service: Service, call_id: str) -> bool:
    purpose = _purpose(service, call_id)
    return any(
        tokens.verify(receipt, secret=key.get_secret_value(), purpose=purpose)
        for key in service.settings.access.api_keys
    )


def _purpose(service: Service, call_id: str) -> str:
    return f"receipt {service.name} {call_id}"
