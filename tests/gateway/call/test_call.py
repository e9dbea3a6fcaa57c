"""How a call begins, takes keys, and ends."""

import gc

from gateway.call.rendering import Rendering
from gateway.call.variables import call_variables
from gateway.delegation.core import Delegation
from gateway.delegation.events import TurnTaken
from gateway.service.hooks import CallInfo
from tests.support.line import desk
from tests.support.scripts import BALANCE, GREETING, SMALL_TALK

HOOK = """
from gateway.service.hooks import TurnAway

def look_up(call):
    if call.caller.endswith("666"):
        raise TurnAway("We cannot take your call.")
    if call.caller.endswith("500"):
        raise ConnectionError
    return {"name": "Ada {{caller}}"}
"""
WITH_HOOK = {
    "hooks.py": HOOK,
    "service.yaml": {"on_call_start": "hooks.py:look_up"},
    "agents/front.yaml": {"instructions": "You talk with {{name}} on {{caller}}."},
}


async def test_the_hook_sets_variables_whose_values_stay_text():
    async with desk(files=WITH_HOOK) as line:
        caller = await line.call(line.twilio(caller="+15555550123"))
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)
    assert line.front_prompts[0].system.startswith("You talk with Ada {{caller}} on +15555550123.")


async def test_a_hook_that_refuses_or_fails_turns_the_call_away_with_a_word():
    async with desk(files=WITH_HOOK) as line:
        refused = await line.call(line.twilio(caller="+15555550666"))
        unlucky = await line.call(line.twilio(caller="+15555550500"))
        await refused.is_hung_up_on()
        await unlucky.is_hung_up_on()
    assert refused.heard == ["We cannot take your call."]
    assert unlucky.heard == ["Sorry, I couldn't get that done."]


async def test_a_parameter_cannot_set_a_variable_that_a_tool_requires():
    files = {"agents/front.yaml": {"use": {0: {"requires": "verified"}}}}
    async with desk(files=files) as line:
        given = {"verified": "yes", "caller": "+1", "plan": "gold"}
        variables = call_variables(line.service, CallInfo("id", "test", "+2", parameters=given))
    assert "verified" not in variables
    assert (variables["caller"], variables["plan"]) == ("+2", "gold")


async def test_keys_reach_the_front_as_one_turn():
    async with desk() as line:
        caller = await line.call()
        caller.press("2468#")
        await caller.hears(SMALL_TALK)
    assert [prompt.said for prompt in line.front_prompts] == ["2468"]


async def test_a_call_ends_with_a_goodbye_at_its_longest_allowed_length():
    async with desk(files={"service.yaml": {"limits": {"max_call_seconds": 2}}}) as line:
        caller = await line.call()
        await caller.is_hung_up_on()
    assert caller.heard == [GREETING, "Goodbye."]


async def test_a_fault_in_one_call_touches_no_other(monkeypatch):
    handle = Delegation.handle

    def faulty(core, event, now):
        if isinstance(event, TurnTaken) and "break" in event.text:
            raise RuntimeError("a fault in this call")
        return handle(core, event, now)

    monkeypatch.setattr(Delegation, "handle", faulty)
    async with desk() as line:
        broken, other = await line.call(), await line.call()
        await broken.say("Please break now.")
        await broken.is_hung_up_on()
        await other.say("What is my balance?")
        await other.hears(BALANCE)
    assert other.heard == [GREETING, "One second.", BALANCE]


async def test_a_call_keeps_nothing_of_the_sentences_that_have_played():
    def kept():
        gc.collect()
        return sum(type(each) is Rendering for each in gc.get_objects())

    async with desk() as line:
        caller = await line.call()
        before = kept()
        for _ in range(5):
            await caller.say("When do you close?")
            await caller.hears(SMALL_TALK)
        assert kept() <= before + 2
