"""Whole calls from other makers' Python clients, each a program of its own. See sdks/install."""

import asyncio
import base64
import contextlib
import json
import os
import sys
import time
from pathlib import Path

import pytest

from audio.resample import StreamResampler
from gateway.client.ear import RATE
from gateway.client.wires.base import Wire
from gateway.transports.formats import PCM
from tests.gateway.transports.watching import all_seats_are_free
from tests.support.callers import until
from tests.support.line import desk
from tests.support.programs import require_installed
from tests.support.scripts import (
    ACKNOWLEDGEMENTS,
    BALANCE,
    GREETING,
    SMALL_TALK,
    Call,
    after,
    delegating_front,
)

pytestmark = pytest.mark.real_time  # Each client keeps its own.

KEY = "api-key-of-the-client"
FILES = {"service.yaml": {"access": {"api_keys": [KEY]}}}


class Program(Wire):
    rate = PCM.rate

    def __init__(self, name, url):
        super().__init__()
        self.words, self.errors = set(), []
        self._script = Path(__file__).parent / f"sdks/with_{name}.py"
        self._python = sys.executable
        if name != "livekit":
            self._python = require_installed("python/installed").parent / "bin/python"
        self._url = url
        self._ready = False
        self._resampler = StreamResampler(PCM.rate, RATE)

    async def dial(self):
        self._process = await asyncio.create_subprocess_exec(
            *(self._python, self._script, self._url, "desk", KEY),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env={"HOME": os.environ["XDG_STATE_HOME"], "OTEL_SDK_DISABLED": "true"},
            limit=2**22,
        )
        self._reading = asyncio.create_task(self._read())
        await until(lambda: self._ready or self.ended.is_set(), patience=120)

    def send(self, frame):
        if not self._process.stdin.is_closing():
            self._process.stdin.write(bytes(960) if frame is None else frame.tobytes())

    async def hang_up(self, *, abruptly=False):
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()
        await self._process.wait()
        await self._reading

    async def _read(self):
        async for line in self._process.stdout:
            report = json.loads(line)
            if report["type"] == "audio":
                samples = PCM.decode(base64.b64decode(report["audio"]))
                self.ear.play(self._resampler.push(samples), time.monotonic())
            elif report["type"] == "clear":
                self.ear.clear(time.monotonic())
            elif report["type"] == "words":
                self.words.add(report["text"])
            elif report["type"] == "error":
                self.errors.append(report["text"])
            elif report["type"] == "gave_up":
                self.ended.set()
            self._ready = True
        self.ended.set()


def front(prompt):
    if "That is all" in prompt.said:
        return ["Goodbye for now.", Call("end_call", {})]
    return delegating_front(prompt)


@pytest.mark.parametrize(
    ("name", "greeted"), [("agents", False), ("livekit", True), ("pipecat", True)]
)
async def test_a_call_is_delegated_interrupted_and_ended_by_the_agent(name, greeted):
    finish = asyncio.Event()
    async with desk(front, after(finish), FILES) as line:
        line.tones.lengths[BALANCE] = 30
        caller = await line.call(program := Program(name, line.url), greeted=greeted)
        assert caller.heard == [GREETING] * greeted
        await caller.hears_quiet()
        await caller.say("What is my balance?")
        await caller.hears(*ACKNOWLEDGEMENTS)
        await caller.hears_quiet()
        finish.set()
        await caller.starts_hearing(BALANCE)
        await caller.say("Wait, when do you close?")
        await caller.hears(SMALL_TALK)
        assert BALANCE in caller.cut
        await caller.starts_hearing(BALANCE)
        assert program.errors == []

        await caller.say("That is all, thank you.")
        await caller.hears("Goodbye for now.")
        await all_seats_are_free(line)
        if name == "livekit":
            await caller.is_hung_up_on()
            assert len(program.errors) == 1 and "call_ended" in program.errors[0]
        assert len(line.deep_prompts) == 1
        assert SMALL_TALK in program.words
