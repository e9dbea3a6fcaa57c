"""The Calls resource of Twilio's REST API: placing a call, asking after it, and ending it."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import aiohttp

from gateway.errors import GatewayError
from gateway.service.settings import TwilioSettings
from holdless.web import proxy_for

REQUEST_SECONDS = 10.0
MOST_REASON = 300


class TwilioRefused(GatewayError):
    """Twilio did not do it. The message has Twilio's own code and words, if it gave any."""


class TwilioSilent(GatewayError):
    """The request went out and no answer came, so Twilio may have done it."""


@dataclass(frozen=True, slots=True)
class Queued:
    sid: str
    seconds: float
    """Twilio's estimate of the wait before it dials. An account places one call a second."""


class TwilioCalls:
    def __init__(self, settings: TwilioSettings) -> None:
        assert settings.account_sid and settings.auth_token
        self._calls = f"{settings.api_url}/2010-04-01/Accounts/{settings.account_sid}/Calls"
        self._authorization = aiohttp.encode_basic_auth(
            settings.account_sid, settings.auth_token.get_secret_value()
        )

    async def place(
        self, to: str, caller_id: str, twiml: str, ring_seconds: int, status_url: str | None = None
    ) -> Queued:
        """`status_url` gets a signed post when the call has ended, connected or not."""
        form = [("To", to), ("From", caller_id), ("Twiml", twiml), ("Timeout", str(ring_seconds))]
        if status_url:
            form.append(("StatusCallback", status_url))
        call = await self._request(None, form)
        if not call.get("sid"):
            raise TwilioSilent("Twilio's API named no call")
        wait = str(call.get("queue_time"))
        return Queued(str(call["sid"]), int(wait[:9]) / 1000 if wait.isdecimal() else 0)

    async def status(self, sid: str) -> str:
        return str((await self._request(sid)).get("status"))

    async def end(self, sid: str) -> None:
        """`completed` ends a call whether it is queued, ringing or answered."""
        await self._request(sid, [("Status", "completed")])

    async def _request(
        self, sid: str | None, form: Sequence[tuple[str, str]] = ()
    ) -> dict[str, Any]:
        url = f"{self._calls}/{quote(sid, safe='')}.json" if sid else f"{self._calls}.json"
        body: dict[str, Any] = {}
        try:
            async with aiohttp.request(
                "POST" if form else "GET",
                url,
                data=aiohttp.FormData(form) if form else None,
                headers={"Authorization": self._authorization},
                timeout=aiohttp.ClientTimeout(total=REQUEST_SECONDS),
                proxy=proxy_for(url),
                allow_redirects=False,
            ) as response:
                with contextlib.suppress(ValueError, TypeError):
                    body = dict(await response.json(content_type=None))
        except aiohttp.ClientConnectorError as error:
            raise TwilioRefused(f"Twilio's API cannot be reached ({error.strerror})") from None
        except (aiohttp.ClientError, TimeoutError) as error:
            raise TwilioSilent(f"Twilio's API gave no answer ({type(error).__name__})") from None
        if response.status >= 300:
            said = f"error {body['code']}, {body.get('message')}" if "code" in body else "no reason"
            said = "".join(filter(str.isprintable, said))[:MOST_REASON].rstrip(".")
            raise TwilioRefused(f"Twilio's API answered {response.status}: {said}")
        return body
