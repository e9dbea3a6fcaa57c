"""Calls from the page and the button when UDP does not get through."""

import socket

import pytest
from playwright.async_api import expect

from tests.gateway.transports.watching import events_of_the_call, front_was_told
from tests.gateway.transports.webrtc.browser import chromium, played_in
from tests.gateway.transports.webrtc.test_page import (
    KEYS,
    interrupt_the_balance,
    microphone,
    shop_with_button,
    type_in,
)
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

# With no candidates on either side, no packet finds the other end.
NO_UDP = """
const bare = (sdp) => sdp.replace(/^a=candidate:.*\\r\\n/gm, "");
const post = fetch;
window.fetch = async (url, options) => {
  if (!options?.body) return post(url, options);
  const answer = await post(url, { ...options, body: bare(options.body) });
  return new Response(bare(await answer.text()), answer);
};
"""
EAR = """
const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (target) {
  if (target === this.context.destination) {
    if (!window.ear) {
      window.ear = this.context.createMediaStreamDestination();
      overhear(ear.stream.getAudioTracks()[0]);
    }
    connect.call(this, ear);
  }
  return connect.call(this, target);
};
window.AudioContext = class extends AudioContext {
  constructor() { super({ sampleRate: 48000 }); }
};
"""


async def test_the_page_falls_back_into_the_only_seat_and_holds_a_whole_call():
    key = "a key/with+odd=(characters)"
    settings = {
        "transports": {"webrtc": {"addresses": ["127.0.0.1"]}},
        "limits": {"max_calls": 1},
        "access": {"operator_key": key},
    }
    async with desk(delegating_front, after(0.5), {"service.yaml": settings}) as line:
        line.tones.lengths[BALANCE] = 30
        async with chromium(mouth=True) as page:
            await page.add_init_script(NO_UDP + EAR)
            await page.goto(f"{line.url}/#key={key}")
            await expect(page.get_by_role("button", name="Past calls")).to_be_visible()
            await type_in(page, "Hello there.")
            transcript = page.get_by_role("log")
            await expect(transcript.get_by_text(SMALL_TALK)).to_have_count(1)
            await page.get_by_role("button", name="Microphone", pressed=False).click()
            await interrupt_the_balance(page, line)
            await expect(transcript.get_by_text(SMALL_TALK)).to_have_count(2)
            await expect(transcript.locator(".result").first).to_contain_text("interrupted")
            await expect(page.locator(".lane-agent b")).to_have_text("ask_accounts")
            played = await played_in(page, line.tones, until=SMALL_TALK)
            await page.get_by_role("button", name="Keypad", exact=True).click()
            for digit in "42#":
                await page.get_by_role("button", name=digit, exact=True).click()
            await front_was_told(line, "42")
            await page.keyboard.press("Escape")
            await page.get_by_role("button", name="Hang up").click()
            events = await events_of_the_call(line, key)
    assert (events[0]["transport"], events[-1]["reason"]) == ("realtime", "caller hung up")
    assert len(set(played) & set(ACKNOWLEDGEMENTS)) == 1
    assert 0.5 < played[BALANCE] < 20


async def test_the_button_falls_back_when_no_port_is_free(tmp_path):
    with socket.socket(type=socket.SOCK_DGRAM) as held:
        held.bind(("127.0.0.1", 0))
        webrtc = {"addresses": ["127.0.0.1"], "rtp_ports": [held.getsockname()[1]] * 2}
        async with desk(files={"service.yaml": {"transports": {"webrtc": webrtc}} | KEYS}) as line:
            wav = microphone(tmp_path / "caller.wav", line, 2, "When do you close?", 2)
            async with shop_with_button(line) as shop, chromium(wav) as page:
                await page.add_init_script(EAR)
                await page.goto(shop)
                await page.get_by_role("button", name="Talk to us").click()
                assert GREETING in await played_in(page, line.tones, until=SMALL_TALK)
                await page.get_by_role("button", name="Hang up").click()
                await expect(page.get_by_role("button")).to_have_text("Talk to us")
                events = await events_of_the_call(line, "key-of-the-operator")
    assert (events[0]["transport"], events[-1]["reason"]) == ("realtime", "caller hung up")
