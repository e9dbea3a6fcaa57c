"""An OpenAI-compatible speech server, over warm connections."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp

from audio.errors import AudioError
from audio.settings import ProviderSettings

OPENAI_URL = "https://api.openai.com/v1"
KEEP_ALIVE_SECONDS = 120
WARM_UP_SECONDS = 10
REFUSALS = {
    401: "it did not accept the API key",
    403: "the API key may not use it",
    404: "it knows no such route or model",
    429: "it is over its rate limit or quota",
}


def open_session(**options: Any) -> aiohttp.ClientSession:
    connector = aiohttp.TCPConnector(limit=0, keepalive_timeout=KEEP_ALIVE_SECONDS)
    return aiohttp.ClientSession(
        connector=connector, cookie_jar=aiohttp.DummyCookieJar(), **options
    )


class Endpoint:
    """Every failure is an `AudioError` that names `role` and the host. Callers set deadlines."""

    def __init__(self, settings: ProviderSettings, role: str) -> None:
        self.url = (settings.base_url or OPENAI_URL).rstrip("/")
        self._host = self.url.partition("//")[2].partition("/")[0].rpartition("@")[2]
        self.name = f"The {role} server at {self._host or 'base_url'}"
        self._key = settings.api_key.get_secret_value().strip() if settings.api_key else ""
        if self.url == OPENAI_URL:
            self._key = self._key or os.environ.get("OPENAI_API_KEY", "").strip()
        self._session: aiohttp.ClientSession | None = None

    async def warm(self) -> None:
        """Open a connection. Any answer will do: not every key or server can list models."""
        timeout = aiohttp.ClientTimeout(total=WARM_UP_SECONDS)
        async with self._request("GET", "/models", timeout=timeout) as response:
            await response.read()

    @asynccontextmanager
    async def post(self, path: str, **options: Any) -> AsyncIterator[aiohttp.ClientResponse]:
        async with self._request("POST", path, **options) as response:
            if response.status >= 300:
                cause = f": {REFUSALS[response.status]}" if response.status in REFUSALS else ""
                raise AudioError(f"{self.name} answered with HTTP {response.status}{cause}.")
            yield response

    async def aclose(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    @asynccontextmanager
    async def _request(
        self, method: str, path: str, **options: Any
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        try:
            self._session = session = self._session or self._open()
            try:
                response = await session.request(method, self.url + path, **options)
            except aiohttp.ServerDisconnectedError:
                # The server closed an idle connection just as it was taken from the pool.
                response = await session.request(method, self.url + path, **options)
            async with response:
                yield response
        except ValueError:
            raise AudioError(f"{self.name} has a base_url or api_key that is not valid.") from None
        except (aiohttp.ClientError, OSError) as error:
            raise AudioError(f"{self.name} cannot be reached ({type(error).__name__}).") from None

    def _open(self) -> aiohttp.ClientSession:
        if self.url == OPENAI_URL and not self._key:
            raise AudioError(f"{self.name} needs an api_key, or OPENAI_API_KEY to be set.")
        # aiohttp's trust_env would look the proxy up again, in a thread, for each request.
        scheme, host = urlsplit(self.url).scheme, urlsplit(self.url).hostname or ""
        direct = host in ("localhost", "127.0.0.1", "::1") or proxy_bypass(host)
        return open_session(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else None,
            proxy=None if direct else getproxies().get(scheme),
        )
