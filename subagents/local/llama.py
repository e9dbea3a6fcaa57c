"""Ask llama.cpp's server for text. Leaving a request early stops the work on it."""

import json
import math
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

import aiohttp

from subagents.chat.types import Message
from subagents.errors import ModelError
from subagents.local.process import ModelProcess

_TOP_TOKENS = 40
_STALLED = aiohttp.ClientTimeout(total=None, sock_connect=10, sock_read=300)


@dataclass(slots=True)
class Tally:
    """The tokens that a reply has cost so far."""

    read: int = 0
    written: int = 0


class Llama:
    def __init__(self, process: ModelProcess) -> None:
        self._process = process

    async def start(self) -> None:
        await self._process.socket(self)

    async def aclose(self) -> None:
        await self._process.release(self)

    async def write(
        self,
        messages: Sequence[Message],
        tally: Tally,
        *,
        limit: int,
        grammar: str = "",
        schema: dict[str, Any] | None = None,
    ) -> AsyncGenerator[str, None]:
        """Stream a reply, held to a GBNF grammar or a JSON Schema if one is given."""
        shape = {"json_schema": schema} if schema else {"grammar": grammar}
        body = {"messages": messages, "max_tokens": limit, **shape}
        async with aclosing(self._choices(body, tally)) as choices:
            async for choice in choices:
                if text := choice["delta"].get("content"):
                    yield text

    async def next_tokens(self, messages: Sequence[Message], tally: Tally) -> dict[str, float]:
        """The likeliest next tokens of a reply, which a last assistant message may have begun."""
        body = {
            "messages": messages,
            "max_tokens": 1,
            "logprobs": True,
            "top_logprobs": _TOP_TOKENS,
        }
        return {
            token["token"]: math.exp(token["logprob"])
            for choice in [choice async for choice in self._choices(body, tally)]
            for position in (choice.get("logprobs") or {}).get("content", ())
            for token in position["top_logprobs"]
        }

    async def _choices(self, body: dict[str, Any], tally: Tally) -> AsyncGenerator[Any, None]:
        body = {**body, "temperature": 0, "stream": True}
        socket = await self._process.socket(self)
        connector = aiohttp.UnixConnector(str(socket))
        try:
            async with (
                aiohttp.ClientSession(connector=connector, timeout=_STALLED) as session,
                session.post("http://localhost/v1/chat/completions", json=body) as response,
            ):
                if not response.ok:
                    _check(await response.json())
                async for line in response.content:
                    if line.startswith(b"data: {"):
                        chunk = _check(json.loads(line.removeprefix(b"data: ")))
                        if timings := chunk.get("timings"):
                            tally.read += timings["prompt_n"]
                            tally.written += timings["predicted_n"]
                        for choice in chunk["choices"]:
                            yield choice
        except (aiohttp.ClientError, TimeoutError) as error:
            raise ModelError("The local model stopped answering.") from error


def _check(chunk: Any) -> Any:
    if error := chunk.get("error"):
        raise ModelError(f"The local model refused a request: {error['message'].rstrip('.')}.")
    return chunk
