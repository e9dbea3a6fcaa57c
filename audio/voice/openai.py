"""Speech from `/audio/speech` on any OpenAI-compatible server."""

import json
from collections.abc import AsyncGenerator
from contextlib import aclosing

from audio.endpoint import Endpoint
from audio.errors import AudioError
from audio.settings import TtsSettings
from audio.sound import Sound
from audio.voice.body import decode_body

PCM_RATE = 24000
NOT_AUDIO = ("application/json", "text/html", "text/event-stream")


class OpenAiSynthesiser:
    embedded = False

    def __init__(self, settings: TtsSettings) -> None:
        self._endpoint = Endpoint(settings, "speech")
        self._request = {
            "model": settings.model,
            "voice": settings.voice or "alloy",
            "response_format": "pcm",
            **settings.options,
        }
        self.name = self._endpoint.name
        sound = [self._endpoint.url(), self._request]
        self.identity = json.dumps(sound, sort_keys=True, default=str)

    async def start(self) -> None:
        if not str(self._request.get("sample_rate", PCM_RATE)).isdecimal():
            raise AudioError("The speech option sample_rate must be a number of hertz.")
        await self._endpoint.start()

    async def synthesise(self, text: str) -> AsyncGenerator[Sound, None]:
        rate = int(self._request.get("sample_rate") or PCM_RATE)
        request = {**self._request, "input": text}
        async with self._endpoint.post("/audio/speech", json=request) as response:
            if response.content_type in NOT_AUDIO:
                raise AudioError(f"{self.name} sent {response.content_type} in place of audio.")
            label = response.headers.get("Content-Type", "")
            async with aclosing(decode_body(response.content.iter_any(), label, rate)) as sounds:
                async for sound in sounds:
                    yield sound

    async def aclose(self) -> None:
        await self._endpoint.aclose()
