"""Promise 4: "let me check" is followed by a check, or by an apology."""

from tests.support.line import desk
from tests.support.scripts import BALANCE, GREETING, Call, after


async def test_a_model_that_only_promises_is_made_to_call_the_tool():
    def front(prompt):
        if prompt.tool_choice == "required":
            return Call("ask_accounts", {"request": prompt.said})
        return "Let me check that."

    async with desk(front, after(0.6), examples=False) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears(BALANCE)
    assert caller.heard == [GREETING, "Let me check that.", BALANCE]


async def test_a_model_that_never_calls_leads_to_an_apology_after_one_more_try():
    async with desk(lambda prompt: "Let me check that.") as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("Sorry")
        await caller.hears_quiet()
    assert caller.heard[:2] == [GREETING, "One second."]
    assert len(caller.heard) == 3
    assert len(line.front_prompts) == 2
