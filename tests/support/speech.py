"""OpenAI's speech routes, as strict as the `openai` package describes them, and Azure's.

Requests are held to the package's parameter types, and every event sent to its models.
"""

import asyncio
import base64
import contextlib
import functools
import itertools
import re
import typing

import numpy as np
import typing_extensions
from aiohttp import web
from aiohttp.test_utils import TestServer
from openai.types import Model, realtime
from openai.types.audio import Transcription
from openai.types.audio.speech_create_params import SpeechCreateParams
from openai.types.audio.transcription_create_params import TranscriptionCreateParamsNonStreaming
from openai.types.realtime.realtime_audio_config_output_param import Voice
from pydantic import ConfigDict, TypeAdapter, ValidationError

from audio.files import from_wav
from audio.sound import Sound
from gateway.client.tones import Tones
from gateway.loadtest.recogniser import WaveformMatcher
from gateway.loadtest.standins.steps import HttpError
from holdless.shutdowns import shutdown_dates

KEY = "0a1b2c3d4e5f-speech-key"
RATE = 24000
TOKENS = {"input_tokens": 30, "output_tokens": 12, "total_tokens": 42}
CLIENT_EVENTS = {
    "session.update": realtime.SessionUpdateEventParam,
    "response.create": realtime.ResponseCreateEventParam,
    "input_audio_buffer.append": realtime.InputAudioBufferAppendEventParam,
    "input_audio_buffer.commit": realtime.InputAudioBufferCommitEventParam,
}
TRANSCRIPTION = "conversation.item.input_audio_transcription."


def literals(annotation):
    names = (typing.get_args(each) for each in typing.get_args(annotation))
    return {name for group in names for name in group if isinstance(name, str)}


def models_of(params):
    return literals(typing_extensions.get_type_hints(params)["model"])


SPEAKERS = models_of(realtime.RealtimeSessionCreateRequestParam)
HEARERS = models_of(realtime.AudioTranscriptionParam)
UPLOADS = models_of(TranscriptionCreateParamsNonStreaming)
READERS = models_of(SpeechCreateParams)


class Refused(Exception):
    pass


@functools.cache
def _adapter(kind):
    config = ConfigDict(extra="forbid", arbitrary_types_allowed=True)
    return TypeAdapter(list[kind], config=config)


def conform(kind, value):
    try:
        _adapter(kind).validate_python([value])
    except ValidationError as error:
        raise Refused(f"Invalid parameter: {error.errors()[0]['loc'][-1]}.") from None


def check_transcription(fields):
    current = fields["model"] in ("gpt-transcribe", "gpt-live-transcribe")
    unsupported = {"language"} if current else {"languages", "keywords"}
    if fields["model"] == "gpt-realtime-whisper":
        unsupported.add("prompt")
    if found := unsupported & fields.keys():
        raise Refused(f"{min(found)} is not supported with {fields['model']}.")


