"""Whole calls from OpenAI's Agents SDK for JavaScript, on another site's page in Chromium."""

import asyncio
import base64
import contextlib

import aiohttp
import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from gateway.transports.formats import PCM
from tests.gateway.transports.realtime.test_calls import speech
from tests.gateway.transports.watching import events_of_the_call
from tests.gateway.transports.webrtc.browser import ON_LOOPBACK, chromium, played_in, say
from tests.gateway.transports.webrtc.test_page import KEYS
from tests.support.line import desk
from tests.support.programs import require_installed
from tests.support.scripts import ACKNOWLEDGEMENTS, BALANCE, SMALL_TALK, after

pytestmark = [pytest.mark.real_time, pytest.mark.alone]  # Chromium keeps its own time.

FILES = {"service.yaml": ON_LOOPBACK | KEYS}
SENDER = """
const bytes = (base64) => Uint8Array.from(atob(base64), (each) => each.charCodeAt(0)).buffer;
window.send = (base64) => session.sendAudio(bytes(base64));
"""


@contextlib.asynccontextmanager
async def dialled(line, url, transport=None):
    bundle = require_installed("agents.js")

    async def index(request):
        page = f'<script src="/agents.js"></script><script>{SENDER}</script>'
        return web.Response(text=page, content_type="text/html")

    async def script(request):
        return web.FileResponse(bundle)

    app = web.Application()
    app.add_routes([web.get("/", index), web.get("/agents.js", script)])
    key = {"Authorization": "Bearer api-key-of-the-site"}
    async with aiohttp.request("POST", f"{line.url}/v1/realtime/client_secrets", headers=key) as r:
        token = (await r.json())["value"]
    async with TestServer(app) as site, chromium(mouth=True) as page:
        elsewhere = []
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or elsewhere.append(sent.url))
        await page.goto(str(site.make_url("/")))
        await page.mouse.click(1, 1)
        await page.evaluate("dial", {"url": url, "apiKey": token, "transport": transport})
        yield page
        assert await page.evaluate("log.errors") == elsewhere == []
        await page.evaluate("session.close()")
        events = await events_of_the_call(line, "key-of-the-operator")
        assert events[-1]["type"] == "call_ended"


def spoken(line, text, then_seconds):
    samples = np.pad(speech(line, text), (0, then_seconds * PCM.rate))
    return base64.b64encode(PCM.encode(samples)).decode()


async def history_holds(page, *texts):
    await page.wait_for_function("(texts) => texts.some((t) => words().includes(t))", arg=texts)


async def test_a_call_over_webrtc_is_delegated_and_interrupted():
    finish = asyncio.Event()
    async with desk(deep=after(finish), files=FILES) as line:
        line.tones.lengths[BALANCE] = 30
        async with dialled(line, f"{line.url}/v1/realtime/calls") as page:
            assert await page.evaluate("session.transport.callId")
            await say(page, line, "What is my balance?")
            await history_holds(page, *ACKNOWLEDGEMENTS)
            finish.set()
            await played_in(page, line.tones, until=BALANCE)
            await say(page, line, "Wait, when do you close?")
            played = await played_in(page, line.tones, until=SMALL_TALK)
            await history_holds(page, "Wait, when do you close?")
            events = set(await page.evaluate("log.events"))
    assert len(set(played) & set(ACKNOWLEDGEMENTS)) == 1
    assert played[BALANCE] < 20
    assert {f"output_audio_buffer.{each}" for each in ("started", "stopped", "cleared")} < events
    assert "response.output_audio.delta" not in events


async def test_a_call_over_a_websocket_is_delegated_and_interrupted():
    finish = asyncio.Event()
    async with desk(deep=after(finish), files=FILES) as line:
        line.tones.lengths[BALANCE] = 30
        url = f"{line.url.replace('http', 'ws')}/v1/realtime"
        async with dialled(line, url, "websocket") as page:
            await page.evaluate("session.sendMessage('What is my balance?')")
            await history_holds(page, *ACKNOWLEDGEMENTS)
            await page.evaluate("log.pcm = []")
            finish.set()
            await page.wait_for_function("log.pcm.length")
            await page.evaluate("send", spoken(line, "Wait, when do you close?", 2))
            await history_holds(page, SMALL_TALK)
            assert await page.evaluate("log.interruptions") >= 1
            assert BALANCE in await page.evaluate("words()")
