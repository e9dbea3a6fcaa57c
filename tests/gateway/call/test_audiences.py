"""Which of a call's events a connected client gets."""

import asyncio

from gateway.client.dialogue import Dialogue
from gateway.client.phone import Phone
from tests.gateway.web.visiting import API_KEY, KEYS, OPERATOR_KEY, settings
from tests.support.callers import until
from tests.support.line import desk
from tests.support.scripts import after


async def test_a_job_that_outlives_the_call_ends_before_it_for_a_connected_operator():
    done, events = asyncio.Event(), []
    front = {"use": {0: {"on_hangup": "finish"}}, "on_turn": "checks.py:turn"}
    hook = "from gateway import EndCall\ndef turn(it):\n  if 'Go' in it.text: return EndCall()"
    files = settings(KEYS) | {"agents/front.yaml": front, "checks.py": hook}
    async with desk(deep=after(done), files=files) as line:
        async with Dialogue(Phone(line.url, key=OPERATOR_KEY, text_only=True), events.append) as it:
            it.type("What is my balance?")
            await until(lambda: any(each["type"] == "job_started" for each in events))
            it.type("Go away.")
            await until(lambda: events[-1]["type"] == "call_ended")
        done.set()
    assert (events[-2]["type"], events[-2]["status"]) == ("job_ended", "detached")


async def test_a_public_caller_is_not_told_why_a_sentence_was_said():
    events = []
    async with (
        desk(files=settings(KEYS)) as line,
        Dialogue(Phone(line.url, key=API_KEY, text_only=True), events.append),
    ):
        pass
    [greeting, *_] = [each for each in events if each["type"] == "reply"]
    assert greeting.keys() == {"t", "type", "text"}
