"""Events posted with a signature that any Standard Webhooks library verifies."""

import asyncio
import base64
import binascii
import hmac
import json
import logging
import time
from collections.abc import Mapping, Sequence
from typing import Any

import aiohttp

from holdless.web import host_of, proxy_for, retry_after
from subagents.runs.settings import WebhookSettings

logger = logging.getLogger(__name__)

RETRY_DELAYS = (0.5, 2.0, 8.0, 30.0, 60.0)
ATTEMPT_SECONDS = 10.0
_LONGEST_DELAY = 120.0


class NotTaken(Exception):
    """`wait` is how long the receiver asked to be left alone."""

    def __init__(self, settings: WebhookSettings, cause: str, wait: float | None = None) -> None:
        super().__init__(f"The webhook at {host_of(settings.url)} did not take an event: {cause}.")
        self.wait = wait


def sign(secret: str, event_id: str, timestamp: str, body: bytes) -> str:
    """The value of the `webhook-signature` header."""
    digest = hmac.digest(_key(secret), f"{event_id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(digest).decode()}"


async def post_event(
    settings: WebhookSettings,
    event: Mapping[str, Any],
    *,
    event_id: str,
    delays: Sequence[float] = RETRY_DELAYS,
) -> bool:
    """Post until a 2xx comes back, once more after each of `delays`. False if none did."""
    body = json.dumps(event, default=str).encode()
    for delay in (*delays, None):
        try:
            await post_once(settings, event_id, body)
        except NotTaken as refusal:
            if delay is None:
                logger.warning("%s It was %s.", refusal, event_id)
            else:
                await asyncio.sleep(min(max(delay, refusal.wait or 0), _LONGEST_DELAY))
        else:
            return True
    return False


async def post_once(settings: WebhookSettings, event_id: str, body: bytes) -> None:
    """Raises `NotTaken` unless a 2xx comes back."""
    try:
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(ATTEMPT_SECONDS)) as session:
            response = await _post(session, settings, event_id, body)
    except (aiohttp.ClientError, TimeoutError) as error:
        raise NotTaken(settings, type(error).__name__) from None
    if not 200 <= response.status < 300:
        raise NotTaken(settings, f"status {response.status}", retry_after(response))


async def _post(
    session: aiohttp.ClientSession, settings: WebhookSettings, event_id: str, body: bytes
) -> aiohttp.ClientResponse:
    timestamp = str(int(time.time()))
    headers = {
        "content-type": "application/json",
        "webhook-id": event_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": sign(settings.secret.get_secret_value(), event_id, timestamp, body),
    }
    proxy = proxy_for(settings.url)
    async with session.post(
        settings.url, data=body, headers=headers, proxy=proxy, allow_redirects=False
    ) as response:
        return response


def _key(secret: str) -> bytes:
    if secret.startswith("whsec_"):
        try:
            return base64.b64decode(secret.removeprefix("whsec_") + "==")
        except binascii.Error:
            pass
    return secret.encode()
