"""Promise 1: one acknowledgement, at once."""

import asyncio

from tests.support.line import desk
from tests.support.scripts import (
    ACKNOWLEDGEMENTS,
    BALANCE,
    GREETING,
    NEW_CARD,
    SMALL_TALK,
    Call,
    after,
    delegating_front,
)

ASK_ACCOUNTS = Call("ask_accounts", {"request": "the balance"})


async def test_a_delegated_call_is_acknowledged_goes_on_and_is_answered():
    job = asyncio.Event()
    async with desk(deep=after(job), signed=True) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("One second.")
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)
        job.set()
        await caller.hears(BALANCE)
        await caller.hears_quiet()
    assert caller.heard == [GREETING, "One second.", SMALL_TALK, BALANCE]
    assert len(line.deep_prompts) == 1


async def test_a_sure_match_is_acknowledged_before_the_front_has_answered():
    front = asyncio.Event()
    async with desk(front=after(front, delegating_front)) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.starts_hearing("One second.")
        front.set()
        await caller.hears(BALANCE)
    assert caller.heard == [GREETING, "One second.", BALANCE]


async def test_the_models_own_acknowledgement_is_the_only_one():
    def front(prompt):
        return ["Let me check that for you. ", "One moment please. ", ASK_ACCOUNTS]

    job = asyncio.Event()
    async with desk(front, after(job), examples=False) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("Let me check")
        await caller.hears_quiet()
        job.set()
        await caller.hears(BALANCE)
    assert caller.heard == [GREETING, "Let me check that for you.", BALANCE]


async def test_the_model_does_not_add_its_own_after_the_gateways():
    async with desk(lambda prompt: ["Sure! Let me look that up. ", ASK_ACCOUNTS]) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears(BALANCE)
    assert caller.heard == [GREETING, "One second.", BALANCE]


async def test_two_tools_share_one_phrase_and_phrases_rotate():
    async with desk(deep=after(0.5)) as line:
        caller = await line.call()
        await caller.say("I need my balance and a new card.")
        await caller.hears(BALANCE, NEW_CARD)
        await caller.hears(BALANCE, NEW_CARD)
        await caller.say("Did my payment go through?")
        await caller.hears(BALANCE)
    assert [text for text in caller.heard if text in ACKNOWLEDGEMENTS] == list(ACKNOWLEDGEMENTS)
    assert sorted(caller.heard[2:4]) == [NEW_CARD, BALANCE]


async def test_an_instant_answer_neither_cuts_the_phrase_nor_comes_before_it():
    phrase = "Just bear with me while I go and have a good look at all of that for you."
    files = {"agents/front.yaml": {"use": {0: {"acknowledge": [phrase]}}}}
    async with desk(files=files, examples=False) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears(BALANCE)
        await caller.hears_quiet()
    assert caller.heard == [GREETING, phrase, BALANCE]
    assert caller.cut == []