class SpeechProvider:
    """An async context manager. With `azure`, it has Azure's routes and its `api-key` header."""

    def __init__(self, tones=None, recogniser=None, *, azure=False):
        self.tones, self.recogniser = tones or Tones(), recogniser or WaveformMatcher()
        self.azure = azure
        self.says = lambda text: text
        """What the voice makes of a text. An exception fails the response."""
        self.hears = self.recogniser.transcribe
        self.refusal = None
        """An `HttpError` for every request and handshake but the list of models."""
        self.finish = asyncio.Event()
        """While it is clear, a response stops short of its last word."""
        self.finish.set()
        self.retired, self.shutdown_dates = set(), {}
        self.requests, self.configs, self.texts, self.forms, self.commits = [], [], [], [], []
        self.sockets, self.refused = set(), []
        app = web.Application(middlewares=[self._admit])
        roots = ["/openai/v1", "/openai", "/openai/deployments/{name}"] if azure else ["/v1"]
        for root in roots:
            app.router.add_post(f"{root}/audio/transcriptions", self._transcribe)
            app.router.add_post(f"{root}/audio/speech", self._speak)
            if "deployments" not in root:
                app.router.add_get(f"{root}/models", self._list)
                app.router.add_get(f"{root}/models/{{model}}", self._describe)
                app.router.add_get(f"{root}/realtime", self._realtime)
        self._server = TestServer(app)

    async def __aenter__(self):
        await self._server.start_server()
        self.origin = str(self._server.make_url(""))
        self.url = self.origin + ("/openai/v1" if self.azure else "/v1")
        return self

    async def __aexit__(self, *_):
        await self.drop_sockets()
        await self._server.close()

    def impersonate(self, monkeypatch):
        """Have speech take this server for the provider's own, and return an entry for it."""
        entry = {"provider": "openai", "api_key": KEY}
        if self.azure:
            monkeypatch.setattr("audio.endpoint.is_azure", lambda url: "127.0.0.1" in (url or ""))
            return entry | {"base_url": self.url}
        monkeypatch.setattr("audio.endpoint.OPENAI_URL", self.url)
        return entry

    async def drop_sockets(self):
        for socket in list(self.sockets):
            await socket.close(code=1011, message=b"The session expired.")

    def require(self, model, offered):
        if model in self.retired:
            raise Refused(f"The model {model} has been deprecated.")
        if model not in offered:
            raise Refused(f"The model {model} does not exist.")

    @web.middleware
    async def _admit(self, request, handler):
        self.requests.append(request)
        name, scheme = ("api-key", "") if self.azure else ("Authorization", "Bearer ")
        if (key := request.headers.get(name, "")) != scheme + KEY:
            return HttpError(
                401, message=f"Incorrect API key provided: {key[len(scheme) :]}."
            ).response()
        if self.azure and ("/v1/" in request.path) == ("api-version" in request.query):
            return HttpError(404, message="Resource not found.").response()
        if self.refusal and "/models" not in request.path:
            return self.refusal.response()
        try:
            return await handler(request)
        except Refused as refusal:
            self.refused.append(str(refusal))
            return HttpError(400, message=str(refusal)).response()

    def _models(self):
        ends = {name: str(day) for name, day in shutdown_dates().items()} | self.shutdown_dates
        common = {"created": 0, "object": "model", "owned_by": "openai"}
        names = (SPEAKERS | HEARERS | READERS) - self.retired
        return {n: Model(id=n, shutdown_date=ends.get(n), **common).to_dict() for n in names}

    async def _list(self, _):
        return web.json_response({"object": "list", "data": list(self._models().values())})

    async def _describe(self, request):
        model = self._models().get(request.match_info["model"])
        return web.json_response(model) if model else HttpError(404).response()

    async def _speak(self, request):
        body = await request.json()
        conform(SpeechCreateParams, body)
        self.require(body["model"], READERS)
        self.texts.append(body["input"])
        audio = self.tones.of(body["input"]).sound(RATE).samples.tobytes()
        return web.Response(body=audio, content_type="audio/pcm")

    async def _transcribe(self, request):
        form = await request.post()
        fields = {n.removesuffix("[]"): form.getall(n) if "[]" in n else form[n] for n in form}
        with form["file"].file as file:
            fields["file"] = file.read()
        conform(TranscriptionCreateParamsNonStreaming, fields)
        for name in {"languages", "keywords"} & form.keys():
            raise Refused(f"Invalid type for {name}: expected an array.")
        self.require(fields["model"], UPLOADS)
        check_transcription(fields)
        sound = from_wav(fields.pop("file"))
        self.forms.append(fields)
        answer = Transcription(text=self.hears(sound), usage={"type": "tokens", **TOKENS})
        return web.json_response(answer.to_dict())

    async def _realtime(self, request):
        query = request.query
        listens = query.get("intent") == "transcription"
        if not listens:
            self.require(query.get("deployment" if "api-version" in query else "model"), SPEAKERS)
        elif "model" in query:
            raise Refused("A transcription session takes no model in its URL.")
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self.sockets.add(socket)
        try:
            with contextlib.suppress(ConnectionError):
                await _Session(self, socket, "transcription" if listens else "realtime").run()
        finally:
            self.sockets.discard(socket)
        return socket


@functools.cache
def _server_event(kind):
    for model in typing.get_args(typing.get_args(realtime.RealtimeServerEvent)[0]):
        if typing.get_args(model.model_fields["type"].annotation) == (kind,):
            return model
    raise LookupError(kind)


