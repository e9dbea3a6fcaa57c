import contextlib

import aiohttp
import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from audio.files import write_wav
from audio.sound import Sound
from tests.gateway.transports.watching import events_of_the_call, front_was_told
from tests.gateway.transports.webrtc.browser import ON_LOOPBACK, chromium, played_in, say
from tests.support.line import desk
from tests.support.scripts import (
    ACKNOWLEDGEMENTS,
    BALANCE,
    GREETING,
    SMALL_TALK,
    after,
    delegating_front,
)

pytestmark = [pytest.mark.real_time, pytest.mark.alone]  # Chromium keeps its own time.

KEYS = {"access": {"api_keys": ["api-key-of-the-site"], "operator_key": "key-of-the-operator"}}
MARKUP = "<img src=x onerror=alert(1)> what is my balance?"


def microphone(path, line, *parts):
    """Texts, with numbers for the seconds between."""
    speech = line.stand_ins.recogniser.speech
    pieces = [
        speech(part).samples if isinstance(part, str) else np.zeros(part * 8000, np.int16)
        for part in parts
    ]
    write_wav(path, Sound(np.concatenate(pieces), 8000))
    return path


async def type_in(page, text):
    await page.get_by_label("Type a message").fill(text)
    await page.keyboard.press("Enter")


async def interrupt_the_balance(page, line):
    await say(page, line, "What is my balance?")
    await played_in(page, line.tones, until=BALANCE, longer_than=0.5)
    await say(page, line, "Wait, when do you close?")


async def test_a_spoken_call_is_delegated_interrupted_drawn_and_replayed():
    async with desk(delegating_front, after(0.5), {"service.yaml": ON_LOOPBACK}) as line:
        line.tones.lengths[BALANCE] = 30
        async with chromium(mouth=True) as page:
            await page.goto(line.url)
            await page.get_by_role("button", name="Call", exact=True).click()
            transcript = page.get_by_role("log")
            await expect(transcript).to_contain_text(GREETING)
            await interrupt_the_balance(page, line)
            await expect(transcript).to_contain_text(SMALL_TALK)
            await expect(transcript.locator(".result").first).to_contain_text("interrupted")
            await expect(page.locator(".lane-agent b")).to_have_text("ask_accounts")
            await expect(page.locator(".block.wait").first).to_be_attached()
            played = await played_in(page, line.tones, until=SMALL_TALK)
            await page.get_by_role("button", name="Hang up").click()
            assert (await events_of_the_call(line))[-1]["reason"] == "caller hung up"

            await page.get_by_role("button", name="Past calls").click()
            await page.get_by_role("button", name="webrtc").click()
            await expect(transcript).to_contain_text("Call ended")
            await expect(transcript).to_contain_text("What is my balance?")
            await page.get_by_role("button", name="Replay").click()
            await expect(transcript).not_to_contain_text("Call ended")
    assert len(set(played) & set(ACKNOWLEDGEMENTS)) == 1
    assert 0.5 < played[BALANCE] < 20


async def test_a_key_holder_with_a_blocked_microphone_types_and_sees_only_the_conversation():
    async with chromium() as page:
        async with desk(files={"service.yaml": ON_LOOPBACK | KEYS}) as line:
            await page.goto(line.url)
            key = page.get_by_label("Key", exact=True)
            await key.fill("a guess")
            await key.press("Enter")
            await expect(page.get_by_role("dialog")).to_contain_text("not accepted")
            await key.fill("api-key-of-the-site")
            await key.press("Enter")
            await page.get_by_role("button", name="Call", exact=True).click()
            await expect(page.get_by_role("alert")).to_contain_text("The microphone is blocked")
            transcript = page.get_by_role("log")
            await expect(transcript).to_contain_text(GREETING)
            await type_in(page, MARKUP)
            await expect(transcript).to_contain_text(BALANCE)
            await expect(transcript).to_contain_text(MARKUP)
            assert "ask_accounts" not in await page.content()
            await expect(page.get_by_role("heading", name="Timeline")).to_be_hidden()
            await page.get_by_role("button", name="Keypad", exact=True).click()
            for digit in "42#":
                await page.get_by_role("button", name=digit, exact=True).click()
            await front_was_told(line, "42")
            await page.keyboard.press("Escape")
        await expect(transcript).to_contain_text("Call ended")
        await type_in(page, "Hello?")
        await expect(page.get_by_role("alert")).to_contain_text("cannot be reached")


async def test_a_call_begun_by_typing_hears_the_microphone_whenever_it_is_on(tmp_path):
    async with desk(files={"service.yaml": ON_LOOPBACK}) as line:
        wav = microphone(tmp_path / "caller.wav", line, 1, "When do you close?", 3)
        async with chromium(wav) as page:
            await page.goto(line.url)
            await type_in(page, "What is my balance?")
            await expect(page.get_by_role("log")).to_contain_text(BALANCE)
            answers = page.get_by_role("log").get_by_text(SMALL_TALK)
            for _ in range(2):
                earlier = await answers.count()
                await page.get_by_role("button", name="Microphone", pressed=False).click()
                await expect(answers.nth(earlier)).to_be_attached()
                await page.get_by_role("button", name="Microphone", pressed=True).click()
                await expect(page.get_by_role("status")).to_contain_text("Microphone off")


@contextlib.asynccontextmanager
async def shop_with_button(line):
    async def shop(request):
        script = f'<script type="module" src="{line.url}/web/button.js"></script>'
        button = '<holdless-call token-url="/call-token">Talk to us</holdless-call>'
        return web.Response(text=script + button, content_type="text/html")

    async def token(request):
        url, key = f"{line.url}/v1/realtime/client_secrets", "Bearer api-key-of-the-site"
        async with aiohttp.request("POST", url, headers={"Authorization": key}) as response:
            return web.json_response(await response.json())

    app = web.Application()
    app.add_routes([web.get("/", shop), web.post("/call-token", token)])
    async with TestServer(app) as site:
        yield str(site.make_url("/"))


async def test_another_site_places_a_call_with_the_button_and_a_token(tmp_path):
    async with desk(files={"service.yaml": ON_LOOPBACK | KEYS}) as line:
        wav = microphone(tmp_path / "caller.wav", line, 2, "When do you close?", 2)
        async with shop_with_button(line) as shop, chromium(wav) as page:
            await page.goto(shop)
            await page.get_by_role("button", name="Talk to us").dblclick(delay=100)
            await front_was_told(line, "When do you close?")
            await page.get_by_role("button", name="Hang up").click()
            await expect(page.get_by_role("button")).to_have_text("Talk to us")
            events = await events_of_the_call(line, "key-of-the-operator")
            assert (events[0]["transport"], events[-1]["reason"]) == ("webrtc", "caller hung up")


async def test_the_page_has_a_strict_policy_and_serves_only_its_own_files():
    async with desk() as line, aiohttp.ClientSession(line.url) as http:
        assert "default-src 'none'" in (await http.get("/")).headers["Content-Security-Policy"]
        assert (await http.get("/web/..%2Froutes.py")).status == 404
