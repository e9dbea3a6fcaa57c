"""Keeps a huge MCP message from the SDK, which would parse all of it on the event loop.

An error takes the place of such an answer. The SDK limits only server-sent events by itself.
"""

import codecs
import re
from collections.abc import AsyncIterator
from typing import Any

import httpx2

TOO_LARGE = -31_999
"""The code of that error, outside the range that JSON-RPC reserves."""
ENCODING = "holdless_mcp"
"""UTF-8, for a server's standard output. A codec is the SDK's one way into that stream."""
MAX_BYTES, MAX_COMMAS = 16 * 2**20, 50_000
"""A picture is long but quickly read. It is the number of values that takes time."""

_END_BYTES = 200
_ID, _VERSION = rb'"id"\s*:\s*(\d+|"[^"\\]*")', rb'"jsonrpc"\s*:\s*"2.0"'
_ID_FIRST = re.compile(rb"^\s*\{\s*(?:%s\s*,\s*)?%s" % (_VERSION, _ID))
_ID_LAST = re.compile(rb"%s\s*(?:,\s*%s\s*)?\}\s*$" % (_ID, _VERSION))
_ERROR = b'{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":"Too large."}}'


class _Message:
    def __init__(self) -> None:
        self._kept = bytearray()
        self._commas = 0
        self._too_large = False

    def add(self, data: bytes) -> None:
        self._kept += data
        self._commas += data.count(b",")
        self._too_large |= len(self._kept) > MAX_BYTES or self._commas > MAX_COMMAS
        if self._too_large:
            del self._kept[_END_BYTES:-_END_BYTES]

    def whole(self) -> bytes:
        """One that is too large and answers no request is left out."""
        kept = bytes(self._kept)
        if not self._too_large:
            return kept
        found = _ID_FIRST.search(kept) or _ID_LAST.search(kept)
        return _ERROR % (found[1], TOO_LARGE) if found else b""


class _LineDecoder(codecs.IncrementalDecoder):
    def __init__(self, errors: str = "strict") -> None:
        super().__init__(errors)
        self._line = _Message()

    def decode(self, input: Any, final: bool = False) -> str:
        *ends, rest = bytes(input).split(b"\n")
        lines = []
        for end in ends:
            self._line.add(end)
            lines.append(self._line.whole())
            self._line = _Message()
        self._line.add(rest)
        return "".join(f"{line.decode(errors=self.errors)}\n" for line in lines if line)


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: httpx2.Response) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        message = _Message()
        async for data in self._response.aiter_bytes():
            message.add(data)
        yield message.whole()

    async def aclose(self) -> None:
        await self._response.aclose()


async def bound_body(response: httpx2.Response) -> None:
    """An event hook for the HTTP client."""
    if response.headers.get("Content-Type", "").lower().startswith("application/json"):
        sent = httpx2.Response(200, headers=response.headers, stream=response.stream)
        response.headers.pop("Content-Encoding", None)
        response.stream = _Body(sent)


_UTF8 = codecs.lookup("utf-8")
_CODEC = codecs.CodecInfo(_UTF8.encode, _UTF8.decode, incrementaldecoder=_LineDecoder)
codecs.register({ENCODING: _CODEC}.get)
