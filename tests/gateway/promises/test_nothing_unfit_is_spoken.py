"""Promises 2 and 3: no talk of the machinery, and no invented outcome."""

import asyncio
import json

import pytest

from tests.support.line import desk
from tests.support.scripts import BALANCE, GREETING, SMALL_TALK, Call, Delta, after, in_turn

ASK_ACCOUNTS = Call("ask_accounts", {"request": "the balance"})
AS_TEXT = json.dumps({"name": "ask_accounts", "arguments": {"request": "the balance"}})


def in_pieces(text, size=3):
    return [text[start : start + size] for start in range(0, len(text), size)]


@pytest.mark.parametrize(
    "reply",
    [
        [ASK_ACCOUNTS, "The tool result is pending. I will tell you when it comes back."],
        in_pieces(f"<tool_call>{AS_TEXT}</tool_call>"),
        [*in_pieces("<think>They want money. Use the tool.</think>"), ASK_ACCOUNTS],
        [Delta({"reasoning_content": "They want money."}), ASK_ACCOUNTS],
        ["Your balance is $512. ", ASK_ACCOUNTS],
        [ASK_ACCOUNTS, "All done, you have plenty in your account."],
    ],
    ids=["pending", "call as text", "think", "reasoning", "guess first", "guess after"],
)
async def test_the_caller_hears_only_the_phrase_and_the_real_answer(reply):
    async with desk(lambda prompt: reply, after(0.6)) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears(BALANCE)
    assert caller.heard == [GREETING, "One second.", BALANCE]
    assert caller.cut == []


async def test_a_pending_result_starts_no_model_turn():
    async with desk(deep=after(1.0)) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears(BALANCE)
        await caller.hears_quiet()
    assert len(line.front_prompts) == 1


async def test_a_pending_payment_is_a_fact_and_is_spoken_without_its_markup():
    async with desk(deep=lambda prompt: "Your payment is still **pending**. 🙂") as line:
        caller = await line.call()
        await caller.say("Has my payment gone through?")
        await caller.hears("pending")
    assert caller.heard[-1] == "Your payment is still pending."


async def test_a_nudge_gets_a_reply_that_states_no_outcome():
    job = asyncio.Event()
    front = in_turn(
        ASK_ACCOUNTS, ["Yes, I'm here. ", "Your balance is 900 dollars. ", ASK_ACCOUNTS]
    )
    async with desk(front, after(job)) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("One second.")
        await caller.say("Hello? Still there?")
        await caller.hears("I'm here")
        await caller.hears_quiet()
        job.set()
        await caller.hears(BALANCE)
        await caller.hears_quiet()
    assert caller.heard == [GREETING, "One second.", "Yes, I'm here.", BALANCE]
    assert len(line.deep_prompts) == 1


async def test_a_turn_whose_every_sentence_was_dropped_still_gets_a_reply():
    job = asyncio.Event()
    async with desk(in_turn(ASK_ACCOUNTS, "It's done, your balance is $77."), after(job)) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("One second.")
        await caller.say("How is it going?")
        await caller.hears()
    assert caller.heard == [GREETING, "One second.", "I'm still on it."]


async def test_a_rewording_is_spoken_unless_it_changes_a_figure():
    files = {"agents/front.yaml": {"use": {0: {"deliver": "summarize"}}}}
    front = in_turn(ASK_ACCOUNTS, "You have $40.", ASK_ACCOUNTS, "You have $400.", SMALL_TALK)
    async with desk(front, files=files) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("You have")
        await caller.say("How much do I have?")
        await caller.hears("You have", BALANCE)
    assert caller.heard == [GREETING, "One second.", "You have $40.", "Got it.", BALANCE]


@pytest.mark.parametrize("mode", ["enforce", "observe"])
async def test_a_claim_with_no_tool_call_is_heard_only_if_its_guard_merely_observes(mode):
    claim, files = "I have paid your bill.", {"agents/front.yaml": {"guards": {"claims": mode}}}
    async with desk(in_turn(claim, ASK_ACCOUNTS), files=files, examples=False) as line:
        caller = await line.call()
        await caller.say("Pay my bill.")
        await caller.hears(claim, BALANCE)
    assert caller.heard[1:] == ([claim] if mode == "observe" else ["One second.", BALANCE])
