"""A greeting from variables, from the time of day, or from the model."""

import asyncio

import pytest

from gateway.delegation import events
from holdless import clock
from tests.gateway.call.test_causes import EMBEDDED
from tests.gateway.call.typed import typed_call
from tests.gateway.delegation.rehearsal import Rehearsal, role
from tests.gateway.front.audio_model import RealtimeModel, desk_on
from tests.support.scripts import SMALL_TALK, Call, HttpError, in_turn

FALLBACK = "Hello, this is the desk."
BY_NAME = "Welcome back, Ada."


def greeting(value):
    return {
        "hooks.py": "def look_up(call):\n    return {'name': 'Ada'}\n",
        "service.yaml": {"on_call_start": "hooks.py:look_up", "timezone": "Asia/Tokyo"},
        "agents/front.yaml": {"greeting": value},
    }


WRITTEN = greeting({"prompt": "The caller is {{name}}.", "fallback": FALLBACK})
WRITTEN_ALONE = {"agents/front.yaml": {"greeting": {"prompt": "Be warm."}}}


@pytest.mark.parametrize(
    ("utc", "said"), [("00:30", "morning"), ("03:00", "afternoon"), ("17:00", "evening")]
)
async def test_it_follows_the_services_clock_and_the_hooks_variables(utc, said):
    with clock.fixed(f"2027-03-02T{utc}+00:00"):
        async with typed_call(greeting("{{good_day}}, {{name}}.")) as call:
            assert call.heard == [f"Good {said}, Ada."]
            assert call.control.variables["name"] == "Ada"


async def test_the_model_writes_it_and_can_start_nothing():
    first = [f"{BY_NAME} ", Call("ask_accounts", {"request": "the balance"})]
    async with typed_call(WRITTEN, in_turn(first, SMALL_TALK)) as call:
        await call.say("When do you close?")
    opening, later = call.chat.asked("fast-model")
    assert call.heard == [BY_NAME, SMALL_TALK] and not call.events("job_started")
    assert "The caller is Ada." in opening.system and "Ada" not in later.system
    assert later.texts("assistant") == [BY_NAME]


@pytest.mark.parametrize(
    "reply",
    [asyncio.Event(), HttpError(400), "I have booked your tickets.", ""],
    ids=["stalls", "fails", "lies", "is silent"],
)
async def test_the_fallback_is_said_if_the_model_stalls_fails_or_lies(reply):
    async with typed_call(WRITTEN, lambda prompt: reply) as call:
        assert call.heard == [FALLBACK]
        assert "greeting_replaced" in [each.data.get("what") for each in call.why(FALLBACK)]


async def test_the_embedded_front_says_the_fallback():
    files = WRITTEN | {"service.yaml": WRITTEN["service.yaml"] | EMBEDDED["service.yaml"]}
    async with typed_call(files) as call:
        assert call.heard == [FALLBACK]


async def test_a_realtime_model_greets_in_its_own_voice():
    async with desk_on(RealtimeModel(lambda response: [BY_NAME]), files=WRITTEN_ALONE) as line:
        caller = await line.call()
    assert caller.heard == [BY_NAME] and BY_NAME not in line.tts.texts


def test_a_stall_is_given_up_in_time_with_no_phrase_before_the_greeting():
    line = Rehearsal(role(greeting=FALLBACK, greeting_prompt="Be warm."))
    line.send(events.Greet())
    line.wait(5)
    assert [(each.text, each.t) for each in line.speech] == [(FALLBACK, 2.5)]


def test_a_caller_who_speaks_first_is_answered_and_not_greeted():
    line = Rehearsal(role(greeting=FALLBACK, greeting_prompt="Be warm."))
    line.send(events.Greet())
    line.say("When do you close?", seconds=3)
    line.front_gives(SMALL_TALK)
    line.wait(5)
    assert line.heard == [SMALL_TALK]
