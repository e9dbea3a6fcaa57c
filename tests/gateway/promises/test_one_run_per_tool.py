"""Promise 5: a second call is a nudge, an answer, a correction or a new request."""

import asyncio

from tests.support.callers import until
from tests.support.line import desk
from tests.support.scripts import BALANCE, GREETING, NEW_CARD, Call, after, in_turn, specialist

ASK_ACCOUNTS = Call("ask_accounts", {"request": "the balance"})
ASK_CARDS = Call("ask_cards", {"request": "a new card"})


def ask_in_the_callers_words(prompt):
    return Call("ask_accounts", {"request": prompt.said})


async def test_asking_again_for_jobs_that_are_open_or_done_starts_nothing():
    cards = asyncio.Event()

    def deep(prompt):
        return after(cards if "You look after cards" in prompt.system else 0.0)(prompt)

    async with desk(lambda prompt: [ASK_ACCOUNTS, ASK_CARDS, ASK_CARDS], deep) as line:
        caller = await line.call()
        await caller.say("I need my balance and a new card.")
        await caller.hears(BALANCE)
        await caller.say("Are you still there?")
        await caller.hears("still on it")
        cards.set()
        await caller.hears(NEW_CARD)
        await caller.hears_quiet()
    assert caller.heard == [GREETING, "One second.", BALANCE, "I'm still on it.", NEW_CARD]
    assert len(line.deep_prompts) == 2


async def test_a_new_request_to_a_busy_tool_waits_its_turn():
    first = asyncio.Event()
    deep = in_turn([first, BALANCE], "The rent went out on Monday.")
    async with desk(ask_in_the_callers_words, deep) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("One second.")
        await caller.say("Also, did my rent go out?")
        await caller.hears("Got it.")
        await caller.hears_quiet()
        assert len(line.deep_prompts) == 1
        first.set()
        await caller.hears("rent")
    assert caller.heard[3:] == [BALANCE, "The rent went out on Monday."]


async def test_a_correction_reaches_the_run_and_the_stale_answer_is_not_offered():
    job = asyncio.Event()

    def deep(prompt):
        day = "Friday" if "Friday" in " ".join(prompt.texts("user")) else "Tuesday"
        return [job, f"You spent nothing on {day}."]

    async with desk(ask_in_the_callers_words, deep) as line:
        caller = await line.call()
        await caller.say("What did I spend on Tuesday?")
        await caller.hears("One second.")
        await caller.say("No, Friday.")
        await caller.hears("Got it.")
        job.set()
        await caller.hears("You spent")
        await caller.hears_quiet()
    assert caller.heard[3:] == ["You spent nothing on Friday."]


async def test_never_mind_cancels_the_job_and_says_so():
    job = asyncio.Event()
    async with desk(deep=after(job, specialist)) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("One second.")
        await until(lambda: line.deep_prompts)
        await caller.say("Oh, never mind.")
        await caller.hears("stopped")
        job.set()
        await caller.hears_quiet(1.0)
    assert caller.heard == [GREETING, "One second.", "Okay, I've stopped that."]


async def test_the_front_cancels_a_job_that_the_caller_calls_off_in_their_own_words():
    job = asyncio.Event()
    front = in_turn(ASK_ACCOUNTS, Call("cancel_job", {"tool": "ask_accounts"}))
    async with desk(front, after(job, specialist)) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("One second.")
        await caller.say("You know what, the app has just shown it to me.")
        await caller.hears("stopped")
    assert caller.heard == [GREETING, "One second.", "Okay, I've stopped that."]
    assert ["cancel_job" in prompt.tools for prompt in line.front_prompts] == [False, True]
