import asyncio
from contextlib import AsyncExitStack

import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from audio.settings import TtsSettings
from audio.voice.service import PROBE, create_voice


def tone(rate, seconds=0.5, hertz=440):
    return (8000 * np.sin(2 * np.pi * hertz * np.arange(int(rate * seconds)) / rate)).astype("<i2")


def pitch(samples, rate):
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


async def spoken(voice, sentence, rate=8000):
    return np.concatenate([sound.samples async for sound in voice.speak(sentence, rate)])


class SpeechServer:
    """Sends `body` in pieces that split samples in two, and may stall after `stall_after` bytes."""

    def __init__(self, body=None, content_type="audio/pcm", status=200, stall_after=None):
        self.body = tone(24000).tobytes() if body is None else body
        self.content_type, self.status, self.stall_after = content_type, status, stall_after
        self.requests, self.peers = [], set()
        self.headers = {}
        self.resumed = asyncio.Event()

    @property
    def texts(self):
        """Without the word that tries the voice at start-up."""
        return [each["input"] for each in self.requests if each["input"] != PROBE]

    async def speech(self, request):
        self.requests.append(await request.json() | {"key": request.headers["Authorization"]})
        self.peers.add(request.transport.get_extra_info("peername"))
        response = web.StreamResponse(status=self.status)
        response.headers.update({"Content-Type": self.content_type, **self.headers})
        await response.prepare(request)
        for start in range(0, len(self.body), 3001):
            if self.stall_after is not None and start >= self.stall_after:
                await self.resumed.wait()
            await response.write(self.body[start : start + 3001])
        return response


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOLDLESS_PHRASE_CACHE", str(tmp_path / "phrases"))
    return tmp_path / "phrases"


@pytest.fixture
async def exits():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def serve(exits):
    async def serve(*routes):
        app = web.Application()
        app.add_routes(routes)
        return await exits.enter_async_context(TestServer(app))

    return serve


@pytest.fixture
def speech_server(serve):
    async def speech_server(**behaviour):
        server = SpeechServer(**behaviour)
        server.http = await serve(web.post("/v1/audio/speech", server.speech))
        url = str(server.http.make_url("/v1"))
        server.settings = {"provider": "openai", "base_url": url, "api_key": "sk-secret"}
        return server

    return speech_server


@pytest.fixture
def started(exits):
    async def started(settings, phrases=(), language="en"):
        voice = create_voice(TtsSettings(**settings), language=language)
        exits.push_async_callback(voice.aclose)
        await voice.start(phrases)
        return voice

    return started
