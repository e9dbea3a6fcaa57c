"""Recognition by any server with OpenAI's `/audio/transcriptions`."""

import asyncio
import json
import secrets
import time
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from audio.endpoint import KEEP_ALIVE_SECONDS, Endpoint
from audio.errors import AudioError
from audio.files import wav_bytes
from audio.hearing.recogniser import Recogniser, Transcript
from audio.settings import SttSettings
from audio.sound import Sound

_MAX_ANSWER_BYTES = 1 << 20
_DRAIN_SECONDS = 2

T = TypeVar("T")


class RemoteRecogniser(Recogniser):
    def __init__(self, settings: SttSettings, language: str | None, hints: Sequence[str]) -> None:
        self._endpoint = Endpoint(settings, "transcription")
        self.name = self._endpoint.name
        fields = {
            "model": settings.model or "whisper-1",
            "language": language,
            "prompt": ", ".join(hints) or None,
        }
        self._boundary = secrets.token_hex(16)
        self._form = _form_before_audio(fields | settings.options, self._boundary)
        self._requests: set[asyncio.Task[Any]] = set()
        self._last_used = time.monotonic()

    async def start(self) -> None:
        await self._endpoint.warm()

    def prepare(self) -> None:
        """After a lull, shake hands while the caller is still talking."""
        if time.monotonic() - self._last_used > KEEP_ALIVE_SECONDS / 4:
            self._send(self._endpoint.warm())

    async def transcribe(self, sound: Sound) -> Transcript:
        request = self._send(self._post(sound))
        try:
            text = _text_of(await asyncio.shield(request))
        except asyncio.CancelledError:
            # To drop the request now would close its connection, which the next pause needs.
            asyncio.get_running_loop().call_later(_DRAIN_SECONDS, request.cancel)
            raise
        if text is None:
            raise AudioError(f"{self.name} answered with something other than a transcript.")
        return Transcript(text)

    async def aclose(self) -> None:
        for request in self._requests:
            request.cancel()
        await asyncio.gather(*self._requests, return_exceptions=True)
        await self._endpoint.aclose()

    def _send(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        self._last_used = time.monotonic()
        request = asyncio.create_task(work)
        self._requests.add(request)
        request.add_done_callback(self._forget)
        return request

    def _forget(self, request: asyncio.Task[Any]) -> None:
        self._requests.discard(request)
        if not request.cancelled():
            request.exception()

    async def _post(self, sound: Sound) -> bytes:
        form = b"%s%s\r\n--%s--\r\n" % (self._form, wav_bytes(sound), self._boundary.encode())
        headers = {"Content-Type": f"multipart/form-data; boundary={self._boundary}"}
        body = b""
        async with self._endpoint.post(
            "/audio/transcriptions", data=form, headers=headers
        ) as reply:
            while len(body) < _MAX_ANSWER_BYTES and (more := await reply.content.readany()):
                body += more
        return body


def _form_before_audio(fields: dict[str, Any], boundary: str) -> bytes:
    start = f"--{boundary}\r\nContent-Disposition: form-data; name="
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
    if len(body) >= _MAX_ANSWER_BYTES or text.lower().startswith(("<!doctype", "<html", "<?xml")):
        return None
    with suppress(ValueError, RecursionError):
        match json.loads(text):
            case {"text": str(found)} | str(found):
                return found
            case {"text": None}:
                return ""
    return None if text.startswith(("{", "[{")) else text