class _Session:
    def __init__(self, provider, socket, kind):
        self._provider, self._socket, self._kind = provider, socket, kind
        self._ids = itertools.count()
        self._model, self._buffer, self._item, self._interim = None, b"", "item_0", ""
        self._responses = []

    async def run(self):
        await self._emit("session.created", session={"type": self._kind})
        try:
            async for message in self._socket:
                event = message.json()
                try:
                    conform(CLIENT_EVENTS[event["type"]], event)
                    await getattr(self, "_" + event["type"].rpartition(".")[2])(event)
                except Refused as refusal:
                    self._provider.refused.append(str(refusal))
                    error = {"type": "invalid_request_error", "message": str(refusal)}
                    await self._emit("error", error=error)
        finally:
            for response in self._responses:
                response.cancel()
            await asyncio.gather(*self._responses, return_exceptions=True)

    async def _emit(self, kind, **fields):
        event = {"type": kind, "event_id": f"event_{next(self._ids)}", **fields}
        assert not _server_event(kind).model_validate(event).model_extra
        await self._socket.send_json(event)

    async def _update(self, event):
        session = event["session"]
        if session["type"] != self._kind:
            raise Refused(f"This is not a {session['type']} session.")
        heard = session["audio"]["input"]
        if self._kind == "transcription":
            self._provider.require(heard["transcription"]["model"], HEARERS)
            check_transcription(heard["transcription"])
            if heard.get("turn_detection", "server_vad") is not None:
                raise Refused("Turn detection must be null, or the server commits by itself.")
            self._model = heard["transcription"]["model"]
        elif (voice := session["audio"]["output"]["voice"]) not in literals(Voice):
            raise Refused(f"Invalid value: '{voice}' is not a supported voice.")
        self._provider.configs.append(session)
        await self._emit("session.updated", session=session)

    async def _create(self, event):
        if self._kind != "realtime":
            raise Refused("A transcription session makes no responses.")
        # Anything else would let one caller's sentence into the context of another's.
        assert (event["response"]["conversation"], event["response"]["input"]) == ("none", [])
        text = event["response"]["instructions"].partition("following:\n")[2]
        self._provider.texts.append(text)
        self._responses.append(asyncio.create_task(self._respond(self._provider.says(text))))

    async def _respond(self, said):
        response = {"id": f"resp_{next(self._ids)}", "object": "realtime.response"}
        await self._emit("response.created", response=response | {"status": "in_progress"})
        if isinstance(said, Exception):
            details = {"type": "failed", "error": {"type": "server_error", "message": str(said)}}
            response |= {"status": "failed", "status_details": details}
            return await self._emit("response.done", response=response)
        part = {"response_id": response["id"], "item_id": "i", "output_index": 0}
        part["content_index"] = 0
        words = re.findall(r"\s*\S+", said) or [""]
        pieces = np.array_split(
            self._provider.tones.of(said or "-").sound(RATE).samples, len(words)
        )
        for index, (word, piece) in enumerate(zip(words, pieces, strict=True)):
            if index == len(words) - 1:
                await self._provider.finish.wait()
            # The audio comes before its words, which is the harder order.
            audio = base64.b64encode(piece).decode()
            await self._emit("response.output_audio.delta", delta=audio, **part)
            await self._emit("response.output_audio_transcript.delta", delta=word, **part)
        await self._emit("response.output_audio.done", **part)
        await self._emit("response.output_audio_transcript.done", transcript=said, **part)
        response |= {"status": "completed", "usage": TOKENS}
        return await self._emit("response.done", response=response)

    async def _append(self, event):
        before = len(self._buffer)
        self._buffer += base64.b64decode(event["audio"], validate=True)
        if self._model != "gpt-transcribe" and before // RATE < len(self._buffer) // RATE:
            text = self._provider.hears(self._sound())
            if isinstance(text, str) and text.startswith(self._interim):
                delta, self._interim = text[len(self._interim) :], text
                await self._emit(TRANSCRIPTION + "delta", item_id=self._item, delta=delta)

    async def _commit(self, _):
        sound, item = self._sound(), self._item
        if sound.seconds < 0.1:
            raise Refused("The buffer is too small. Expected at least 100ms of audio.")
        self._buffer, self._interim, self._item = b"", "", f"item_{next(self._ids)}"
        self._provider.commits.append(sound)
        await self._emit("input_audio_buffer.committed", item_id=item)
        part = {"item_id": item, "content_index": 0}
        if isinstance(text := self._provider.hears(sound), Exception):
            await self._emit(TRANSCRIPTION + "failed", error={"message": str(text)}, **part)
        elif text is not None:
            usage = {"type": "tokens", **TOKENS}
            await self._emit(TRANSCRIPTION + "completed", transcript=text, usage=usage, **part)

    def _sound(self):
        return Sound(np.frombuffer(self._buffer, np.int16), RATE)
