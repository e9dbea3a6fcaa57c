"""The one HTTP request with which some protocols begin."""

import ipaddress
import json
from collections.abc import Mapping
from urllib.parse import urlsplit

import aiohttp

from gateway.client.wires.base import CONNECT_SECONDS, CallRefused, Unreachable


def is_local(url: str) -> bool:
    """By the address as it is written. No name is looked up."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


async def post(
    url: str, body: object, headers: Mapping[str, str], query: Mapping[str, str] | None = None
) -> str:
    """Follows no redirect, which could lead the load to a host that nobody asked for."""
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=CONNECT_SECONDS)) as http,
            http.post(
                url, data=body, headers=headers, params=query, allow_redirects=False
            ) as reply,
        ):
            text = await reply.text(errors="replace")
    except (aiohttp.ClientError, TimeoutError, ValueError):
        raise Unreachable(f"No gateway answers at {url}.") from None
    if reply.status not in (200, 201):
        raise refusal(reply.status, text.encode())
    return text


def refusal(status: int, body: bytes) -> CallRefused:
    """With the gateway's own reason, if it gave one as the OpenAI API would."""
    try:
        reason = ": " + " ".join(json.loads(body)["error"]["message"].split())[:200].rstrip(".")
    except (ValueError, LookupError, TypeError, AttributeError):
        reason = ""
    return CallRefused(f"The gateway refused the call with status {status}{reason}.")
