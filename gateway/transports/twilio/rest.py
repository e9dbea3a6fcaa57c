"""Handing a caller to a person, through Twilio's REST API.

The person is rung on a second call while the caller stays with the agent. Only when they answer
do both move to a conference. No callback is needed, so it does not matter which replica Twilio
would reach.
"""

import asyncio
import contextlib
import logging
from typing import Any, Self
from urllib.parse import quote

import aiohttp

from gateway.call.line import TransferOutcome
from gateway.service.settings import TwilioSettings
from gateway.transports.twilio import twiml

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.5
REQUEST_SECONDS = 5.0
RING_SLACK_SECONDS = 8.0
"""Twilio lets a call ring up to five seconds longer than it was asked to."""

_OUTCOMES: dict[str, TransferOutcome] = {
    "in-progress": "connected",
    "busy": "busy",
    "no-answer": "unanswered",
    "failed": "refused",
    "canceled": "refused",
    "completed": "refused",
}


class _ApiError(Exception):
    pass


class Handover:
    """Moves one caller's call."""

    def __init__(self, settings: TwilioSettings, call_sid: str) -> None:
        assert settings.account_sid and settings.auth_token
        self.bridging = False
        """Set from the moment when Twilio may close the stream to connect the person."""
        self._calls = f"{settings.api_url}/2010-04-01/Accounts/{settings.account_sid}/Calls"
        self._authorization = aiohttp.encode_basic_auth(
            settings.account_sid, settings.auth_token.get_secret_value()
        )
        self._ring_seconds = settings.ring_seconds
        self._call_sid = call_sid

    @classmethod
    def if_configured(cls, settings: TwilioSettings | None, call_sid: str) -> Self | None:
        configured = settings and settings.account_sid and settings.auth_token
        return cls(settings, call_sid) if settings and configured else None

    async def transfer(self, destination: str, caller_id: str) -> TransferOutcome:
        room = twiml.conference(f"holdless-{self._call_sid}")
        person = None
        try:
            ring = {"To": destination, "From": caller_id, "Timeout": str(self._ring_seconds)}
            person = str((await self._request(None, Twiml=room, **ring)).get("sid"))
            outcome = await self._ring(person)
            if outcome == "connected":
                self.bridging = True
                await self._request(self._call_sid, Twiml=room)
            return outcome
        except _ApiError as error:
            self.bridging = False
            logger.warning("The transfer failed: %s.", error)
            return "refused"
        finally:
            if person and not self.bridging:
                with contextlib.suppress(_ApiError):
                    await self._request(person, Status="completed")

    async def redirect(self, destination: str) -> None:
        """Send the caller straight on, with no way back."""
        try:
            await self._request(self._call_sid, Twiml=twiml.dial(destination))
        except _ApiError as error:
            logger.warning("The overflow failed: %s.", error)

    async def _ring(self, person: str) -> TransferOutcome:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self._ring_seconds + RING_SLACK_SECONDS):
                while True:
                    with contextlib.suppress(_ApiError):
                        status = str((await self._request(person)).get("status"))
                        if status in _OUTCOMES:
                            return _OUTCOMES[status]
                    await asyncio.sleep(POLL_SECONDS)
        return "unanswered"

    async def _request(self, sid: str | None, **form: str) -> dict[str, Any]:
        url = f"{self._calls}/{quote(sid, safe='')}.json" if sid else f"{self._calls}.json"
        try:
            async with aiohttp.request(
                "POST" if form else "GET",
                url,
                data=form or None,
                headers={"Authorization": self._authorization},
                timeout=aiohttp.ClientTimeout(total=REQUEST_SECONDS),
                allow_redirects=False,
            ) as response:
                if response.status >= 300:
                    raise _ApiError(f"Twilio's API answered {response.status}")
                return dict(await response.json())
        except (aiohttp.ClientError, TimeoutError, ValueError, TypeError) as error:
            raise _ApiError(f"Twilio's API gave no answer ({type(error).__name__})") from None
