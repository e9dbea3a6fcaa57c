"""The promises hold when an audio model is the front."""

import asyncio
import contextlib

from tests.gateway.front.audio_model import AudioModel
from tests.support.line import desk
from tests.support.scripts import BALANCE, GREETING, SMALL_TALK, Call, after, in_turn, specialist

ASK_ACCOUNTS = Call("ask_accounts", {"request": "the balance"})
HERE, GUESS = "Yes, I'm still here with you.", "Your balance is nine hundred dollars."


@contextlib.asynccontextmanager
async def audio_desk(script, deep=specialist, **settings):
    async with AudioModel(script).serving() as model:
        front = {"provider": "openai-realtime", "base_url": model.url, "voice": "marin", **settings}
        files = {"service.yaml": {"models": {"fast": front}}}
        async with desk(deep=deep, files=files, examples=False, pace=0.05) as line:
            model.tones = line.tones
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
