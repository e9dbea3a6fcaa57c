"""The date, as a call's models are told it."""

from dataclasses import replace

from gateway.delegation.core import Delegation
from gateway.delegation.events import ClockTurned
from holdless import clock
from subagents.catalog import Instructions, Variable
from tests.gateway.delegation.rehearsal import role
from tests.support.line import desk
from tests.support.scripts import GREETING

TOKYO = {
    "service.yaml": {"timezone": "Asia/Tokyo"},
    "agents/front.yaml": {"instructions": "It is {{now}}."},
}


async def test_the_front_is_told_the_services_date_and_may_say_it():
    answer = "It is Wednesday, March 3."
    with clock.fixed("2027-03-02T20:15+00:00"):
        async with desk(lambda prompt: answer, files=TOKYO) as line:
            caller = await line.call()
            await caller.say("What is the date?")
            await caller.hears(answer)
    prompt = line.front_prompts[0]
    assert prompt.system.startswith("It is 2027-03-03T05:15+09:00.")
    assert prompt.system.endswith("Today is Wednesday, 2027-03-03.")
    assert prompt.texts("assistant") == [GREETING]


def test_the_time_moves_on_in_a_long_call_unless_the_service_has_set_it():
    front = replace(role(), instructions=Instructions((Variable("now"),)))
    before = {"today": "2027-03-02", "now": "2027-03-02T23:59"}
    after = {"today": "2027-03-03", "now": "2027-03-03T00:00"}
    core = Delegation("call", {front.key: front}, front.key, before | {"now": "late"}, 30)
    core.handle(ClockTurned(before, after), 1.0)
    system = core.chat().messages[0]["content"]
    assert system.startswith("late")
    assert system.endswith("Today is Wednesday, 2027-03-03.")
