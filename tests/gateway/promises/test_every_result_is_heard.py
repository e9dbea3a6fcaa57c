"""Promises 6 and 9: a result is heard once, at a pause, and history is what was heard."""

import asyncio

from tests.support.line import desk
from tests.support.scripts import BALANCE, GREETING, NEW_CARD, SMALL_TALK, after, in_turn

FIRST, SECOND, THIRD = (
    "You have two accounts.",
    "Checking holds forty dollars.",
    "Savings is empty.",
)


def long_result(prompt):
    return f"{FIRST} {SECOND} {THIRD}"


async def cut_into_the_result(line, words):
    line.tones.lengths[SECOND] = 4
    caller = await line.call()
    await caller.say("What is my balance?")
    await caller.starts_hearing(SECOND)
    await caller.say(words)
    return caller


async def test_a_result_waits_for_speech_that_yields_no_transcript():
    job = asyncio.Event()
    async with desk(deep=after(job)) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("One second.")
        asyncio.get_running_loop().call_later(1.2, job.set)
        mumble = await caller.say("", seconds=2.5)
        result = await caller.hears(BALANCE)
    assert result.start >= mumble.end
    assert caller.heard == [GREETING, "One second.", BALANCE]


async def test_a_result_that_was_cut_off_goes_on_from_the_unheard_sentence():
    async with desk(deep=long_result) as line:
        caller = await cut_into_the_result(line, "When do you close?")
        await caller.hears(THIRD)
    assert caller.heard[2:] == [FIRST, SMALL_TALK, SECOND, THIRD]
    assert caller.cut == [SECOND]
    heard_by_then = " ".join(line.front_prompts[-1].texts("assistant"))
    assert FIRST in heard_by_then
    assert SECOND not in heard_by_then
    assert THIRD not in heard_by_then


async def test_a_result_that_was_waved_away_is_not_offered_again():
    async with desk(deep=long_result) as line:
        caller = await cut_into_the_result(line, "Okay, that's enough.")
        await caller.hears_quiet(1.0)
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)
        await caller.hears_quiet(1.0)
    assert caller.heard[2:] == [FIRST, SMALL_TALK]


async def test_two_results_and_a_turn_at_once_are_heard_one_by_one():
    jobs = asyncio.Event()
    async with desk(deep=after(jobs)) as line:
        caller = await line.call()
        await caller.say("I need my balance and a new card.")
        await caller.hears("One second.")
        asyncio.get_running_loop().call_later(1.0, jobs.set)
        await caller.say("When do you close?", seconds=2)
        for _ in range(3):
            await caller.hears()
    assert sorted(caller.heard[2:]) == sorted([SMALL_TALK, BALANCE, NEW_CARD])
    assert caller.cut == []


async def test_the_caller_can_ask_to_hear_it_again():
    async with desk() as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears(BALANCE)
        await caller.hears_quiet()
        await caller.say("Sorry, could you say that again?")
        await caller.hears(BALANCE)
    assert len(line.deep_prompts) == 1


async def test_history_holds_no_sentence_that_was_cut_off_or_dropped():
    long = "We are on the High Street, next to the old library."
    front = in_turn(f"We close at five. <think>hm</think> {long} Parking is free.", SMALL_TALK)
    async with desk(front) as line:
        line.tones.lengths[long] = 5
        caller = await line.call()
        await caller.say("Where are you?")
        await caller.starts_hearing(long)
        await caller.say("What was the time again?")
        await caller.hears(SMALL_TALK)
    prompt = line.front_prompts[-1]
    assert [each["role"] for each in prompt.messages] == [
        "system",
        *["user", "assistant"] * 2,
        "user",
    ]
    [_, said] = prompt.texts("assistant")
    assert said.startswith("We close at five.")
    assert not any(word in said for word in ("library", "Parking", "think"))


async def test_a_first_sentence_is_synthesised_once_while_the_rest_is_being_written():
    rest = asyncio.Event()

    def note(request):
        if request.text == FIRST:
            rest.set()

    async with desk(deep=lambda _: [f"{FIRST} Savings is ", rest, "empty."]) as line:
        line.stand_ins.tts.fault = note
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears(THIRD)
    assert caller.heard[2:] == [FIRST, THIRD]
    assert line.stand_ins.tts.texts.count(FIRST) == 1
