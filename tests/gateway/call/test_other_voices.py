"""Whole calls on which the caller's answer is not all that can be heard."""

import itertools

import numpy as np

from audio.hearing import listener
from audio.hearing.frames import frames_in
from gateway.client.ear import FRAME
from tests.audio.hearing.ear import voice
from tests.support.callers import ScriptedCaller
from tests.support.line import desk
from tests.support.scripts import GREETING, SMALL_TALK


def play_behind(monkeypatch, sound):
    frames, send = itertools.cycle(sound.samples.reshape(-1, FRAME)), ScriptedCaller._send

    def mix(caller, frame):
        send(caller, (next(frames) + (0 if frame is None else frame)).astype(np.int16))

    monkeypatch.setattr(ScriptedCaller, "_send", mix)


async def test_a_caller_with_a_television_on_is_greeted_and_answered(monkeypatch):
    play_behind(monkeypatch, voice(4, "the news", gain=-15))
    async with desk() as line:
        line.tones.lengths[GREETING] = 1.5
        caller = await line.call()
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)
    assert caller.heard == [GREETING, SMALL_TALK]
    assert [prompt.said for prompt in line.front_prompts] == ["When do you close?"]


async def test_speech_that_never_pauses_ends_in_a_goodbye(monkeypatch):
    monkeypatch.setattr(listener, "_LONGEST_TURN", frames_in(1.5))
    async with desk(files={"service.yaml": {"limits": {"idle_seconds": 1}}}) as line:
        caller = await line.call()
        play_behind(monkeypatch, voice(4, "on and on", gain=3))
        await caller.is_hung_up_on()
    assert caller.heard[-1] == "Goodbye."


async def test_keys_on_either_side_of_a_remark_are_one_turn():
    async with desk() as line:
        caller = await line.call()
        caller.press("24")
        await caller.say("Let me see.", 0.8)
        caller.press("68#")
        await caller.hears(SMALL_TALK)
    assert [prompt.said for prompt in line.front_prompts] == ["2468"]
