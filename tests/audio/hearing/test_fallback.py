import asyncio

import pytest

from audio.errors import AudioError
from audio.hearing.fallback import Fallbacks
from tests.audio.hearing.ear import Scripted, silence

DOWN = AudioError("It is down.")


class Unstartable(Scripted):
    async def start(self):
        raise DOWN


async def text_from(fallbacks):
    return (await fallbacks.transcribe(silence(1))).text


async def test_the_fallback_is_left_alone_while_the_first_works():
    spare = Scripted("spare")
    assert await text_from(Fallbacks([Scripted("first"), spare], 60)) == "first"
    assert not spare.sounds


@pytest.mark.parametrize("fault", [DOWN, KeyError("bug")])
async def test_a_failure_goes_to_the_fallback_without_waiting(fault):
    assert await text_from(Fallbacks([Scripted(fault), Scripted("spare")], 1000)) == "spare"


async def test_a_stall_goes_to_the_fallback_after_its_share_of_the_time():
    assert await text_from(Fallbacks([Scripted(asyncio.Event()), Scripted("spare")], 2)) == "spare"


async def test_a_lone_recogniser_is_asked_twice():
    assert await text_from(Fallbacks([Scripted(DOWN, "second")], 60)) == "second"


async def test_when_all_stall_the_deadline_names_one():
    stalled = Scripted(asyncio.Event(), name="The slow one")
    with pytest.raises(AudioError, match="The slow one gave no answer in time"):
        await text_from(Fallbacks([stalled], 0.2))


async def test_a_local_model_is_given_longer_and_asked_once():
    slow = Scripted(done := asyncio.Event())
    slow.in_process = True
    asyncio.get_running_loop().call_later(0.1, done.set)
    assert (await Fallbacks([slow], None).transcribe(silence(1), spent=3)).text == "late"
    assert len(slow.sounds) == 1


async def test_one_that_keeps_failing_is_asked_last():
    first = Scripted(DOWN)
    fallbacks = Fallbacks([first, Scripted("spare")], 60)
    assert [await text_from(fallbacks) for _ in range(6)] == ["spare"] * 6
    assert len(first.sounds) == 3


async def test_starting_fails_only_if_none_starts():
    await Fallbacks([Unstartable(""), Scripted("")], 1).start()
    with pytest.raises(AudioError, match="It is down"):
        await Fallbacks([Unstartable(""), Unstartable("")], 1).start()
