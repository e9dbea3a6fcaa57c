"""The Calls resource of Twilio's REST API.

A call's progress is polled. With no callback, it does not matter which replica Twilio would reach.
"""

import asyncio
import contextlib
from typing import Any
from urllib.parse import quote

import aiohttp

from gateway.service.transport_settings import TwilioSettings
from gateway.transports.streams.api import ApiError, request

POLL_SECONDS = 0.5
RING_SLACK_SECONDS = 8.0
"""Twilio lets a call ring up to five seconds longer than it was asked to."""
QUEUE_SECONDS = 30.0
"""An account starts one call a second unless it pays for more, and the others wait."""

OVER = ("busy", "no-answer", "failed", "canceled", "completed")
_SETTLED = ("in-progress", *OVER)


class Calls:
    """Each method raises `ApiError`."""

    def __init__(self, settings: TwilioSettings) -> None:
        assert settings.account_sid and settings.auth_token
        self._url = f"{settings.api_url}/2010-04-01/Accounts/{settings.account_sid}/Calls"
        self._authorization = aiohttp.encode_basic_auth(
            settings.account_sid, settings.auth_token.get_secret_value()
        )

    async def place(self, to: str, caller_id: str, ring_seconds: int, **form: str) -> str:
        """Return the new call's SID. `form` has its `Twiml` or `Url`."""
        ring = {"To": to, "From": caller_id, "Timeout": str(ring_seconds)}
        return str((await self._request(None, **ring, **form)).get("sid"))

    async def ring(self, sid: str, ring_seconds: float) -> str:
        """Return Twilio's status once the call is answered or over. Hang up if it is no use."""
        loop, queued = asyncio.get_running_loop(), True
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(QUEUE_SECONDS) as deadline:
                while (status := await self.status(sid)) not in _SETTLED:
                    if queued and status not in ("queued", None):
                        queued = False
                        deadline.reschedule(loop.time() + ring_seconds + RING_SLACK_SECONDS)
                    await asyncio.sleep(POLL_SECONDS)
                return str(status)
        if queued:
            raise ApiError(f"Twilio did not start the call within {QUEUE_SECONDS:.0f} s")
        return "no-answer"

    async def redirect(self, sid: str, twiml: str) -> None:
        await self._request(sid, Twiml=twiml)

    async def hang_up(self, sid: str) -> None:
        """Whether it is queued, ringing or answered."""
        await self._request(sid, Status="completed")

    async def status(self, sid: str) -> object:
        with contextlib.suppress(ApiError):
            return (await self._request(sid)).get("status")
        return None

    async def _request(self, sid: str | None, **form: str) -> dict[str, Any]:
        url = f"{self._url}/{quote(sid, safe='')}.json" if sid else f"{self._url}.json"
        method = "POST" if form else "GET"
        return await request("Twilio", method, url, self._authorization, data=form or None)
