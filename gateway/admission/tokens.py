"""Short-lived signed claims. They hold no server state, so any replica can check them."""

import hmac
import math
import time
from typing import Any

import jwt


def sign(claims: dict[str, Any], *, secret: str, purpose: str, seconds: float) -> tuple[str, int]:
    """Return a token and the Unix time at which it expires."""
    expires = math.ceil(time.time() + seconds)
    return jwt.encode({**claims, "exp": expires}, _key(secret, purpose), "HS256"), expires


def verify(token: str, *, secret: str, purpose: str) -> dict[str, Any] | None:
    if not token.isascii():
        return None
    try:
        return jwt.decode(token, _key(secret, purpose), ["HS256"])
    except jwt.InvalidTokenError:
        return None


def same_secret(offered: str, secret: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), secret.encode())


def _key(secret: str, purpose: str) -> bytes:
    """A token made for one purpose, or one service, is worthless for another."""
    return hmac.digest(secret.encode(), purpose.encode(), "sha256")
