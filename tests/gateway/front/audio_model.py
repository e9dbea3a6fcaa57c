"""Stand-in Realtime and Live servers. Every event, either way, must fit the openai models."""

import asyncio
import base64
import contextlib
import itertools
import json
import os
import re
import time
from pathlib import Path
from typing import get_args
from urllib.parse import parse_qs, urlsplit

import numpy as np
from openai.types import live, realtime
from pydantic import BaseModel, TypeAdapter
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from audio.sound import Sound
from tests.support.line import desk
from tests.support.scripts import Call, specialist

RATE = 24_000
KEY = "the-right-key"
PAUSE = np.zeros(RATE // 5, np.int16)
DELEGATE, DROP, FILTER = object(), object(), object()


def error(message, code="invalid_value"):
    return {
        "type": "error",
        "error": {"type": "invalid_request_error", "code": code, "message": message},
    }


def refuse_unknown_fields(value):
    """The package's models let them through, and the services do not."""
    if isinstance(value, BaseModel):
        if value.model_extra:
            raise ValueError(f"Unknown parameter: {', '.join(value.model_extra)}.")
        value = list(vars(value).values())
    for each in value if isinstance(value, list) else ():
        refuse_unknown_fields(each)


def require_listed(name, annotation):
    """A model's name or a voice: the package takes any string, and lists those that exist."""
    listed = {each for part in get_args(annotation) for each in get_args(part)}
    if name not in listed:
        raise ValueError(f"{name} does not exist.")


class StandIn:
    """`refusals` are what the service would have refused. One that is left there fails the test."""

    def __init__(self, script):
        self.script, self.line = script, None
        self.handshakes, self.sessions, self.refusals = [], [], []
        self._numbers = itertools.count()

    @contextlib.asynccontextmanager
    async def serving(self):
        options = {"max_size": None, "process_request": self._admit}
        async with serve(self._connected, "127.0.0.1", 0, **options) as server:
            self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
            yield self
        assert not self.refusals

    def _admit(self, socket, request):
        self.handshakes.append(request)
        if urlsplit(request.path).path != self.path:
            return socket.respond(404, "Not found")
        if (key := request.headers["Authorization"].removeprefix("Bearer ")) != KEY:
            return socket.respond(401, json.dumps(error(f"Incorrect API key provided: {key}.")))
        return None

    async def _connected(self, socket):
        with contextlib.suppress(ConnectionClosed), contextlib.ExitStack() as socket.stack:
            async for message in socket:
                try:
                    event = json.loads(message)
                    refuse_unknown_fields(self.client_event.validate_python(event))
                    await self._take(socket, event)
                except ValueError as fault:
                    self.refusals.append(fault)
                    await self._send(socket, error(str(fault)))

    async def _send(self, socket, event):
        event = {"event_id": f"event_{next(self._numbers)}", **event}
        self.server_event.validate_python(event)
        await socket.send(json.dumps(event))


class RealtimeModel(StandIn):
    """`script(response)` gives sentences, calls and an ending, or None to drop the connection."""

    path, provider, model = "/v1/realtime", "openai-realtime", "gpt-realtime-2.1"
    client_event = TypeAdapter(realtime.RealtimeClientEvent)
    server_event = TypeAdapter(realtime.RealtimeServerEvent)

    def __init__(self, script):
        super().__init__(script)
        self.responses = []

    async def _take(self, socket, event):
        if event["type"] == "session.update":
            (name,) = parse_qs(urlsplit(socket.request.path).query)["model"]
            fields = realtime.RealtimeSessionCreateRequest.model_fields
            require_listed(name, fields["model"].annotation)
            self.sessions.append(event["session"])
            await self._send(socket, {"type": "session.updated", "session": event["session"]})
        elif event["type"] == "response.cancel":
            await self._send(socket, error("Cancellation failed.", "response_cancel_not_active"))
        elif event["type"] == "response.create":
            items = event["response"]["input"]
            calls = [each["call_id"] for each in items if each["type"] == "function_call"]
            if calls != [each["call_id"] for each in items if "output" in each]:
                raise ValueError("A call and its output do not match.")
            self.responses.append(event["response"])
            if (steps := self.script(event["response"])) is None:
                await socket.close()
            for each in self._respond(event["response"], steps or []):
                await self._send(socket, each)

    def _respond(self, request, steps):
        response = {"id": f"resp_{next(self._numbers)}", "metadata": request["metadata"]}
        place = {"response_id": response["id"], "output_index": 0}
        yield {"type": "response.created", "response": response | {"status": "in_progress"}}
        if sentences := [step for step in steps if isinstance(step, str)]:
            yield from self._speak(sentences, place | {"item_id": "item_0", "content_index": 0})
        for call in (step for step in steps if isinstance(step, Call)):
            item = {"type": "function_call", "name": call.name, "call_id": response["id"]}
            yield {"type": "response.output_item.added", "item": item | {"arguments": ""}, **place}
            item["arguments"] = json.dumps(call.arguments)
            yield {"type": "response.output_item.done", "item": item, **place}
        ending = next((step for step in steps if isinstance(step, dict)), {"status": "completed"})
        usage = {
            "input_tokens": 90,
            "output_tokens": 9,
            "input_token_details": {"cached_tokens": 64},
        }
        if ending.get("type") == "error":
            yield ending
        else:
            yield {"type": "response.done", "response": response | ending | {"usage": usage}}

    def _speak(self, sentences, place):
        """As with the real service, the transcript runs ahead and the audio has no marks."""
        transcript = " ".join(sentences)
        pieces = [
            part for s in sentences for part in (self.line.tones.of(s).sound(RATE).samples, PAUSE)
        ]
        chunks = np.array_split(np.concatenate(pieces), 4 * len(sentences))
        for start, chunk in itertools.zip_longest(range(0, len(transcript), 16), chunks):
            if start is not None:
                words = transcript[start : start + 16]
                yield {"type": "response.output_audio_transcript.delta", "delta": words, **place}
            if chunk is not None:
                audio = base64.b64encode(chunk.tobytes()).decode()
                yield {"type": "response.output_audio.delta", "delta": audio, **place}
        yield {"type": "response.output_audio_transcript.done", "transcript": transcript, **place}
        yield {"type": "response.output_audio.done", **place}


class LiveModel(StandIn):
    """`script(words)` gives sentences, `DELEGATE`, `DROP` or `FILTER` when the caller pauses.

    It says commentary as `reword` has it. Audio flows in real time, silence too, and each word's
    transcript follows its sound. It stops when the caller cuts in.
    """

    path, provider, model = "/v1/live/sessions", "openai-live", "gpt-live-1.2"
    client_event, server_event = TypeAdapter(live.ClientEvent), TypeAdapter(live.ServerEvent)
    frame = RATE // 10

    def __init__(self, script, reword=lambda text: text):
        super().__init__(script)
        self.reword = reword
        self.commentary, self.thinking, self.closed = [], [], 0

    async def _take(self, socket, event):
        kind = event["type"]
        if hasattr(socket, "session") == (kind == "session.start"):
            raise ValueError("session.start comes first, and once.")
        if kind == "session.start":
            await self._start(socket, event["session"])
        elif kind == "session.input_audio.append":
            await self._hear(socket, np.frombuffer(base64.b64decode(event["audio"]), "<i2"))
        elif kind == "session.close":
            self.closed += 1
            await self._close(socket, "close_requested")
        elif kind in ("session.commentary.append", "session.thinking.append"):
            if event.get("delegation_id", "missing") not in (None, *socket.delegations):
                raise ValueError("This session has no such delegation.")
            if not 0 < len(event["content"].encode()) <= 500 * 2:
                raise ValueError("The content is limited to 500 tokens.")
            getattr(self, kind.split(".")[1]).append((event["delegation_id"], event["content"]))
            times = {"start_ms": socket.ms, "end_ms": socket.ms}
            await self._send(socket, {"type": f"{kind}ed", **times})
            if "commentary" in kind:
                socket.steps += filter(None, re.split(r"(?<=[.?]) ", self.reword(event["content"])))
        else:
            raise ValueError(f"{kind} is not for client delegation.")

    async def _start(self, socket, session):
        require_listed(session["model"], live.SessionConfig.model_fields["model"].annotation)
        if "model=" in socket.request.path or len(session["input"]) > 128:
            raise ValueError("The model is no query parameter, and the history has a limit.")
        self.sessions.append(session)
        socket.session = session | {"id": "live_1", "expires_at": 0, "status": "active"}
        socket.steps, socket.delegations, socket.heard, socket.quiet, socket.ms = [], [], [], 0, 0
        await self._send(socket, {"type": "session.started", "session": socket.session})
        socket.stack.callback(asyncio.create_task(self._talk(socket)).cancel)

    async def _close(self, socket, reason):
        usage = {"seconds": 1 + socket.ms // 1000}
        closed = {"reason": reason, "session": socket.session, "usage": usage}
        await self._send(socket, {"type": "session.closed", **closed})
        await socket.close()

    async def _hear(self, socket, samples):
        socket.quiet = 0 if np.abs(samples).max() > 300 else socket.quiet + len(samples)
        if socket.heard or not socket.quiet:
            socket.heard.append(samples)
        if socket.heard and socket.quiet > 0.3 * RATE:
            sound, socket.heard = Sound(np.concatenate(socket.heard), RATE), []
            socket.steps = list(self.script(self.line.stand_ins.recogniser.transcribe(sound)))

    async def _talk(self, socket):
        began = time.monotonic()
        with contextlib.suppress(ConnectionClosed):
            while (step := socket.steps.pop(0) if socket.steps else "") not in (DROP, FILTER):
                for event in self._perform(socket, step):
                    await self._send(socket, event)
                    await asyncio.sleep(began + socket.ms / 1000 - time.monotonic())
            await (
                socket.close(1011, "overloaded") if step is DROP else self._close(socket, "content")
            )

    def _perform(self, socket, step):
        if step is DELEGATE:
            socket.delegations.append(f"delegation_{next(self._numbers)}")
            delegation = {"id": socket.delegations[-1], "type": "delegation", "target": "client"}
            yield {
                "type": "session.delegation.created",
                "delegation": delegation,
                "offset_ms": socket.ms,
            }
            return
        voice = self.line.tones.of(step).sound(RATE).samples if step else PAUSE[:0]
        words = step.split()
        times = np.linspace(
            socket.ms, socket.ms + len(voice) * 1000 // RATE, len(words) + 1, dtype=int
        )
        fragments = list(zip(words, times.tolist(), times[1:].tolist(), strict=False))
        samples = np.concatenate([voice, PAUSE]) if step else PAUSE[: self.frame]
        for start in range(0, len(samples), self.frame):
            if step and socket.heard:
                socket.steps = []
                return
            chunk = samples[start : start + self.frame]
            socket.ms += len(chunk) * 1000 // RATE
            yield {
                "type": "session.output_audio.delta",
                "delta": base64.b64encode(chunk.tobytes()).decode(),
            }
            while fragments and fragments[0][2] <= socket.ms:
                word, start_ms, end_ms = fragments.pop(0)
                times = {"start_ms": start_ms, "end_ms": end_ms}
                yield {"type": "session.output_transcript.delta", "delta": f" {word}", **times}


def entry_for(model, /, **settings):
    named = {"provider": model.provider, "model": model.model, "voice": "marin"}
    return {**named, "base_url": model.url, "api_key": KEY, **settings}


@contextlib.asynccontextmanager
async def desk_on(model, deep=specialist, files=None, *, examples=False, pace=0.02, **settings):
    """The test desk with this stand-in as its front. `fallback=["text"]` is the desk's own."""
    async with model.serving():
        text = {"provider": "openai", "model": "fast-model", "base_url": "${MODEL_URL}"}
        models = {"fast": entry_for(model, **settings), "text": text | {"api_key": "${MODEL_KEY}"}}
        files = {
            **(files or {}),
            "service.yaml": {"models": models, **(files or {}).get("service.yaml", {})},
        }
        async with desk(deep=deep, files=files, examples=examples, pace=pace) as model.line:
            yield model.line


def recorded(type, **data):
    """The events of this kind in the test's call records."""
    files = Path(os.environ["HOLDLESS_RECORDS"]).rglob("*.jsonl")
    events = (json.loads(line) for file in files for line in file.read_text().splitlines())
    return [each for each in events if each.items() >= {"type": type, **data}.items()]
