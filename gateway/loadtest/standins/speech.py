"""The stand-ins for transcription and synthesis."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from aiohttp import web

from audio.files import from_wav, wav_bytes
from gateway.client.tones import Tone, Tones
from gateway.loadtest.recogniser import WaveformMatcher
from gateway.loadtest.standins.steps import Fault, HttpError, suffer

PCM_RATE = 24_000


@dataclass(frozen=True, slots=True)
class SpeechRequest:
    model: str
    text: str
    """What was asked to be spoken, or what the upload held."""
    fields: dict[str, object]
    time: float = field(default_factory=time.monotonic)


class _SpeechStandIn:
    def __init__(self, keep: int) -> None:
        self.delay = 0.0
        self.fault: Callable[[SpeechRequest], Fault | None] = lambda request: None
        """Decides what goes wrong with each request, if anything."""
        self.requests: deque[SpeechRequest] = deque(maxlen=keep)

    @property
    def texts(self) -> list[str]:
        return [request.text for request in self.requests]

    async def _trouble(self, asked: SpeechRequest, request: web.Request) -> web.Response | None:
        self.requests.append(asked)
        await asyncio.sleep(asked.time + self.delay - time.monotonic())
        return await suffer(self.fault(asked), request)


class SttStandIn(_SpeechStandIn):
    def __init__(self, recogniser: WaveformMatcher, keep: int) -> None:
        super().__init__(keep)
        self._recogniser = recogniser

    async def handle(self, request: web.Request) -> web.Response:
        began, form = time.monotonic(), await request.post()
        upload = form.get("file")
        sound = from_wav(upload.file.read()) if isinstance(upload, web.FileField) else None
        if sound is None:
            return HttpError(400, message="The file must be a 16-bit WAV.").response()
        text = self._recogniser.transcribe(sound)
        fields: dict[str, object] = {k: v for k, v in form.items() if isinstance(v, str)}
        fields["seconds"] = sound.seconds
        asked = SpeechRequest(str(form.get("model")), text, fields, began)
        if (trouble := await self._trouble(asked, request)) is not None:
            return trouble
        if form.get("response_format") == "text":
            return web.Response(text=text)
        verbose = {"language": "english", "duration": sound.seconds, "segments": []}
        wordy = form.get("response_format") == "verbose_json"
        return web.json_response({"text": text} | (verbose if wordy else {}))


class TtsStandIn(_SpeechStandIn):
    """Answers with 24 kHz PCM if that is asked for, and otherwise with WAV."""

    def __init__(self, tones: Tones, keep: int) -> None:
        super().__init__(keep)
        self._tones = tones

    async def handle(self, request: web.Request) -> web.Response:
        body = await request.json()
        asked = SpeechRequest(str(body.get("model")), str(body.get("input", "")), body)
        if not asked.text.strip():
            return HttpError(400, message="The input must not be empty.").response()
        if (trouble := await self._trouble(asked, request)) is not None:
            return trouble
        raw = body.get("response_format") == "pcm"
        audio = _render(self._tones.of(asked.text), raw)
        return web.Response(body=audio, content_type="audio/pcm" if raw else "audio/wav")


@lru_cache(maxsize=64)
def _render(tone: Tone, raw: bool) -> bytes:
    sound = tone.sound(PCM_RATE)
    return sound.samples.tobytes() if raw else wav_bytes(sound)
