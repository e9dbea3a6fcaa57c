"""How long a streamed turn waits, once its text is final."""

import pytest

from audio.hearing.types import TurnEnded
from holdless.language.awaited import Awaited
from tests.audio.hearing.ear import Scripted, listening, silence, voice

REQUEST = "What is my balance?"


class InstantStream:
    text = ""

    def __init__(self, final):
        self.final = final

    async def settle(self):
        return self.final

    def ignore(self, *_):
        pass

    begin_turn = end_turn = push = note_voice = drop = ignore

    async def aclose(self):
        pass


class Streaming(Scripted):
    def open_live(self, rate, on_text, report):
        return InstantStream(self.answers[0])


async def wait_after(text, *, request=REQUEST, seconds=1.2, kind=Streaming, **settings):
    async with listening(kind(text), **settings) as ear:
        ear.listener.expect(Awaited(request=request))
        await ear.hear(silence(0.3), voice(seconds), silence(2))
    [turn] = ear.of(TurnEnded)
    return turn.silence


async def test_a_short_sure_request_ends_within_the_gap_that_people_leave():
    assert await wait_after(REQUEST) <= 0.2


@pytest.mark.parametrize(
    "case",
    [{"request": None}, {"seconds": 5}, {"min_silence": 0.24}, {"kind": Scripted}],
    ids=["no sure match", "a long speaker", "a chosen wait", "no stream"],
)
async def test_any_other_turn_keeps_its_whole_wait(case):
    assert await wait_after(REQUEST, **case) >= 0.24


async def test_a_sure_request_that_sounds_unfinished_is_waited_for():
    text = "What is my balance and"
    assert await wait_after(text, request=text) >= 1.5
