"""An OpenAI-compatible speech server: its address, credentials and refusals."""

import json
import logging
import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

import aiohttp

from audio.errors import AudioError
from audio.settings import ProviderSettings
from holdless.shutdowns import is_openai, shutdown_of
from holdless.web import (
    OPENAI_URL,
    WarmSession,
    excerpt,
    host_of,
    is_azure,
    proxy_for,
    read_up_to,
    retry_after,
)

logger = logging.getLogger(__name__)

KEEP_ALIVE_SECONDS = 120
"""How long a connection that has been used is taken to be open still."""
WARM_UP_SECONDS = 10
MOST_ANSWER_BYTES = 1 << 20
_SHORTEST_SECRET_QUERY = 20
_CAUSES = {
    401: "it did not accept the API key",
    403: "the API key may not use it",
    404: "it knows no such route or model",
    429: "it is over its rate limit or quota",
}


def has_openai_models(settings: ProviderSettings) -> bool:
    """Whether a model's name means there what it means in the `openai` package."""
    return is_openai(settings.base_url) or is_azure(settings.base_url)


class Endpoint:
    """Every failure is an `AudioError` that names `role` and the host. Callers set deadlines."""

    def __init__(self, settings: ProviderSettings, role: str) -> None:
        base, _, query = (settings.base_url or OPENAI_URL).partition("?")
        self._base = re.sub("^ws", "http", base.rstrip("/"))
        if is_azure(base) and self._base.count("/") == 2:
            self._base += "/openai/v1"
        self._query = dict(parse_qsl(query, keep_blank_values=True))
        self._query |= {name: value.get_secret_value() for name, value in settings.query.items()}
        self._model = settings.model
        self.name = f"The {role} server at {host_of(base) or 'base_url'}"
        key = settings.api_key.get_secret_value().strip() if settings.api_key else ""
        if self._base == OPENAI_URL:
            key = key or os.environ.get("OPENAI_API_KEY", "").strip()
        own = {name.lower(): v.get_secret_value().strip() for name, v in settings.headers.items()}
        self._headers = {"authorization": f"Bearer {key}"} if key else {}
        if key and is_azure(base):
            self._headers["api-key"] = key
        self._headers |= own
        long_values = [v for v in self._query.values() if len(v) >= _SHORTEST_SECRET_QUERY]
        self._secrets = [key, *own.values(), *long_values]
        self._session = WarmSession()

    def url(self, path: str = "") -> str:
        return self._base + path + (f"?{urlencode(self._query)}" if self._query else "")

    def realtime_url(self, query: dict[str, str]) -> str:
        """Azure's dated API has one Realtime route, and takes the deployment in the query."""
        base = self._base
        dated = re.fullmatch(r"(.*/openai)(?:/deployments/([^/]+))?", base)
        if dated and "api-version" in self._query:
            base, query = dated[1], query | {"deployment": dated[2] or self._model or ""}
            query.pop("model", None)
        return f"{base}/realtime?{urlencode(query | self._query)}"

    def headers(self) -> dict[str, str]:
        if self._base == OPENAI_URL and "authorization" not in self._headers:
            raise AudioError(f"{self.name} needs an api_key, or OPENAI_API_KEY to be set.")
        return self._headers

    async def start(self) -> bool:
        """Open a connection, and warn of a shutdown. False if the key or the model is in doubt.

        Doubt is no fault, since not every key or server can list models.
        """
        status, listing = await self.get("/models")
        listed = listing.get("data")
        entries = [e for e in listed if isinstance(e, dict)] if isinstance(listed, list) else []
        entry = next((each for each in entries if each.get("id") == self._model), {})
        if shutdown := shutdown_of(self._model, self._base, entry.get("shutdown_date")):
            logger.warning("%s", shutdown)
        if entries and not entry:
            status, entry = await self.get(f"/models/{self._model}")
        return status not in (401, 403) and "error" not in entry

    async def get(self, path: str) -> tuple[int, dict[str, Any]]:
        timeout = aiohttp.ClientTimeout(total=WARM_UP_SECONDS)
        async with self._request("GET", path, timeout=timeout) as response:
            return response.status, json_object(await read_up_to(response, MOST_ANSWER_BYTES))

    @asynccontextmanager
    async def post(self, path: str, **options: Any) -> AsyncIterator[aiohttp.ClientResponse]:
        async with self._request("POST", path, **options) as response:
            if response.status >= 300:
                body = await read_up_to(response, MOST_ANSWER_BYTES)
                error = self.refusal(response.status, body)
                error.retry_after = retry_after(response)
                raise error
            yield response

    def refusal(self, status: int, body: bytes) -> AudioError:
        cause = f": {_CAUSES[status]}" if status in _CAUSES else ""
        text = body.decode("utf-8-sig", "replace").strip()
        said = json_object(body) or ("" if text.startswith("<") else text)
        return self.failure(f"answered with HTTP {status}{cause}", said)

    def failure(self, what: str, said: object = None) -> AudioError:
        """`said` is the server's own error, as text or in any of the usual JSON shapes."""
        while isinstance(said, dict):
            said = next(filter(None, map(said.get, ("error", "message", "detail", "code"))), None)
        words = excerpt(str(said or ""), self._secrets).rstrip(".")
        return AudioError(f"{self.name} {what}." + (f" It said: {words}." if words else ""))

    def unreachable(self, error: Exception) -> AudioError:
        if isinstance(error, ValueError) and not isinstance(error, OSError):
            return self.failure("has a base_url, api_key or header that is not valid")
        return self.failure(f"cannot be reached ({type(error).__name__})")

    async def aclose(self) -> None:
        await self._session.aclose()

    @asynccontextmanager
    async def _request(
        self, method: str, path: str, **options: Any
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        options["headers"] = self.headers() | options.get("headers", {})
        try:
            session, options["proxy"] = self._session.get(), proxy_for(self._base)
            try:
                response = await session.request(method, self.url(path), **options)
            except aiohttp.ServerDisconnectedError:
                # The server closed an idle connection just as it was taken from the pool.
                response = await session.request(method, self.url(path), **options)
            async with response:
                yield response
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise self.unreachable(error) from None


def json_object(data: str | bytes) -> dict[str, Any]:
    """Empty if the data is anything else."""
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(data), dict):
            return found
    return {}
