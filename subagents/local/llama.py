"""Ask llama.cpp's server for text. Leaving a request early stops the work on it."""

import asyncio
import hashlib
import json
import math
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import aiohttp

from holdless.queues import LANGUAGE_MODEL
from subagents.chat.faults import ContextOverflow
from subagents.chat.types import Message
from subagents.errors import ModelError
from subagents.local.process import ModelProcess

_TOP_TOKENS = 40
_SAVED_PROMPTS = 16
_STALLED = aiohttp.ClientTimeout(total=None, sock_connect=10, sock_read=300)


@dataclass(slots=True)
class Tally:
    """The tokens that a reply has cost so far."""

    read: int = 0
    written: int = 0


@dataclass(frozen=True, slots=True)
class Facts:
    parameters: int
    abilities: dict[str, bool]
    """What the chat template can put into a prompt, as llama.cpp found by trying."""


class Llama:
    def __init__(self, process: ModelProcess) -> None:
        self._process = process
        self._facts: Facts | None = None

    async def start(self) -> None:
        await self._process.loaded(self)

    async def aclose(self) -> None:
        await self._process.release(self)

    async def facts(self) -> Facts:
        if self._facts is None:
            async with self._send("/v1/models") as models, self._send("/props") as props:
                [model] = _check(await models.json())["data"]
                abilities = _check(await props.json())["chat_template_caps"]
            self._facts = Facts(model["meta"]["n_params"], abilities)
        return self._facts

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

    async def read_ahead(self, messages: Sequence[Message], **fields: Any) -> None:
        """Bring a prompt into the server's cache: from disk, if an earlier start has read it."""
        folder = (await self._process.loaded(self)).prompts
        name = hashlib.sha256(json.dumps([*messages, *fields.items()]).encode()).hexdigest()[:24]
        restored = folder is not None and await self._move_slot("restore", name)
        async for _ in self.chunks({**fields, "messages": messages, "max_tokens": 1, "id_slot": 0}):
            pass
        if folder is not None:
            partial = f"{name}.{secrets.token_hex(4)}"
            saved = not restored and await self._move_slot("save", partial)
            await asyncio.to_thread(_keep, folder / (partial if saved else name), folder / name)
        # A prompt reaches the cache when another one takes its slot, which restoring does not do.
        # That one must not share the template's header, or the next request would settle for it.
        async with self._send("/completion", {"prompt": ".", "n_predict": 1, "id_slot": 0}):
            pass

    async def chunks(self, body: dict[str, Any]) -> AsyncGenerator[Any, None]:
        """Stream a chat completion as the server sends it."""
        body = {**body, "messages": _as_text(body["messages"]), "stream": True}
        async with self._send("/v1/chat/completions", body) as response:
            if not response.ok:
                _check(await response.json())
            async for line in response.content:
                if line.startswith(b"data: {"):
                    yield _check(json.loads(line.removeprefix(b"data: ")))

    async def _move_slot(self, action: str, file: str) -> bool:
        async with self._send(f"/slots/0?action={action}", {"filename": file}) as response:
            return response.ok

    async def _choices(self, body: dict[str, Any], tally: Tally) -> AsyncGenerator[Any, None]:
        async with aclosing(self.chunks({**body, "temperature": 0})) as chunks:
            async for chunk in chunks:
                if timings := chunk.get("timings"):
                    tally.read += timings["prompt_n"]
                    tally.written += timings["predicted_n"]
                for choice in chunk["choices"]:
                    yield choice

    @asynccontextmanager
    async def _send(self, path: str, body: object = None) -> AsyncIterator[aiohttp.ClientResponse]:
        loaded = await self._process.loaded(self)
        connector = aiohttp.UnixConnector(str(loaded.socket))
        try:
            async with (
                aiohttp.ClientSession(connector=connector, timeout=_STALLED) as session,
                session.request(
                    "POST" if body else "GET", f"http://localhost{path}", json=body
                ) as response,
            ):
                with LANGUAGE_MODEL.request():
                    yield response
        except (aiohttp.ClientError, TimeoutError) as error:
            await self._process.notice_crash(loaded)
            raise ModelError("The local model stopped answering.") from error


def _as_text(messages: Sequence[Message]) -> Any:
    """llama.cpp would take `<|im_end|>` for the end of a turn, and refuses a lone surrogate."""
    spelled = json.dumps(messages, ensure_ascii=False)
    return json.loads(spelled.encode(errors="ignore").replace(b"<|", b"< |"))


def _keep(written: Path, target: Path) -> None:
    """Put a saved prompt in its place, and drop those that have gone longest unused."""
    with suppress(OSError):
        written.replace(target).touch()
        files = sorted(target.parent.iterdir(), key=lambda file: -file.stat().st_mtime)
        for stale in files[_SAVED_PROMPTS:]:
            stale.unlink()


def _check(chunk: Any) -> Any:
    if error := chunk.get("error"):
        fault = ContextOverflow if error.get("type") == "exceed_context_size_error" else ModelError
        raise fault(f"The local model refused a request: {error['message'].rstrip('.')}.")
    return chunk
