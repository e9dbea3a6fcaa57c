"""Where a model's requests go, with which credentials, and what a refusal from there means."""

import json
import os
import re
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import aiohttp

from holdless.shutdowns import is_openai
from holdless.web import OPENAI_URL, WarmSession, excerpt, host_of, is_azure, proxy_for
from subagents.chat.faults import BadReply, BadRequest, ContextOverflow, PassingFault
from subagents.chat.settings import ModelSettings
from subagents.errors import ModelError
from subagents.runs.fingerprint import digest

_OVERFLOW = re.compile(r"context[ _](length|size|window)|too (long|many tokens)", re.IGNORECASE)
_BAD_REPLY = re.compile("tool_use_failed|stopped at (max_output_tokens|content_filter)")
_BAD_KEY = re.compile(r"api[ _]key", re.IGNORECASE)


class Server:
    def __init__(self, settings: ModelSettings) -> None:
        url = urlsplit(settings.base_url or OPENAI_URL)
        azure = is_azure(settings.base_url)
        path = url.path.rstrip("/") or ("/openai/v1" if azure else "")
        query = {name: value.get_secret_value() for name, value in settings.query.items()}
        self.url = url._replace(
            path=path, query="&".join(filter(None, [url.query, urlencode(query)]))
        )
        self._model = settings.model
        self._session = WarmSession()
        self.host = host_of(url.geturl())
        self.name = f"The model {settings.model} at {self.host}"
        self.is_openai = azure or is_openai(settings.base_url)
        """OpenAI's own, or Azure's."""
        self.has_responses = self.is_openai and "/deployments/" not in path
        self.mark = digest(self.host, path, settings.model or "")[:12]
        """Tells this model at this server from any other, and gives no address away."""

        key = settings.api_key.get_secret_value().strip() if settings.api_key else ""
        if not settings.base_url:
            key = key or os.environ.get("OPENAI_API_KEY", "").strip()
        if not (key.isascii() and key.isprintable()):
            raise ModelError(f"{self.name} has an api_key with characters that no key has.")
        own = {name.lower(): value.get_secret_value() for name, value in settings.headers.items()}
        if not (key or "authorization" in own) and is_openai(settings.base_url):
            raise ModelError(f"{self.name} needs a key: set its api_key.")
        # Azure's versioned endpoints take only Entra's three-part tokens as bearers.
        if key and azure and not path.endswith("/v1") and key.count(".") != 2:
            own.setdefault("api-key", key)
        elif key and not url.username:
            own.setdefault("authorization", f"Bearer {key}")
        self.headers = own
        in_url = (value for _, value in parse_qsl(self.url.query))
        self.secrets = [key, url.password or "", *own.values(), *in_url]

    def send(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        url = self.url._replace(path=f"{self.url.path}/{path}").geturl()
        return self._session.get().request(
            method,
            url,
            json=body,
            headers=self.headers,
            proxy=proxy_for(url),
            allow_redirects=False,
        )

    async def aclose(self) -> None:
        await self._session.aclose()

    def refuses_key(self, status: int, said: str) -> bool:
        """Gemini and xAI answer a wrong key with a 400."""
        return status in (401, 403) or (status == 400 and bool(_BAD_KEY.search(said)))

    def refusal(self, status: int, said: str, wait: float | None = None) -> ModelError:
        quoted = "no reason given" if not said or said.lstrip().startswith("<") else said
        with suppress(ValueError, RecursionError):
            quoted = json.loads(said)
        message = f"{self.name} answered {status}: {self._quote(quoted)}."
        if self.refuses_key(status, said):
            cause = (
                "refused its api_key" if self.headers else "needs a key: set its api_key. It said"
            )
            return ModelError(f"{self.name} {cause}: {self._quote(quoted)}.")
        return fault_for(status, message, said, wait)

    def failure(self, error: Any) -> ModelError:
        """For an error that came inside a stream."""
        message = f"{self.name} failed in mid-reply: {self._quote(error)}."
        return _fault(message, str(error), PassingFault(message))

    def unreachable(self, error: Exception) -> ModelError:
        if isinstance(error, aiohttp.InvalidURL | aiohttp.NonHttpUrlClientError):
            return ModelError(f"The model {self._model} needs an http(s) base_url.")
        if isinstance(error, aiohttp.ClientSSLError):
            return ModelError(f"{self.name} failed the TLS handshake.")
        if isinstance(error, aiohttp.ClientConnectorError | TimeoutError):
            return PassingFault(f"{self.name} cannot be reached.")
        return PassingFault(f"{self.name} dropped the connection.", wait=0)

    def _quote(self, error: Any) -> str:
        if isinstance(error, list) and error:  # Gemini wraps its error in a list.
            error = error[0]
        while isinstance(error, dict) and (inner := error.get("error") or error.get("message")):
            error = inner
        return excerpt(str(error), self.secrets).rstrip(".")


def fault_for(status: int, message: str, said: str, wait: float | None) -> ModelError:
    """What an error status means, from any provider."""
    if status in (408, 409, 429) or status >= 500:
        return _fault(message, said, PassingFault(message, wait), may_overflow=False)
    if status == 413:
        return ContextOverflow(message)
    return _fault(message, said, (BadRequest if status in (400, 422) else ModelError)(message))


def _fault(
    message: str, said: str, otherwise: ModelError, *, may_overflow: bool = True
) -> ModelError:
    if "insufficient_quota" in said:
        return ModelError(message)
    if may_overflow and _OVERFLOW.search(said):
        return ContextOverflow(message)
    return BadReply(message) if _BAD_REPLY.search(said) else otherwise
