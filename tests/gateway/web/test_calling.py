"""Typing, waiting messages and the keypad."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from gateway.call.call import Call as GatewayCall
from tests.gateway.transports.watching import events_of_the_call, front_was_told
from tests.gateway.web.visiting import (
    API_KEY,
    KEYS,
    button,
    in_one_browser,
    place_call,
    settings,
    type_in,
    visit,
)
from tests.support.callers import PATIENCE, until
from tests.support.line import desk
from tests.support.scripts import BALANCE, GREETING, SMALL_TALK, Call, after, delegating_front

pytestmark = in_one_browser

NO_WEBRTC = "window.RTCPeerConnection = undefined"
OPEN_PROMPT = """
navigator.mediaDevices.getUserMedia = () => new Promise((_, refuse) => {
  window.block = () => refuse(new DOMException("", "NotAllowedError"));
});
"""
VERIFY = '''
from typing import Annotated
from subagents import Digits, tool

@tool
def verify(pin: Annotated[str, Digits(4, secret=True)]) -> str:
    """Verify the caller.

    Args:
        pin: What is your four-digit PIN?
    """
    return "You are verified." if pin == "2468" else "That is wrong."
'''
on_either_wire = pytest.mark.parametrize("script", ["", NO_WEBRTC], ids=["webrtc", "websocket"])


@on_either_wire
async def test_each_keystroke_counts_as_presence(page, script, monkeypatch):
    signs, typing = [], GatewayCall.typing
    monkeypatch.setattr(GatewayCall, "typing", lambda call: signs.append(typing(call)))
    await page.add_init_script(script)
    await page.clock.install()
    async with desk(files=settings()) as line:
        await visit(page, line.url)
        await place_call(page)
        for count, letter in enumerate("Slow", 1):
            await page.get_by_label("Type a message").press(letter)
            await until(lambda: len(signs) == count, lambda: f"{len(signs)} signs")  # noqa: B023
            await page.clock.fast_forward(2000)
        await page.keyboard.press("Enter")
        await expect(page.get_by_role("log")).to_contain_text(SMALL_TALK)
        await expect(page.locator("#outbox")).to_be_hidden()


async def test_a_call_that_ends_under_a_draft_stays_readable_above_the_next(page):
    drafted = asyncio.Event()
    farewell = after(drafted, lambda prompt: ["Goodbye.", Call("end_call", {})])

    def front(prompt):
        return farewell(prompt) if "bye" in prompt.said else delegating_front(prompt)

    async with desk(front, files=settings()) as line:
        await visit(page, line.url)
        await type_in(page, "What is my balance?")
        transcript, message = page.get_by_role("log"), page.get_by_label("Type a message")
        await expect(transcript).to_contain_text(BALANCE)
        await type_in(page, "Goodbye.")
        await message.fill("And when do you close?")
        drafted.set()
        await expect(message).to_have_attribute("placeholder", "Type to start a new call")
        await message.press("Enter")
        await expect(transcript).to_contain_text(SMALL_TALK)
        earlier = page.get_by_role("list", name="An earlier call")
        await expect(earlier).to_contain_text(BALANCE)
        await expect(earlier).to_contain_text("Call ended")
        await expect(earlier).not_to_contain_text(SMALL_TALK)


async def test_a_message_waits_for_a_gateway_that_is_down_unless_it_is_discarded(page):
    async with desk(files=settings()) as line:
        await visit(page, line.url)
        await page.route("**/v1/**", lambda route: route.abort("connectionrefused"))
        await type_in(page, "I lost my card.")
        await type_in(page, "What is my balance?")
        await expect(page.get_by_role("alert")).to_contain_text("The gateway cannot be reached")
        await expect(page.locator("#outbox")).to_contain_text("Waiting for the gateway")
        await button(page, "Discard this message").first.click()
        await expect(page.locator("#unsent span")).to_have_text(["What is my balance?"])
        await page.unroute("**/v1/**")
        await expect(page.get_by_role("log")).to_contain_text(BALANCE)
        await expect(page.get_by_role("log").locator(".caller")).to_have_count(1)
        await expect(page.locator("#outbox")).to_be_hidden()
        await expect(page.get_by_role("alert")).to_be_hidden()


@pytest.mark.parametrize("answers_the_prompt", [True, False])
async def test_a_message_waits_for_the_microphones_prompt(page, answers_the_prompt):
    await page.add_init_script(OPEN_PROMPT)
    async with desk(files=settings()) as line:
        await visit(page, line.url)
        await button(page, "Call").click()
        await expect(page.locator("#status")).to_have_text("Waiting for the microphone…")
        await type_in(page, "What is my balance?")
        await expect(page.locator("#unsent")).to_contain_text("What is my balance?")
        await expect(page.locator("#waiting")).to_contain_text("allow or block the microphone")
        if answers_the_prompt:
            await page.evaluate("block()")
        else:
            await button(page, "Go on without it").click()
        await expect(page.get_by_role("log")).to_contain_text(BALANCE)
        await expect(page.locator("#outbox")).to_be_hidden()


@pytest.mark.parametrize("width", [1280, 390])
async def test_a_double_click_places_one_call_and_ends_one(page, width):
    await page.set_viewport_size({"width": width, "height": 720})
    async with desk(files=settings()) as line:
        await visit(page, line.url)
        await button(page, "Call").dblclick(delay=50)
        await expect(page.get_by_role("log")).to_contain_text(GREETING)
        await type_in(page, "When do you close?")
        await expect(page.get_by_role("log")).to_contain_text(SMALL_TALK)
        await expect(page.locator(".earlier")).to_have_count(0)
        await button(page, "Hang up").dblclick(delay=50)
        assert (await events_of_the_call(line))[-1]["reason"] == "caller hung up"
        await expect(page.locator("#status")).to_have_text("Call ended")


async def test_the_keypad_shows_corrects_and_sends_digits_and_ends_with_the_call(page):
    await page.set_viewport_size({"width": 1366, "height": 630})
    question = "Which extension would you like?"
    async with desk(lambda prompt: question, files=settings(KEYS)) as line:
        await visit(page, line.url, API_KEY)
        transcript = page.get_by_role("log")
        for turn in range(1, 4):
            await type_in(page, "Put me through.")
            await expect(transcript.get_by_text(question)).to_have_count(turn)
        await button(page, "Keypad").click()
        keypad, digits = (
            page.get_by_role("form", name="Keypad"),
            page.get_by_label("Digits", exact=True),
        )
        asked = transcript.get_by_text(question).last
        await expect(asked).to_be_in_viewport(ratio=1)
        await asked.click(trial=True)

        await button(page, "4").click()
        await page.keyboard.type("x19")
        await button(page, "Delete the last digit").click()
        await transcript.focus()
        await page.keyboard.type("75")
        await page.keyboard.press("Backspace")
        await expect(digits).to_have_value("417")
        await button(page, "Send the digits").click()
        await front_was_told(line, "417")
        await expect(digits).to_have_value("")
        await expect(transcript).to_contain_text("•••")
        await page.keyboard.type("88\n")
        await front_was_told(line, "88")

        await page.keyboard.type("5")
        await asyncio.wait_for(line.gateway.switchboard.hang_up_all(), PATIENCE)
        await expect(keypad).to_be_hidden()
        await expect(page.get_by_label("Type a message")).to_be_visible()
        await expect(button(page, "Call")).to_be_focused()


@on_either_wire
async def test_the_keypad_hides_a_secret(page, script):
    def verifier(prompt):
        if prompt.result is None:
            return Call("ask_caller", {"question": "What is your four-digit PIN?"})
        placeholder = re.search(r"\[[^]]+]|<[^>]+>|\{[^}]+}", prompt.result)
        return Call("verify", {"pin": placeholder[0]}) if placeholder else prompt.result

    files = settings(KEYS, {"toolsets": {"identity": {"python": "identity.py"}}}) | {
        "identity.py": VERIFY,
        "agents/accounts.yaml": {"use": [{"toolset": "identity"}]},
    }
    await page.add_init_script(script)
    async with desk(deep=verifier, files=files) as line:
        await visit(page, line.url, API_KEY)
        await type_in(page, "What is my balance?")
        await expect(page.get_by_role("log")).to_contain_text("four-digit PIN")
        await button(page, "Keypad").click()
        digits = page.get_by_label("Digits", exact=True)
        await expect(digits).to_have_attribute("type", "password")
        await page.keyboard.type("2468#")
        await expect(page.get_by_role("log")).to_contain_text("You are verified.")
        await expect(digits).to_have_attribute("type", "text")
        assert "2468" not in await page.content()
