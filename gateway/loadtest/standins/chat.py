"""The stand-in for chat completions. Each model answers as its script says."""

import inspect
import json
import time
import uuid
from collections import deque
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web

from gateway.loadtest.standins.steps import (
    Call,
    Delta,
    Disconnect,
    HttpError,
    Raw,
    Step,
    suffer,
    wait_for,
)
from subagents.chat.types import Message


@dataclass(slots=True)
class Prompt:
    """One request, as a script sees it."""

    body: dict[str, Any]
    time: float = field(default_factory=time.monotonic)

    @property
    def model(self) -> str:
        return str(self.body.get("model"))

    @property
    def messages(self) -> list[Message]:
        return list(self.body.get("messages", []))

    @property
    def tools(self) -> list[str]:
        return [tool["function"]["name"] for tool in self.body.get("tools") or ()]

    @property
    def tool_choice(self) -> Any:
        return self.body.get("tool_choice", "auto")

    @property
    def system(self) -> str:
        return "\n".join(self.texts("system"))

    @property
    def said(self) -> str:
        """The last user message."""
        return next(reversed(self.texts("user")), "")

    @property
    def result(self) -> str | None:
        """The tool result that the history ends with, if it ends with one."""
        last = self.messages[-1]
        return _text(last) if last.get("role") == "tool" else None

    def texts(self, role: str) -> list[str]:
        return [_text(message) for message in self.messages if message.get("role") == role]


Reply = Step | Iterable[Step] | AsyncIterable[Step] | None
Script = Callable[[Prompt], Reply | Awaitable[Reply]]


class ChatStandIn:
    def __init__(self, keep: int) -> None:
        self.scripts: dict[str, Script] = {}
        """By model name."""
        self.prompts: deque[Prompt] = deque(maxlen=keep)
        self.script_errors: deque[Exception] = deque(maxlen=100)

    def asked(self, model: str) -> list[Prompt]:
        return [prompt for prompt in self.prompts if prompt.model == model]

    async def handle(self, request: web.Request) -> web.StreamResponse:
        prompt = Prompt(await request.json())
        self.prompts.append(prompt)
        if prompt.model not in self.scripts:
            return HttpError(404, message=f"The model {prompt.model} does not exist.").response()
        reply = _Reply(request, prompt)
        try:
            async for step in _steps(self.scripts[prompt.model](prompt)):
                if ending := await reply.take(step):
                    return ending[0]
            return await reply.finish()
        except ConnectionError:
            return reply.stream
        except Exception as error:
            self.script_errors.append(error)
            return await reply.fail(HttpError(500, message=f"The script raised {error!r}."))


class _Reply:
    def __init__(self, request: web.Request, prompt: Prompt) -> None:
        self.stream = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        self._request, self._prompt = request, prompt
        self._head = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": 0, "model": prompt.model}
        self._text = ""
        self._calls: list[dict[str, Any]] = []
        self._finished = False

    async def take(self, step: Step) -> list[web.StreamResponse]:
        """Act one step out. The list holds the response if the step ended it."""
        if isinstance(step, str):
            self._text += step
            await self._delta({"role": "assistant", "content": step})
        elif isinstance(step, Call):
            await self._call(step)
        elif isinstance(step, Delta):
            await self._delta(step.delta, step.finish_reason)
        elif isinstance(step, Raw):
            await self._write(step.data)
        elif isinstance(step, HttpError):
            return [await self.fail(step)]
        elif isinstance(step, Disconnect):
            await suffer(step, self._request)
            return [self.stream]
        else:
            await wait_for(step)
        return []

    async def fail(self, error: HttpError) -> web.StreamResponse:
        if not self.stream.prepared:
            return error.response()
        await self._write(error.body())
        return self.stream

    async def finish(self) -> web.StreamResponse:
        reason = "tool_calls" if self._calls else "stop"
        asked, given = len(self._prompt.messages) * 20, len(self._text) // 4 + 1
        usage = {"prompt_tokens": asked, "completion_tokens": given, "total_tokens": asked + given}
        if not self._prompt.body.get("stream"):
            message = {
                "role": "assistant",
                "content": self._text,
                "tool_calls": self._calls or None,
            }
            choices = [{"index": 0, "message": message, "finish_reason": reason}]
            whole = {"object": "chat.completion", "choices": choices, "usage": usage}
            return web.json_response(self._head | whole)
        if not self._finished:
            await self._delta({}, reason)
        if (self._prompt.body.get("stream_options") or {}).get("include_usage"):
            await self._chunk(choices=[], usage=usage)
        await self._write("data: [DONE]\n\n")
        return self.stream

    async def _call(self, call: Call) -> None:
        text = call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)
        head = {"id": call.id or f"call_{uuid.uuid4().hex[:24]}", "type": "function"}
        index = {"index": len(self._calls)}
        self._calls.append(head | {"function": {"name": call.name, "arguments": text}})
        named = index | head | {"function": {"name": call.name, "arguments": ""}}
        await self._delta({"role": "assistant", "tool_calls": [named]})
        await wait_for(call.pause)
        await self._delta({"tool_calls": [index | {"function": {"arguments": text}}]})

    async def _delta(self, delta: dict[str, Any], finish_reason: str | None = None) -> None:
        self._finished |= finish_reason is not None
        await self._chunk(choices=[{"index": 0, "delta": delta, "finish_reason": finish_reason}])

    async def _chunk(self, **fields: Any) -> None:
        await self._write(self._head | {"object": "chat.completion.chunk"} | fields)

    async def _write(self, data: dict[str, Any] | str) -> None:
        if self._prompt.body.get("stream"):
            await self.stream.prepare(self._request)
            text = data if isinstance(data, str) else f"data: {json.dumps(data)}\n\n"
            await self.stream.write(text.encode())


async def _steps(reply: Reply | Awaitable[Reply]) -> AsyncIterator[Step]:
    ready: Reply = await reply if inspect.isawaitable(reply) else reply
    if isinstance(ready, AsyncIterable):
        async for step in ready:
            yield step
    elif isinstance(ready, Iterable) and not isinstance(ready, str):
        for step in ready:
            yield step
    elif ready is not None:
        yield ready


def _text(message: Message) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)
