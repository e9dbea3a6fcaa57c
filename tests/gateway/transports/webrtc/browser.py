"""Headless Chromium, with a WAV file as its microphone and an ear on what it receives."""

import asyncio
import contextlib
from collections import Counter

import numpy as np
from playwright.async_api import async_playwright, expect

from gateway.client.ear import Ear
from tests.support.callers import PATIENCE
from tests.support.programs import require

expect.set_options(timeout=45_000)

ON_LOOPBACK = {"transports": {"webrtc": {"addresses": ["127.0.0.1"]}}}
FLAGS = (
    "--use-fake-device-for-media-stream",
    "--allow-loopback-in-peer-connection",
    "--disable-features=WebRtcHideLocalIpsWithMdns,MediaRouter",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
EAVESDROP = """
window.received = [];
window.overhear = async (track) => {
  const { readable } = new MediaStreamTrackProcessor({ track, maxBufferSize: 1000 });
  let count = 0;
  for await (const frame of readable) {
    const samples = new Float32Array(frame.numberOfFrames);
    frame.copyTo(samples, { planeIndex: 0, format: "f32-planar" });
    const step = frame.sampleRate / 8000;
    for (const sample of samples) if (count++ % step === 0) received.push(sample * 32000 | 0);
    frame.close();
  }
};
window.RTCPeerConnection = class extends RTCPeerConnection {
  constructor(configuration) {
    super(configuration);
    this.addEventListener("track", ({ track }) => overhear(track));
  }
};
"""


@contextlib.asynccontextmanager
async def chromium(microphone=None, **context):
    """A page. With no `microphone` file, the browser refuses to open one."""
    async with launched(microphone) as browser, tab(browser, **context) as page:
        await page.add_init_script(EAVESDROP)
        yield page


@contextlib.asynccontextmanager
async def launched(microphone=None):
    flags = [*FLAGS, "--use-fake-ui-for-media-stream" + ("" if microphone else "=deny")]
    flags += [f"--use-file-for-fake-audio-capture={microphone}%noloop"] if microphone else []
    program = require("chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=flags)
        yield browser
        await browser.close()


@contextlib.asynccontextmanager
async def tab(browser, **context):
    """A page with storage of its own. The test fails if one of its scripts does."""
    async with await browser.new_context(**context) as own:
        page, faults = await own.new_page(), []
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Security" in line.text and faults.append(line.text))
        yield page
    assert not faults, faults


async def played_in(page, tones, *, until):
    """Wait for a sentence to reach the speaker. Return how many seconds of each one have."""
    seconds = Counter()
    async with asyncio.timeout(PATIENCE):
        while until not in seconds:
            await asyncio.sleep(0.5)
            ear, seconds = Ear(tones), Counter()
            ear.play(np.array((await page.evaluate("[0, ...received].join()")).split(","), "i2"), 0)
            for heard in ear.heard(1e6):
                seconds[heard.text] += heard.seconds
    return seconds
