"""A plugin's HTTP session. It takes the proxy, and keeps the reasons that plugins drop."""

import time
from dataclasses import dataclass, field
from typing import Any

import aiohttp
from yarl import URL

from holdless.web import open_session, proxy_for, retry_after

_ERROR_BYTES = 8192
_ORDERLY_CLOSES = (0, aiohttp.WSCloseCode.OK, aiohttp.WSCloseCode.GOING_AWAY)


@dataclass(frozen=True, slots=True)
class Refusal:
    said: str
    status: int
    retry_after: float | None = None
    time: float = field(default_factory=time.monotonic)


class Connection:
    def __init__(self) -> None:
        self.answered = False
        """Whether the provider has accepted any request."""
        self._refusal: Refusal | None = None
        self._session: aiohttp.ClientSession | None = None

    def session(self) -> aiohttp.ClientSession:
        connection = self

        class Socket(aiohttp.ClientWebSocketResponse):
            async def receive(self, timeout: float | None = None) -> Any:
                message = await super().receive(timeout)
                if message.type is aiohttp.WSMsgType.CLOSE and message.data not in _ORDERLY_CLOSES:
                    connection._refusal = Refusal(message.extra or "Closed", message.data)
                return message

        self._session = self._session or open_session(
            middlewares=[self._send], ws_response_class=Socket
        )
        return self._session

    def refusal_since(self, moment: float) -> Refusal | None:
        """The latest error status, or close of a socket with an error, if it came since then."""
        return self._refusal if self._refusal and self._refusal.time >= moment else None

    async def aclose(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            await session.close()

    async def _send(
        self, request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        # aiohttp's `trust_env` would not apply HTTPS_PROXY to a wss URL.
        origin = request.url.origin().with_scheme("https" if request.is_ssl() else "http")
        if proxy := proxy_for(str(origin)):
            request.proxy = URL(proxy)
        response = await send(request)
        if response.ok:
            self.answered = True
        else:
            said = (await response.read())[:_ERROR_BYTES].decode(errors="replace")
            page = not said or said.lstrip().startswith("<")
            said = (response.reason or "") if page else said
            self._refusal = Refusal(said, response.status, retry_after(response))
        return response
