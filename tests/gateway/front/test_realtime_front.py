"""The promises hold when a Realtime model is the front."""

import asyncio
import contextlib

import pytest

from tests.gateway.front.audio_model import KEY, RealtimeModel, desk_on, error, recorded
from tests.support.scripts import (
    BALANCE,
    GREETING,
    NEW_CARD,
    SMALL_TALK,
    Call,
    after,
    in_turn,
    specialist,
)

ASK_ACCOUNTS = Call("ask_accounts", {"request": "the balance"})
HERE, GUESS = "Yes, I'm still here with you.", "Your balance is nine hundred dollars."


@contextlib.asynccontextmanager
async def audio_desk(script, deep=specialist, pace=0.05, **settings):
    model = RealtimeModel(script)
    async with desk_on(model, deep, pace=pace, **settings) as line:
        yield line, model


async def test_the_audio_model_hears_the_caller_and_is_heard_in_its_own_voice():
    sentences = [SMALL_TALK, "On Saturdays we close at noon instead."]
    async with audio_desk(lambda response: sentences) as (line, model):
        caller = await line.call()
        await caller.say("When do you close?")
        await caller.hears("noon")
    assert caller.heard == [GREETING, *sentences]
    assert not set(sentences) & set(line.tts.texts)
    assert model.responses[0]["input"][-1]["content"][0]["type"] == "input_audio"
    assert recorded("usage", model=model.model, input_tokens=90, cached_tokens=64)


async def test_a_guess_during_a_job_is_never_heard_and_the_result_is():
    job = asyncio.Event()
    script = in_turn([ASK_ACCOUNTS], [HERE, GUESS, ASK_ACCOUNTS], [SMALL_TALK])
    async with audio_desk(script, after(job)) as (line, model):
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("One second.")
        await caller.say("Hello? Still there?")
        await caller.hears(HERE)
        await caller.hears_quiet()
        job.set()
        await caller.hears(BALANCE)
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)
    assert [each.text for each in caller.played] == [
        GREETING,
        "One second.",
        HERE,
        BALANCE,
        SMALL_TALK,
    ]
    assert len(line.deep_prompts) == 1
    assert GUESS not in str(model.responses[-1]["input"])


async def test_an_empty_promise_is_followed_by_a_required_call():
    def script(response):
        return [ASK_ACCOUNTS] if response["tool_choice"] == "required" else ["Let me check that."]

    async with audio_desk(script, after(0.5)) as (line, _):
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears(BALANCE)
    assert caller.heard == [GREETING, "Let me check that.", BALANCE]


async def test_a_dropped_connection_is_made_again():
    async with audio_desk(in_turn(None, [SMALL_TALK])) as (line, _):
        caller = await line.call()
        await caller.say("When do you close?")
        await caller.hears()
    assert caller.heard == [GREETING, SMALL_TALK]


async def test_a_text_model_stands_in_when_the_audio_model_is_down():
    async with audio_desk(lambda response: None, fallback=["deep"]) as (line, _):
        line.chat.scripts["deep-model"] = lambda prompt: SMALL_TALK
        caller = await line.call()
        await caller.say("When do you close?")
        await caller.hears()
    assert caller.heard == [GREETING, SMALL_TALK]
    assert "lost its connection" in recorded("intervention", what="model_failed")[0]["reason"]


@pytest.mark.parametrize(
    "ending",
    [
        error(f"No credit is left on {KEY}."),
        {
            "status": "failed",
            "status_details": {"error": {"message": f"No credit is left on {KEY}."}},
        },
    ],
    ids=["an error that names no request", "a failed response"],
)
async def test_a_failure_is_recorded_with_its_reason_and_without_the_key(ending):
    async with audio_desk(lambda response: [ending], pace=0.01) as (line, _):
        caller = await line.call()
        await caller.say("When do you close?")
        await caller.hears("Sorry")
    (failure,) = recorded("intervention", what="front_failed")
    assert failure["reason"].endswith("No credit is left on ***.")


async def test_the_model_calls_off_a_job_with_cancel_job():
    script = in_turn([ASK_ACCOUNTS], [Call("cancel_job", {"tool": "ask_accounts"})])
    async with audio_desk(script, after(asyncio.Event()), pace=0.01) as (line, model):
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("One second.")
        await caller.say("I found my statement, so there is no need to look.", seconds=0.8)
        await caller.hears()
    offered = [[tool["name"] for tool in response["tools"]] for response in model.responses]
    assert ["cancel_job" in names for names in offered] == [False, True]
    assert recorded("intervention", what="job_cancelled", reason="the front called it off")


async def test_a_dropped_sentence_is_repaired_in_the_models_own_voice():
    job, repaired = asyncio.Event(), "The branch closes at five today."
    script = in_turn([ASK_ACCOUNTS], [GUESS, "Is that what you expected?"], [repaired])
    async with audio_desk(script, after(job), pace=0.01) as (line, model):
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("One second.")
        await caller.say("When do you close?")
        await caller.hears(repaired)
    assert [each.text for each in caller.played] == [GREETING, "One second.", repaired]
    assert f'"{GUESS}" was not spoken' in model.responses[-1]["instructions"]
    assert repaired not in line.tts.texts


async def test_a_claim_with_no_tool_call_is_not_heard_and_the_call_is_required():
    def script(response):
        required = response["tool_choice"] == "required"
        return (
            [Call("ask_cards", {"request": "lost"})]
            if required
            else ["I have cancelled your card."]
        )

    async with audio_desk(script, pace=0.01) as (line, _):
        caller = await line.call()
        await caller.say("I lost my card.")
        await caller.hears(NEW_CARD)
    assert not any("cancelled" in each.text for each in caller.played)
