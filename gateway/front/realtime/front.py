"""A front that hears the caller's own voice and answers in its own."""

import asyncio
import base64
import contextlib
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from typing import Any

from audio.sound import Sound
from gateway.delegation.actions import AskFront, Cue
from gateway.front.realtime.request import response_create
from gateway.front.realtime.socket import ModelSocket, message_in
from gateway.front.realtime.spoken import SpokenReply
from gateway.front.types import CallLink, Front
from subagents.chat.reply import usage_of
from subagents.chat.settings import ModelSettings
from subagents.chat.types import (
    ChatEvent,
    ChatModel,
    ChatRequest,
    TextDelta,
    ToolCall,
    ToolNamed,
)
from subagents.errors import ModelError

_REPLIES_KEPT = 3
_CANCEL_SECONDS = 0.5
_LATE_CANCEL = "response_cancel_not_active"


class RealtimeFront(Front):
    """Falls back on `spare`, a text model, whose words a synthesiser then says."""

    def __init__(
        self, socket: ModelSocket, settings: ModelSettings, spare: ChatModel | None
    ) -> None:
        self._settings = settings
        self._spare = spare
        self._socket = socket
        self._socket.open_soon()
        self._replies: dict[int, SpokenReply] = {}

    def join(self, link: CallLink) -> None:
        self._link = link

    async def reply(
        self, ask: AskFront, turn_audio: Sound | None
    ) -> AsyncGenerator[ChatEvent, None]:
        request = ask.request
        seconds = request.first_output_seconds or 3.0
        share = seconds / (1 + len(self._settings.fallback))
        async with aclosing(self._respond(ask.reply, request, turn_audio)) as response:
            try:
                async with asyncio.timeout(share):
                    first = await anext(response, None)
            except (ModelError, TimeoutError) as failure:
                why = str(failure) or str(self._socket.error("did not answer in time"))
                if self._spare is None:
                    raise ModelError(why) from None
                self._link.trouble(why)
                rest = self._spare.stream(replace(request, first_output_seconds=seconds - share))
            else:
                if first is None:
                    return
                yield first
                rest = response
            async with aclosing(rest):
                async for event in rest:
                    yield event

    def audio(self, cue: Cue, rate: int) -> AsyncGenerator[Sound, None] | None:
        spoken = self._replies.get(cue.reply or 0)
        return spoken.audio(cue.text, rate) if spoken else None

    async def aclose(self) -> None:
        await self._socket.aclose()

    async def _respond(
        self, reply: int, request: ChatRequest, turn_audio: Sound | None
    ) -> AsyncGenerator[ChatEvent, None]:
        spoken = self._replies[reply] = SpokenReply()
        self._replies = dict(list(self._replies.items())[-_REPLIES_KEPT:])
        tag = f"reply_{reply}"
        create = await asyncio.to_thread(
            response_create, tag, request, turn_audio, self._settings.context_tokens
        )
        try:
            response_id = await self._begin(tag, create)
        except ModelError:
            # Nobody reads the socket between turns, so this is where its loss shows.
            response_id = await self._begin(tag, create)
        done = False
        try:
            while not done:
                event = await self._receive(tag)
                if event.get("response_id", event.get("response", {}).get("id")) == response_id:
                    done = event["type"] == "response.done"
                    for output in self._translate(event, spoken):
                        yield output
        except (asyncio.CancelledError, GeneratorExit):
            if not done:
                await self._cancel(response_id)
            raise
        finally:
            spoken.end()

    async def _begin(self, tag: str, create: dict[str, Any]) -> str:
        await self._socket.send(create)
        while True:
            event = await self._receive(tag)
            if event.get("type") == "response.created":
                response = event["response"]
                if (response.get("metadata") or {}).get("holdless", tag) == tag:
                    return str(response["id"])
                await self._cancel(response["id"])

    async def _receive(self, tag: str) -> dict[str, Any]:
        """An error that names no request is the session's, so the next reply gets a new one."""
        event = await self._socket.receive()
        error = event.get("error") if event.get("type") == "error" else None
        if not isinstance(error, dict) or error.get("code") == _LATE_CANCEL:
            return event
        if not error.get("event_id"):
            await self._socket.aclose()
        elif error["event_id"] != tag:
            return event
        raise self._socket.refusal(event)

    async def _cancel(self, response_id: str) -> None:
        with contextlib.suppress(ModelError, TimeoutError):
            async with asyncio.timeout(_CANCEL_SECONDS):
                cancel = {"type": "response.cancel", "response_id": response_id}
                await self._socket.send({**cancel, "event_id": f"cancel_{response_id}"})

    def _translate(self, event: dict[str, Any], spoken: SpokenReply) -> list[ChatEvent]:
        item = event.get("item", {})
        match event["type"]:
            case "response.output_audio.delta":
                spoken.add_audio(base64.b64decode(event["delta"]))
            case "response.output_audio_transcript.delta" | "response.output_text.delta":
                spoken.transcript += event["delta"]
                return [TextDelta(event["delta"])]
            case "response.output_audio_transcript.done":
                spoken.end_transcript()
                spoken.transcript += " "
                return [TextDelta(" ")]
            case "response.output_item.added" if item.get("type") == "function_call":
                return [ToolNamed(item["name"])]
            case "response.output_item.done" if item.get("type") == "function_call":
                return [ToolCall(item.get("call_id", ""), item["name"], _arguments(item))]
            case "response.done":
                return self._conclusion(event["response"])
        return []

    def _conclusion(self, response: dict[str, Any]) -> list[ChatEvent]:
        why = message_in(response.get("status_details"))
        if response.get("status") == "failed" or why == "content_filter":
            raise self._socket.error("failed to respond", why)
        usage = usage_of(self._socket.model, response.get("usage") or {}, "input", "output")
        return [usage] if usage else []


def _arguments(item: dict[str, Any]) -> dict[str, Any]:
    """Broken arguments become none: an agent then gets the caller's words, and a tool asks."""
    try:
        arguments = json.loads(item.get("arguments") or "{}")
    except ValueError:
        return {}
    return arguments if isinstance(arguments, dict) else {}
