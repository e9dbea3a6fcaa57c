"""The real Deepgram plugin, against a stand-in of Deepgram's server."""

import asyncio
from contextlib import asynccontextmanager

import numpy as np
import pytest
from aiohttp import WSMsgType, web
from aiohttp.test_utils import TestServer
from livekit.agents import stt

from audio.errors import AudioError
from audio.hearing import live
from audio.hearing.plugin import PluginRecogniser
from audio.hearing.types import Draft, TurnEnded, VoicePaused
from audio.plugins.loading import plugin_class
from audio.settings import SttSettings
from tests.audio.hearing.ear import Scripted, listening, silence, voice

WHOLE = "What is my balance?"


@pytest.fixture(autouse=True)
def patient_with_a_busy_machine(monkeypatch):
    monkeypatch.setattr(live, "_GIVE_UP_AFTER", 30)


def channel(text):
    words = [{"word": word, "start": 0, "end": 1, "confidence": 1} for word in text.split()]
    return {"alternatives": [{"transcript": text, "confidence": 1, "words": words}]}


class Deepgram:
    """Gives interim text on hearing sound, and final text when told to finalise."""

    def __init__(self, *, hangs_up=False, mute=False):
        self.hangs_up, self.mute = hangs_up, mute
        self.queries = []
        self.uploads = 0
        self.loud_messages = 0
        self.closed = asyncio.Event()

    async def stream(self, request):
        self.queries.append(request.query)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        speaking = False
        try:
            async for message in socket:
                if self.mute:
                    continue
                if message.type is WSMsgType.BINARY:
                    loud = np.frombuffer(message.data, np.int16).std() > 300
                    self.loud_messages += loud
                    if loud and not speaking:
                        speaking = True
                        await self.send(socket, "What is", final=False)
                elif "CloseStream" in message.data:
                    await socket.close()
                elif "Finalize" in message.data and speaking:
                    speaking = False
                    await (
                        socket.close() if self.hangs_up else self.send(socket, WHOLE, final=True)
                    )
        finally:
            self.closed.set()
        return socket

    async def send(self, socket, text, final):
        result = {"type": "Results", "metadata": {"request_id": "1"}, "channel": channel(text)}
        await socket.send_json(result | {"is_final": final, "speech_final": final})

    async def upload(self, request):
        await request.read()
        self.uploads += 1
        results = {"channels": [channel(WHOLE)]}
        return web.json_response({"metadata": {"request_id": "1"}, "results": results})


@asynccontextmanager
async def serving(deepgram):
    app = web.Application()
    app.add_routes([web.get("/listen", deepgram.stream), web.post("/listen", deepgram.upload)])
    async with TestServer(app) as server:
        yield {"provider": "deepgram", "base_url": str(server.make_url("/listen")), "api_key": "k"}


@asynccontextmanager
async def listening_through(deepgram, **more):
    async with serving(deepgram) as settings, listening(**settings, **more) as ear:
        yield ear


async def test_interim_text_comes_while_the_caller_speaks_and_final_text_ends_the_turn():
    deepgram = Deepgram()
    settings = {"vocabulary": ["Holdless"], "options": {"smart_format": True}, "language": "en-GB"}
    async with listening_through(deepgram, **settings) as ear:
        for turn in (1, 2):
            await ear.hear(voice(0.8), step=0.1)
            await ear.until(Draft, 2 * turn - 1)
            assert len(ear.of(VoicePaused)) == turn - 1
            await ear.hear(silence(0.4), step=0.1)
    assert ear.drafts == ["What is", WHOLE] * 2
    assert ear.turns == [WHOLE] * 2
    [_trial, query] = deepgram.queries
    assert (query["keyterm"], query["smart_format"], query["language"]) == (
        "Holdless",
        "true",
        "en-GB",
    )
    assert deepgram.uploads == 0
    await deepgram.closed.wait()


async def test_the_agents_echo_never_reaches_the_stream():
    deepgram = Deepgram()
    async with listening_through(deepgram) as ear:
        ear.listener.playing(voice(2, "agent.", gain=9))
        await ear.hear(silence(0.2), voice(2, "agent.", gain=-6), silence(1), step=0.1)
        await ear.hear(voice(0.4), silence(0.4), step=0.1)
    assert ear.turns == [WHOLE]
    assert deepgram.loud_messages <= 0.5 / 0.05


async def test_a_stream_that_drops_loses_no_turn_and_is_opened_again():
    deepgram = Deepgram(hangs_up=True)
    async with listening_through(deepgram) as ear:
        for turn in (1, 2):
            await ear.hear(voice(0.8), step=0.1)
            await ear.until(Draft, 2 * turn - 1)
            await ear.hear(silence(0.4), step=0.1)
    assert ear.turns == [WHOLE] * 2
    assert (len(deepgram.queries), deepgram.uploads) == (1 + 2, 2)


async def test_a_stream_that_stalls_loses_no_turn(monkeypatch):
    monkeypatch.setattr(live, "_GIVE_UP_AFTER", 0.3)
    deepgram = Deepgram(mute=True)
    async with listening_through(deepgram) as ear:
        await ear.hear(voice(0.8), silence(0.4), step=0.1)
        assert (await ear.until(TurnEnded)).text == WHOLE
    assert deepgram.uploads == 1


async def test_a_plugin_that_only_streams_can_be_a_fallback(monkeypatch):
    only_streams = stt.STTCapabilities(
        streaming=True, interim_results=True, offline_recognize=False
    )
    monkeypatch.setattr(plugin_class("deepgram", "STT"), "capabilities", only_streams)
    deepgram = Deepgram()
    async with serving(deepgram) as settings:
        spare = PluginRecogniser(SttSettings(**settings), "en", ())
        async with listening(Scripted(AudioError("It is down.")), spare) as ear:
            await ear.hear(voice(0.8), silence(0.4), step=0.1)
    assert (ear.turns, deepgram.uploads) == ([WHOLE], 0)
