"""An OpenAI-compatible speech server, over warm connections."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp

from audio.errors import AudioError
from audio.settings import ProviderSettings
from holdless.web import OPENAI_URL, WarmSession, host_of, proxy_for

KEEP_ALIVE_SECONDS = 120
"""How long a connection that has been used is taken to be open still."""
WARM_UP_SECONDS = 10
_CAUSES = {
    401: "it did not accept the API key",
    403: "the API key may not use it",
    404: "it knows no such route or model",
    429: "it is over its rate limit or quota",
}


class Endpoint:
    """Every failure is an `AudioError` that names `role` and the host. Callers set deadlines."""

    def __init__(self, settings: ProviderSettings, role: str) -> None:
        self.url = (settings.base_url or OPENAI_URL).rstrip("/")
        self.name = f"The {role} server at {host_of(self.url) or 'base_url'}"
        self._key = settings.api_key.get_secret_value().strip() if settings.api_key else ""
        if self.url == OPENAI_URL:
            self._key = self._key or os.environ.get("OPENAI_API_KEY", "").strip()
        self._session = WarmSession()

    async def warm(self) -> None:
        """Open a connection. Any answer will do: not every key or server can list models."""
        timeout = aiohttp.ClientTimeout(total=WARM_UP_SECONDS)
        async with self._request("GET", "/models", timeout=timeout) as response:
            await response.read()

    @asynccontextmanager
    async def post(self, path: str, **options: Any) -> AsyncIterator[aiohttp.ClientResponse]:
        async with self._request("POST", path, **options) as response:
            if response.status >= 300:
                cause = f": {_CAUSES[response.status]}" if response.status in _CAUSES else ""
                raise AudioError(f"{self.name} answered with HTTP {response.status}{cause}.")
            yield response

    async def aclose(self) -> None:
        await self._session.aclose()

    @asynccontextmanager
    async def _request(
        self, method: str, path: str, **options: Any
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        if self.url == OPENAI_URL and not self._key:
            raise AudioError(f"{self.name} needs an api_key, or OPENAI_API_KEY to be set.")
        if self._key:
            options["headers"] = {
                **options.get("headers", {}),
                "Authorization": f"Bearer {self._key}",
            }
        try:
            session, options["proxy"] = self._session.get(), proxy_for(self.url)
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
