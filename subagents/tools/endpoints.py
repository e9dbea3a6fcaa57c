"""Calls an HTTP tool. An argument is always one value, never part of the URL's structure."""

import json
from typing import Any
from urllib.parse import quote, unquote, urlencode, urlsplit, urlunsplit

import aiohttp
from yarl import URL

from holdless.web import excerpt, host_of, proxy_for, read_up_to
from subagents.catalog import FIELD, HttpTarget
from subagents.tools.faults import (
    MAX_RESULT_CHARACTERS,
    NotReached,
    Rejected,
    ToolFault,
    too_large,
)

_URL_SYNTAX = "%/:?&=@!$'()*+,;{}"
_WITHOUT_BODY = ("GET", "HEAD", "DELETE")
_MAX_BYTES = 4 * MAX_RESULT_CHARACTERS


async def call_endpoint(
    session: aiohttp.ClientSession, target: HttpTarget, arguments: dict[str, Any], key: str
) -> Any:
    """The response as JSON values, or else as text."""
    method = target.method.upper()
    in_url = {field[1] for field in FIELD.finditer(target.url)}
    rest = {name: value for name, value in arguments.items() if name not in in_url}
    in_query = method in _WITHOUT_BODY
    try:
        async with session.request(
            method,
            _url(target.url, arguments, rest if in_query else {}),
            json=None if in_query else rest,
            headers={**target.headers, "Idempotency-Key": key},
            proxy=proxy_for(target.url),
            allow_redirects=False,
        ) as response:
            body = await read_up_to(response, _MAX_BYTES)
    except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
        raise NotReached(f"{host_of(target.url)} cannot be reached.") from None
    except aiohttp.ClientError:
        raise ToolFault(f"{host_of(target.url)} dropped the connection.") from None
    text = _decoded(body, response.charset)
    if response.status >= 300:
        raise _refusal(response.status, text, target)
    if len(body) > _MAX_BYTES:
        raise too_large()
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _url(template: str, arguments: dict[str, Any], query: dict[str, Any]) -> URL:
    def filled(part: str) -> str:
        quoted = quote(part, _URL_SYNTAX)
        return FIELD.sub(lambda field: _segment(unquote(field[1]), arguments), quoted)

    pairs = [
        (name, _text(item))
        for name, value in query.items()
        for item in (value if isinstance(value, list) else [value])
        if item is not None
    ]
    parts = urlsplit(template)
    queries = filter(None, (filled(parts.query), urlencode(pairs, quote_via=quote)))
    url = urlunsplit((parts.scheme, parts.netloc, filled(parts.path), "&".join(queries), ""))
    return URL(url, encoded=True)


def _segment(name: str, arguments: dict[str, Any]) -> str:
    value = arguments.get(name)
    if value is None or _text(value) in ("", ".", ".."):
        raise Rejected(f"Correct the arguments: {name} needs a value.")
    return quote(_text(value), safe="")


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _decoded(body: bytes, charset: str | None) -> str:
    try:
        return body.decode(charset or "utf-8", errors="replace").removeprefix("\ufeff")
    except LookupError:
        return _decoded(body, None)


def _refusal(status: int, text: str, target: HttpTarget) -> ToolFault:
    answered = f"The endpoint answered {status}"
    if status == 429:
        return NotReached(f"{answered}.")
    if status in (401, 403, 307, 308):
        return Rejected(f"{answered}.")
    # A 302 or 303 is how some servers say that a POST has worked.
    if not 400 <= status < 500:
        return ToolFault(f"{answered}.")
    secrets = [*target.headers.values(), *URL(target.url).query.values()]
    return Rejected(f"{answered}: {excerpt(text, secrets)}")
