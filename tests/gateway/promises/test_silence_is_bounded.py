"""Promise 8. How soon each of these comes is tested on the state machine's own clock."""

import asyncio

import aiohttp
import pytest

from tests.support.line import desk
from tests.support.scripts import (
    BALANCE,
    GREETING,
    SMALL_TALK,
    HttpError,
    Raw,
    Stall,
    after,
    delegating_front,
)

SPARE = {"provider": "openai", "model": "spare", "base_url": "${MODEL_URL}", "api_key": "spare-key"}


def keeps_alive(prompt):
    return [Raw(": keep-alive\n\n"), 0.2] * 200


def thinks_for_ever(prompt):
    return ["<think>", *["more ", 0.2] * 200]


@pytest.mark.parametrize("front", [keeps_alive, thinks_for_ever, lambda prompt: HttpError(500)])
async def test_a_front_that_stalls_or_fails_leads_to_an_apology(front):
    files = {"service.yaml": {"models": {"fast": {"first_output": "1s"}}}}
    async with desk(front, files=files) as line:
        caller = await line.call()
        await caller.say("When do you close?")
        await caller.hears("Sorry")
    assert caller.heard[-1].startswith("Sorry, something went wrong")


async def test_a_front_that_is_slow_is_covered_by_a_phrase_and_still_answers():
    thought = asyncio.Event()
    async with desk(after(thought, delegating_front)) as line:
        caller = await line.call()
        await caller.say("When do you close?")
        await caller.hears("One second.")
        thought.set()
        await caller.hears(SMALL_TALK)
    assert caller.heard == [GREETING, "One second.", SMALL_TALK]


async def test_a_front_that_fails_after_a_sure_match_does_not_stop_the_job():
    async with desk(lambda prompt: HttpError(400)) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears(BALANCE)
    assert caller.heard == [GREETING, "One second.", BALANCE]


@pytest.mark.parametrize("provider", ["stt", "tts"])
async def test_a_stalled_speech_provider_leads_to_an_apology(provider):
    async with desk() as line:
        caller = await line.call()
        getattr(line, provider).fault = lambda request: Stall()
        await caller.say("When do you close?")
        await caller.hears("Sorry")
    assert len(caller.heard) == 2


async def test_each_stalled_provider_gives_way_to_its_fallback():
    speech = {"stt": {"fallback": [SPARE]}, "tts": {"fallback": [SPARE | {"voice": "alloy"}]}}
    files = {"service.yaml": {"models": {"fast": {"fallback": ["deep"]}}, "speech": speech}}
    async with desk(keeps_alive, delegating_front, files=files) as line:
        caller = await line.call()
        line.stt.fault = line.tts.fault = lambda sent: None if sent.model == "spare" else Stall()
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)
    assert not any("Sorry" in text for text in caller.heard)


async def test_a_result_is_tried_again_when_the_voice_comes_back():
    async with desk() as line:
        caller = await line.call()
        line.tts.fault = lambda request: HttpError(500)
        await caller.say("What is my balance?")
        await caller.starts_hearing("Sorry")
        line.tts.fault = lambda request: None
        await caller.hears(BALANCE)
    assert caller.heard.count(BALANCE) == 1


async def test_a_failed_job_is_owned_up_to():
    async with desk(deep=lambda prompt: HttpError(400)) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("orry")
    assert caller.heard[:2] == [GREETING, "One second."]


async def test_a_long_job_gets_one_reassurance_and_then_times_out():
    manners = {"reassure_after": "1s", "timeout": "4s"}
    files = {"agents/front.yaml": {"use": {0: manners}}}
    async with desk(deep=after(asyncio.Event()), files=files) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("too long")
    assert caller.heard[1:-1] == ["One second.", "I'm still on it."]


async def test_a_front_that_fails_in_call_after_call_sends_the_next_caller_to_a_person():
    files = {"service.yaml": {"limits": {"overflow": "+15550177"}}}
    async with desk(lambda prompt: HttpError(401), files=files) as line:
        for _ in range(3):
            caller = await line.call()
            await caller.say("When do you close?")
            await caller.starts_hearing("Sorry")
        form = {"CallSid": "CA4", "From": "+15550101", "To": "+15550100"}
        async with aiohttp.request("POST", f"{line.url}/twilio/voice", data=form) as reply:
            assert "<Number>+15550177</Number>" in await reply.text()
