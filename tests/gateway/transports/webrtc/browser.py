"""Headless Chromium, with a microphone that tests speak into and an ear on what it receives."""

import asyncio
import base64
import contextlib
import weakref
from collections import Counter

import numpy as np
from playwright.async_api import async_playwright, expect

from audio.resample import resample
from gateway.client.ear import Ear
from tests.support.callers import PATIENCE, until
from tests.support.programs import require

expect.set_options(timeout=PATIENCE * 1000)

ON_LOOPBACK = {"transports": {"webrtc": {"addresses": ["127.0.0.1"]}}}
FLAGS = (
    "--use-fake-device-for-media-stream",
    "--allow-loopback-in-peer-connection",
    "--disable-features=WebRtcHideLocalIpsWithMdns,MediaRouter,"
    # What no test sees costs as much as the page: the address bar, a spare process, a mock GPU.
    "SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,"
    "WebUIReloadButton,PreloadTopChromeWebUI",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
EAVESDROP = """
window.received = [];
window.overhear = async (track) => {
  const { readable } = new MediaStreamTrackProcessor({ track, maxBufferSize: 20000 });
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
MOUTH = """
navigator.mediaDevices.getUserMedia = async () => {
  const audio = new AudioContext();
  const microphone = audio.createMediaStreamDestination();
  const hum = new ConstantSourceNode(audio, { offset: 0 });
  hum.connect(microphone);
  hum.start();
  window.say = ([base64, sampleRate]) => {
    const bytes = Uint8Array.from(atob(base64), (each) => each.charCodeAt(0));
    const samples = Float32Array.from(new Int16Array(bytes.buffer), (each) => each / 32768);
    const buffer = new AudioBuffer({ length: samples.length, sampleRate });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(audio, { buffer });
    source.connect(microphone);
    source.start();
  };
  return microphone.stream;
};
"""
_received = weakref.WeakKeyDictionary()


@contextlib.asynccontextmanager
async def chromium(microphone=None, *, mouth=False, **context):
    """A page. Its `microphone` plays a file over and over, and with none it refuses to open.

    With `mouth`, it has one that is silent until `say`.
    """
    async with launched(microphone) as browser, tab(browser, **context) as page:
        await page.add_init_script(EAVESDROP + MOUTH * mouth)
        yield page


@contextlib.asynccontextmanager
async def launched(microphone=None):
    flags = [*FLAGS, "--use-fake-ui-for-media-stream" + ("" if microphone else "=deny")]
    flags += [f"--use-file-for-fake-audio-capture={microphone}"] if microphone else []
    program = require("chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=flags, timeout=0)
        yield browser
        await browser.close()


@contextlib.asynccontextmanager
async def tab(browser, **context):
    """A page with storage of its own. The test fails if one of its scripts does."""
    async with await browser.new_context(**{"reduced_motion": "reduce"} | context) as own:
        own.set_default_timeout(PATIENCE * 1000)
        page, faults = await own.new_page(), []
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Security" in line.text and faults.append(line.text))
        yield page
    assert not faults, faults


async def say(page, line, text):
    """Chromium drops audio when it is short of CPU, so say it again as a person would."""
    sound = resample(line.stand_ins.recogniser.speech(text), 48000)
    await page.wait_for_function("() => Boolean(window.say)")
    asked = len(line.stt.texts)
    for _ in range(8):
        await page.evaluate("(sound) => say(sound)", [_base64(sound), sound.rate])
        with contextlib.suppress(AssertionError):
            return await until(lambda: text in " ".join(line.stt.texts[asked:]), patience=8)
    raise AssertionError(f"{text!r} never got across: {line.stt.texts}")


def _base64(sound):
    return base64.b64encode(sound.samples.tobytes()).decode()


async def played_in(page, tones, *, until, longer_than=0):
    """Wait for a sentence to reach the speaker. Return how many seconds of each one have."""
    seconds, pieces = Counter(), _received.setdefault(page, [np.zeros(1, "i2")])
    async with asyncio.timeout(PATIENCE):
        while seconds[until] <= longer_than:
            await asyncio.sleep(0.3)
            fresh = await page.evaluate("received.splice(0).join(' ')")
            pieces.append(np.array(fresh.split(), "i2"))
            ear, seconds = Ear(tones), Counter()
            ear.play(np.concatenate(pieces), 0)
            for heard in ear.heard(1e6):
                seconds[heard.text] += heard.seconds
    return seconds
