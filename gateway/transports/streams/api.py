"""Changing a call through a carrier's REST API."""

import logging
from abc import ABC, abstractmethod
from typing import Any

import aiohttp

from gateway.call.line import TransferOutcome
from holdless.web import proxy_for

logger = logging.getLogger(__name__)

REQUEST_SECONDS = 5.0
MAX_REASON_CHARACTERS = 300


class ApiError(Exception):
    """Holds the carrier's own code and reason. `status` is None if there was no answer."""

    def __init__(
        self, message: str, status: int | None = None, *, maybe_done: bool = False
    ) -> None:
        super().__init__(message)
        self.status = status
        self.maybe_done = maybe_done
        """The request went out, and no answer came."""


async def request(
    carrier: str, method: str, url: str, authorization: str, **body: Any
) -> dict[str, Any]:
    """`body` is aiohttp's `data` or `json`."""
    try:
        async with aiohttp.request(
            method,
            url,
            headers={"Authorization": authorization},
            timeout=aiohttp.ClientTimeout(total=REQUEST_SECONDS),
            proxy=proxy_for(url),
            allow_redirects=False,
            **body,
        ) as response:
            if response.status >= 300:
                reason = await _reason(response)
                raise ApiError(
                    f"{carrier}'s API answered {response.status}{reason}", response.status
                )
            return dict(await response.json(content_type=None) or {})
    except (aiohttp.ClientError, TimeoutError, ValueError, TypeError) as error:
        message = f"{carrier}'s API gave no answer ({type(error).__name__})"
        sent = not isinstance(error, aiohttp.ClientConnectorError)
        raise ApiError(message, maybe_done=sent) from None


async def _reason(response: aiohttp.ClientResponse) -> str:
    """Twilio sends `code` and `message`, Telnyx a list with `detail`, and Plivo `error`."""
    try:
        body = await response.json(content_type=None)
        fault = body["errors"][0] if "errors" in body else body
        parts = [fault.get(key) for key in ("code", "message", "title", "detail", "error")]
    except (ValueError, LookupError, TypeError, AttributeError):
        return ""
    words = " ".join(str(part) for part in parts if part).split()
    return f": {' '.join(words)[:MAX_REASON_CHARACTERS].rstrip('.')}" if words else ""


class RemoteCall(ABC):
    """One caller's call, as the carrier holds it."""

    bridging = False
    """Set from the moment when the carrier may close the stream to connect a person."""

    @abstractmethod
    async def hang_up(self) -> None:
        """Raises `ApiError`."""

    @abstractmethod
    async def send_on(self, destination: str) -> None:
        """Have the call dial a person, with no way back. Raises `ApiError`."""

    async def transfer(self, destination: str) -> TransferOutcome:
        try:
            return await self._hand_over(destination)
        except ApiError as error:
            self.bridging = False
            logger.warning("The transfer failed: %s.", error)
            return "refused"

    async def _hand_over(self, destination: str) -> TransferOutcome:
        self.bridging = True
        await self.send_on(destination)
        return "connected"
