"""Promise 10, and the manners of ending a call."""

import asyncio

import pytest

from tests.support.line import desk
from tests.support.scripts import BALANCE, GREETING, SMALL_TALK, Call, after

STORY = "The branch is on the High Street, next to the library."


async def listening_to_a_story(line, **options):
    line.tones.lengths[STORY] = 4
    caller = await line.call(**options)
    await caller.say("Where are you?")
    await caller.starts_hearing(STORY)
    return caller


async def test_stop_silences_the_agent():
    async with desk(lambda prompt: STORY) as line:
        caller = await listening_to_a_story(line)
        await caller.say("Stop.", seconds=0.3)
        await caller.hears_quiet(1.0)
    assert caller.cut == [STORY]
    assert len(line.front_prompts) == 1


@pytest.mark.parametrize(("words", "seconds"), [("Okay.", 0.25), ("Mm-hm.", 0.7), ("", 0.7)])
async def test_a_backchannel_or_a_mumble_does_not(words, seconds):
    async with desk(lambda prompt: STORY) as line:
        caller = await listening_to_a_story(line)
        await caller.say(words, seconds=seconds)
        await caller.hears(STORY)
        await caller.hears_quiet()
    assert caller.heard == [GREETING, STORY]
    assert len(line.front_prompts) == 1


async def test_the_agents_own_echo_does_not():
    async with desk(lambda prompt: STORY) as line:
        caller = await listening_to_a_story(line, echo=(-20, 0.2))
        await caller.hears(STORY)
        await caller.hears_quiet()
    assert caller.heard == [GREETING, STORY]
    assert not caller.wire.clears


async def test_a_pause_in_mid_sentence_is_not_the_end_of_the_turn():
    async with desk(deep=after(0.5)) as line:
        caller = await line.call()
        spoken = await caller.say("I would like to know my", 0.9, "balance please.")
        await caller.hears(BALANCE)
    assert caller.heard == [GREETING, "One second.", BALANCE]
    assert caller.played[1].start >= spoken.end
    assert len(line.deep_prompts) == 1


async def test_a_notice_plays_through_speech_and_keys():
    notice = "This call is recorded."
    async with desk(files={"agents/front.yaml": {"notice": notice}}) as line:
        line.tones.lengths[notice] = 3
        line.tones.lengths[SMALL_TALK] = 0.3
        caller = await line.call(greeted=False)
        await caller.starts_hearing(notice)
        caller.press("1#")
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)
    assert caller.heard[0] == notice
    assert not caller.played[0].cleared


@pytest.mark.parametrize("returns_marks", [True, False])
async def test_a_goodbye_is_heard_in_full_before_the_hang_up(returns_marks):
    farewell = "Thanks for calling, and goodbye."
    async with desk(lambda prompt: [farewell, Call("end_call")]) as line:
        line.tones.lengths[farewell] = 1.5
        caller = await line.call(line.twilio(returns_marks=returns_marks))
        await caller.say("That's all, bye.")
        await caller.is_hung_up_on()
        await asyncio.sleep(0.1)
    assert caller.heard == [GREETING, farewell]
