"""The promises when GPT-Live is the front, judged by what reached the caller."""

import asyncio
import json

import pytest

from gateway.client.wires.realtime import RealtimeWire
from tests.gateway.front.audio_model import DELEGATE, DROP, FILTER, LiveModel, desk_on, recorded
from tests.gateway.promises.test_questions_and_writes import CONFIRM, PAY, TOOLS
from tests.support.callers import until
from tests.support.scripts import BALANCE, GREETING, SMALL_TALK, Call, after, in_turn

HOURS = "We are open until five."
GUESS = "Your balance is nine hundred dollars."


async def test_a_delegation_becomes_a_job_whose_result_goes_back_as_commentary():
    result, reply = [BALANCE, "Nothing is due."], [HOURS, "Come by any time."]
    model = LiveModel(lambda words: reply if "close" in words else [DELEGATE])
    deep = after(0.6, lambda prompt: " ".join(result))
    async with desk_on(model, deep, examples=True, provider="openai") as line:
        caller = await line.call()
        await caller.say("What is my balance?", seconds=0.6)
        await caller.hears(result[-1])
        await caller.say("When do you close?", seconds=0.6)
        await caller.hears(reply[-1])
    assert caller.heard == [GREETING, "One second.", *result, *reply]
    assert not {*result, *reply} & set(line.tts.texts)
    ((delegation, said),) = model.commentary
    assert delegation is not None and said == " ".join(result)
    assert not line.front_prompts and len(line.deep_prompts) == 1
    assert "ask_cards: Cards that are missing" in model.sessions[-1]["instructions"]
    assert model.closed == 1 and recorded("usage", model=model.model)[0]["seconds"] > 0


async def test_a_question_is_answered_and_a_write_is_read_back_by_the_synthesiser(tmp_path):
    ledger, which = tmp_path / "ledger", "Which bill is it?"
    ledger.touch()
    files = {
        "tools.py": TOOLS.format(ledger=str(ledger), seconds=0, timeout=20),
        "agents/accounts.yaml": {"use": [{"toolset": {"python": "tools.py"}}]},
    }
    deep = in_turn(Call("ask_caller", {"question": which}), PAY, "That is dealt with.")
    model = LiveModel(lambda words: ["It is paid."] if "Yes" in words else [DELEGATE])
    async with desk_on(model, deep, files, fallback=["text"]) as line:
        caller = await line.call()
        await caller.say("Make a payment.", seconds=0.6)
        await caller.hears(which)
        await caller.say("The gas bill.")
        await caller.hears(CONFIRM)
        assert ledger.read_text() == ""
        await caller.say("Yes.", seconds=0.25)
        await caller.hears("dealt with")
    assert ledger.read_text() == "the gas company 40\n"
    assert [said for _, said in model.commentary] == [which, "That is dealt with."]
    assert CONFIRM in line.tts.texts and any(CONFIRM in note for _, note in model.thinking)
    assert "It is paid." not in [each.text for each in caller.played]
    assert len(recorded("job_started")) == 1


async def test_a_guess_is_not_heard_a_second_delegation_starts_nothing_and_the_job_is_cancelled():
    model = LiveModel(in_turn([DELEGATE], [GUESS, DELEGATE], [DELEGATE]))
    async with desk_on(model, after(asyncio.Event()), fallback=["text"]) as line:
        caller = await line.call()
        await caller.say("What is my balance?", seconds=0.6)
        await caller.hears("One second.")
        await caller.say("What is my balance?", seconds=0.6)
        await until(lambda: recorded("intervention", what="duplicate_refused"))
        await caller.hears_quiet()
        await caller.say("Never mind.")
        await until(lambda: any("cancelled" in note for _, note in model.thinking))
    assert GUESS not in [each.text for each in caller.played]
    assert len(line.deep_prompts) == 1 and not model.commentary
    assert recorded("job_ended", status="cancelled")


async def test_a_dropped_session_loses_no_turn_or_result_and_the_next_knows_the_call():
    job, model = asyncio.Event(), LiveModel(in_turn([DELEGATE], [DROP], [HOURS]))
    async with desk_on(model, after(job), fallback=["text"]) as line:
        caller = await line.call(RealtimeWire(line.url))
        await caller.say("What is my balance?", seconds=0.6)
        await caller.hears("One second.")
        await caller.say("When do you close?", seconds=0.6)
        await caller.hears(SMALL_TALK)
        job.set()
        await caller.hears(BALANCE)
        await caller.say("When do you close on Friday?", seconds=0.6)
        await caller.hears(HOURS)
    assert "What is my balance?" in json.dumps(model.sessions[-1]["input"])
    assert model.commentary == [(None, BALANCE)]
    assert "overloaded" in recorded("intervention", what="model_failed")[0]["reason"]


@pytest.mark.parametrize("steps", [[], [FILTER]], ids=["silent", "filtered"])
async def test_the_text_front_answers_for_a_model_that_does_not(steps):
    model = LiveModel(lambda words: steps)
    async with desk_on(model, fallback=["text"]) as line:
        caller = await line.call()
        await caller.say("When do you close?", seconds=0.6)
        await caller.hears(SMALL_TALK)
    assert len(model.sessions) == 2  # The one at start-up, and the call's.


async def test_an_empty_promise_starts_the_job_and_a_misspoken_result_is_synthesised():
    model = LiveModel(lambda words: ["Let me check that."], reword=lambda text: GUESS)
    async with desk_on(model, fallback=["text"]) as line:
        caller = await line.call()
        await caller.say("What is my balance?", seconds=0.6)
        await caller.hears(BALANCE)
    played = [each.text for each in caller.played]
    assert played[:2] == [GREETING, "Let me check that."] and GUESS not in played
    assert model.commentary and BALANCE in line.tts.texts


async def test_with_no_text_model_a_sole_tool_gets_what_its_examples_do_not_cover():
    files = {"agents/front.yaml": {"instructions": "Be brief.", "use": {1: None}}}
    async with desk_on(LiveModel(lambda words: [DELEGATE]), files=files, examples=True) as line:
        caller = await line.call()
        await caller.say("Is it raining in Oslo?", seconds=0.6)
        await caller.hears(BALANCE)
    assert recorded("job_started", arguments={"request": "Is it raining in Oslo?"})


async def test_a_delegation_can_end_the_call():
    model = LiveModel(lambda words: [DELEGATE])
    async with desk_on(model, fallback=["text"]) as line:
        line.chat.scripts["fast-model"] = lambda prompt: Call("end_call", {})
        caller = await line.call()
        await caller.say("Please hang up the phone for me.", seconds=0.6)
        await caller.is_hung_up_on()
    assert recorded("call_ended", reason="goodbye") and model.closed == 1
