"""Recognition by any server with OpenAI's `/audio/transcriptions`.

`options` are further fields of the form.
"""

import asyncio
import json
import secrets
import time
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from audio.endpoint import (
    KEEP_ALIVE_SECONDS,
    MOST_ANSWER_BYTES,
    WARM_UP_SECONDS,
    Endpoint,
    has_openai_models,
    json_object,
)
from audio.files import wav_bytes
from audio.hearing.recogniser import PROBE, Hint, Recogniser, Transcript
from audio.openai_models import transcription_fields
from audio.reports import tokens_in
from audio.settings import SttSettings
from audio.sound import Sound
from holdless.tasks import UNWIND_SECONDS
from holdless.web import read_up_to

ABANDONED_SECONDS = 1.0
"""From its start, how long a request may run when nobody wants its answer any more."""
MOST_ABANDONED = 32
_ARRAYS = ("languages", "keywords")

T = TypeVar("T")


class RemoteRecogniser(Recogniser):
    takes_hints = True

    def __init__(self, settings: SttSettings, language: str | None, hints: list[str]) -> None:
        self._endpoint = Endpoint(settings, "transcription")
        self.name = self._endpoint.name
        self._always_tried = has_openai_models(settings)
        self._boundary = secrets.token_hex(16)
        self._fields = partial(transcription_fields, settings, language)
        self._hints = hints
        self._form = _form_before_audio(self._fields(hints), self._boundary)
        self._requests: set[asyncio.Task[Any]] = set()
        self._abandoned: set[asyncio.Task[Any]] = set()
        self._last_used = time.monotonic()

    async def start(self) -> None:
        if not await self._endpoint.start() or self._always_tried:
            await self.try_out()

    async def try_out(self) -> None:
        try:
            async with asyncio.timeout(WARM_UP_SECONDS):
                await self._post(PROBE, self._form)
        except TimeoutError:
            raise self._endpoint.failure(f"gave no answer in {WARM_UP_SECONDS} s") from None

    def prepare(self) -> None:
        """After a lull, shake hands while the caller is still talking."""
        if time.monotonic() - self._last_used > KEEP_ALIVE_SECONDS / 4:
            self._send(self._endpoint.get("/models"))

    async def transcribe(self, sound: Sound) -> Transcript:
        return await self._transcribe(sound, self._form)

    async def transcribe_answer(self, sound: Sound, hint: Hint) -> Transcript:
        fields = self._fields([*self._hints, hint.prompt])
        if "keywords" in fields:
            fields = self._fields([*self._hints, *hint.keywords])
        return await self._transcribe(sound, _form_before_audio(fields, self._boundary))

    async def _transcribe(self, sound: Sound, form: bytes) -> Transcript:
        loop = asyncio.get_running_loop()
        request, began = self._send(self._post(sound, form)), loop.time()
        try:
            return await asyncio.shield(request)
        except asyncio.CancelledError:
            # To drop a request closes its connection, which the next pause needs, so one that is
            # about to be answered runs on. A slow or busy server is relieved of it at once.
            if len(self._abandoned) < MOST_ABANDONED and not request.done():
                self._abandoned.add(request)
                loop.call_at(began + ABANDONED_SECONDS, request.cancel)
            else:
                request.cancel()
            raise

    async def aclose(self) -> None:
        for request in self._requests:
            request.cancel()
        if self._requests:
            await asyncio.wait(self._requests, timeout=UNWIND_SECONDS)
        await self._endpoint.aclose()

    def _send(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        self._last_used = time.monotonic()
        request = asyncio.create_task(work)
        self._requests.add(request)
        request.add_done_callback(self._forget)
        return request

    def _forget(self, request: asyncio.Task[Any]) -> None:
        self._requests.discard(request)
        self._abandoned.discard(request)
        if not request.cancelled():
            request.exception()

    async def _post(self, sound: Sound, start: bytes) -> Transcript:
        form = b"%s%s\r\n--%s--\r\n" % (start, wav_bytes(sound), self._boundary.encode())
        headers = {"content-type": f"multipart/form-data; boundary={self._boundary}"}
        async with self._endpoint.post(
            "/audio/transcriptions", data=form, headers=headers
        ) as reply:
            body = await read_up_to(reply, MOST_ANSWER_BYTES)
        answer = json_object(body)
        if (text := _text_of(body)) is None:
            raise self._endpoint.failure("answered with something other than a transcript", answer)
        return Transcript(text, tokens=tokens_in(answer.get("usage")))


def _form_before_audio(fields: dict[str, Any], boundary: str) -> bytes:
    start = f"--{boundary}\r\nContent-Disposition: form-data; name="
    fields = {name + "[]" * (name in _ARRAYS): value for name, value in fields.items()}
    parts = [
        f'{start}"{name}"\r\n\r\n{item if isinstance(item, str) else json.dumps(item)}\r\n'
        for name, value in fields.items()
        for item in (value if isinstance(value, list) else [value])
        if item is not None
    ]
    parts.append(f'{start}"file"; filename="turn.wav"\r\nContent-Type: audio/wav\r\n\r\n')
    return "".join(parts).encode()


def _text_of(body: bytes) -> str | None:
    """The transcript in a JSON or plain body, whatever type the server declared."""
    text = body.decode("utf-8-sig", "replace").strip()
    if len(body) > MOST_ANSWER_BYTES or text.lower().startswith(("<!doctype", "<html", "<?xml")):
        return None
    with suppress(ValueError, RecursionError):
        match json.loads(text):
            case {"text": str(found)} | str(found):
                return found
            case {"text": None}:
                return ""
    return None if text.startswith(("{", "[{")) else text
