"""One attempt at a reply from an OpenAI-compatible server."""

import asyncio
import json
import os
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import aiohttp

from holdless.web import (
    OPENAI_URL,
    WarmSession,
    excerpt,
    host_of,
    proxy_for,
    read_up_to,
    retry_after,
)
from subagents.chat.faults import BadReply, BadRequest, ContextOverflow, PassingFault
from subagents.chat.reply import BrokenArguments, ReplyParser
from subagents.chat.settings import ModelSettings
from subagents.chat.sse import DONE, DocumentReader
from subagents.chat.types import ChatEvent, ChatRequest
from subagents.errors import ModelError

MAX_RESPONSE_BYTES = 16 * 1024 * 1024
_PROBE_SECONDS = 5.0
_TRAILER_SECONDS = 0.25
_ERROR_BYTES = 8192
_DISPENSABLE_FIELDS = ("stream_options", "tool_choice")
_OVERFLOW = re.compile(r"context[ _](length|size|window)|too (long|many tokens)", re.IGNORECASE)


class CompatibleModel:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._url = urlsplit(settings.base_url or OPENAI_URL)
        self._key = settings.api_key.get_secret_value().strip() if settings.api_key else ""
        if not settings.base_url:
            self._key = self._key or os.environ.get("OPENAI_API_KEY", "").strip()
        self._name = f"The model {settings.model} at {host_of(self._url.geturl())}"
        if not self._key and self._url.hostname == urlsplit(OPENAI_URL).hostname:
            raise ModelError(f"{self._name} needs a key: set its api_key.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError(f"{self._name} has an api_key with characters that no key has.")
        self._refused_fields: set[str] = set()
        self._session = WarmSession()

    async def start(self) -> None:
        """Open a connection and learn whether the key is taken, without asking for a reply."""
        try:
            async with asyncio.timeout(_PROBE_SECONDS), self._send("GET", "models") as response:
                body = await read_up_to(response, MAX_RESPONSE_BYTES)
        except (aiohttp.ClientError, TimeoutError) as error:
            raise self._unreachable(error) from None
        # A key restricted to completions may not list models.
        if response.status in (401, 403) and b"scope" not in body:
            raise self._key_refused()

    async def stream(self, request: ChatRequest) -> AsyncGenerator[ChatEvent, None]:
        used_ids = [message.get("tool_call_id", "") for message in request.messages]
        tools = {tool.name for tool in request.tools}
        parser = ReplyParser(self._settings.model or "", tools, used_ids)
        try:
            async with await self._open(request) as response, aclosing(_read(response)) as chunks:
                async for chunk in chunks:
                    self._check(chunk)
                    for event in parser.feed(chunk):
                        yield event
                    if parser.finished or chunk is DONE:
                        break
                else:
                    raise PassingFault(f"{self._name} broke off its reply.")
                # Some servers say `stop` after each of several tool calls.
                for event in await self._trailer(chunks, parser):
                    yield event
            for call in parser.calls():
                yield call
        except (aiohttp.ClientError, TimeoutError) as error:
            raise self._unreachable(error) from None
        except BrokenArguments:
            raise BadReply(f"{self._name} wrote a tool call that is not valid JSON.") from None
        except (ValueError, TypeError, AttributeError, KeyError, RecursionError):
            raise PassingFault(f"{self._name} did not answer with a chat completion.") from None
        if parser.usage is not None:
            yield parser.usage

    async def aclose(self) -> None:
        await self._session.aclose()

    async def _trailer(
        self, chunks: AsyncGenerator[Any, None], parser: ReplyParser
    ) -> list[ChatEvent]:
        """Read on briefly: usage comes last, and only a drained connection is used again."""
        events: list[ChatEvent] = []
        with suppress(TimeoutError, ValueError, aiohttp.ClientError):
            async with asyncio.timeout(_TRAILER_SECONDS) as deadline:
                async for chunk in chunks:
                    if more := list(parser.feed(chunk)):
                        events += more
                        deadline.reschedule(asyncio.get_running_loop().time() + _TRAILER_SECONDS)
        return events

    async def _open(self, request: ChatRequest) -> aiohttp.ClientResponse:
        while True:
            body = self._body(request)
            response: aiohttp.ClientResponse = await self._send("POST", "chat/completions", body)
            if response.status == 200:
                return response
            async with response:
                said = (await read_up_to(response, _ERROR_BYTES)).decode(errors="replace")
            refused = [name for name in _DISPENSABLE_FIELDS if name in said and name in body]
            if response.status not in (400, 422) or not refused:
                raise self._refusal(response, said)
            self._refused_fields.add(refused[0])

    def _body(self, request: ChatRequest) -> dict[str, Any]:
        body: dict[str, Any] = {
            "model": self._settings.model,
            "stream": True,
            "stream_options": {"include_usage": True},
            **self._settings.options,
            "messages": list(request.messages),
        }
        if not body["stream"]:
            del body["stream_options"]
        if request.tools:
            body["tools"] = [
                {
                    "type": "function",
                    "function": {
                        "name": tool.name,
                        "description": tool.description,
                        "parameters": tool.parameters,
                    },
                }
                for tool in request.tools
            ]
            if request.tool_choice != "auto":
                body["tool_choice"] = request.tool_choice
        else:
            body.pop("parallel_tool_calls", None)
        return {k: v for k, v in body.items() if v is not None and k not in self._refused_fields}

    def _send(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        url = self._url._replace(path=f"{self._url.path.rstrip('/')}/{path}").geturl()
        keyed = self._key and not self._url.username
        return self._session.get().request(
            method,
            url,
            json=body,
            headers={"Authorization": f"Bearer {self._key}"} if keyed else None,
            proxy=proxy_for(url),
            allow_redirects=False,
        )

    def _check(self, chunk: dict[str, Any]) -> None:
        ended_badly = any(c.get("finish_reason") == "error" for c in chunk.get("choices") or ())
        if chunk.get("error") or ended_badly or "error" in (chunk.get("object"), chunk.get("type")):
            raise PassingFault(f"{self._name} failed in mid-reply: {self._quote(chunk)}.")

    def _refusal(self, response: aiohttp.ClientResponse, said: str) -> ModelError:
        if response.status in (401, 403):
            return self._key_refused()
        try:
            quoted = self._quote(json.loads(said))
        except ValueError:
            quoted = response.reason or "no reason given"
        message = f"{self._name} answered {response.status}: {quoted}."
        if response.status in (408, 409, 429) or response.status >= 500:
            return PassingFault(message, retry_after(response))
        if response.status == 413 or _OVERFLOW.search(said):
            return ContextOverflow(message)
        if "tool_use_failed" in said:
            return BadReply(message)
        return BadRequest(message) if response.status in (400, 422) else ModelError(message)

    def _quote(self, error: Any) -> str:
        while isinstance(error, dict) and (inner := error.get("error") or error.get("message")):
            error = inner
        in_url = [self._url.password or "", *(value for _, value in parse_qsl(self._url.query))]
        return excerpt(str(error), [self._key, *in_url]).rstrip(".")

    def _key_refused(self) -> ModelError:
        cause = "refused its api_key" if self._key else "needs a key: set its api_key"
        return ModelError(f"{self._name} {cause}.")

    def _unreachable(self, error: Exception) -> ModelError:
        if isinstance(error, aiohttp.InvalidURL | aiohttp.NonHttpUrlClientError):
            return ModelError(f"The model {self._settings.model} needs an http(s) base_url.")
        if isinstance(error, aiohttp.ClientSSLError):
            return ModelError(f"{self._name} failed the TLS handshake.")
        if isinstance(error, aiohttp.ClientConnectorError | TimeoutError):
            return PassingFault(f"{self._name} cannot be reached.")
        return PassingFault(f"{self._name} dropped the connection.", wait=0)


async def _read(response: aiohttp.ClientResponse) -> AsyncGenerator[Any, None]:
    reader = DocumentReader()
    received = 0
    async for data in response.content.iter_any():
        received += len(data)
        if received > MAX_RESPONSE_BYTES:
            raise ValueError("the response is too large")
        for document in reader.feed(data):
            yield document
    for document in reader.finish():
        yield document
