"""What the HTTP clients of models, speech, tools and webhooks share."""

import re
import urllib.request
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import aiohttp

if TYPE_CHECKING:
    from websockets.http11 import Response

OPENAI_URL = "https://api.openai.com/v1"
_AZURE_HOST = r".+\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)"
_KEEP_ALIVE_SECONDS = 300
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_KEY_LIKE = re.compile(r"\b(?:sk|gsk|xai|pk|rk)[-_][\w*.-]{6,}|(?<=Bearer )\S+")
_ELISION = re.compile(r"[*…•]+|\.{3,}")
_TOKEN = re.compile(rf"(?:[\w+-]|{_ELISION.pattern})+")


def open_session(**options: Any) -> aiohttp.ClientSession:
    """Connections that stay open between requests. It keeps no cookies, as calls share it."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_KEEP_ALIVE_SECONDS),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=None, sock_connect=10),
        **options,
    )


class WarmSession:
    """A session that is opened on first use, and again after it was closed."""

    _session: aiohttp.ClientSession | None = None

    def get(self) -> aiohttp.ClientSession:
        self._session = self._session or open_session()
        return self._session

    async def aclose(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            await session.close()


def host_of(url: str) -> str:
    """The part of a URL that is fit for a message: no credentials, path or query."""
    return re.split("[/?#]", url.partition("//")[2])[0].rpartition("@")[2]


def is_azure(url: str | None) -> bool:
    return bool(re.fullmatch(_AZURE_HOST, host_of(url or "").lower().partition(":")[0]))


@lru_cache(maxsize=256)
def proxy_for(url: str) -> str | None:
    """The environment's proxy. aiohttp's `trust_env` would look it up on every request."""
    parts = urlsplit(url)
    if parts.hostname in _LOOPBACK or urllib.request.proxy_bypass(parts.hostname or ""):
        return None
    return urllib.request.getproxies().get(parts.scheme)


async def read_up_to(response: aiohttp.ClientResponse, limit: int) -> bytes:
    """The body, or a little over `limit` bytes of it."""
    body = bytearray()
    while len(body) <= limit and (chunk := await response.content.readany()):
        body += chunk
    return bytes(body)


def retry_after(response: "aiohttp.ClientResponse | Response") -> float | None:
    value = response.headers.get("Retry-After", "")
    return float(value) if re.fullmatch(r"\d{1,6}(\.\d+)?", value) else None


def excerpt(text: str, secrets: Iterable[str], limit: int = 300) -> str:
    """The start of what a server said, on one line, without any secret that it echoed."""
    # A header's value may be echoed without its scheme.
    forms = [form for each in secrets for form in (each, each.rpartition(" ")[2]) if len(form) >= 4]
    for form in forms:
        text = text.replace(form, "***")
    text = _KEY_LIKE.sub("***", text[: limit * 4])
    text = _TOKEN.sub(lambda found: "***" if _is_part(found[0], forms) else found[0], text)
    return " ".join(text.split())[:limit]


def _is_part(token: str, secrets: Sequence[str]) -> bool:
    """Servers echo a key's start or end: `ab12****yz89`. A plain word may match by chance."""
    return any(
        len(piece) >= 4
        and (piece != token or not piece.isalpha() or len(piece) >= 12)
        and (secret.startswith(piece) or secret.endswith(piece))
        for piece in _ELISION.split(token)
        for secret in secrets
    )
