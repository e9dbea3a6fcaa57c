"""What the tests of warm transfers share, whatever the transport."""

from tests.gateway.transports.watching import events_of_the_call
from tests.support.scripts import SMALL_TALK, Call

BRIEFING = "Ana of Smith & Sons wants a person."
QUESTION = "Will you take the call?"
MAILBOX = "Please leave a message after the tone."


def warm(to, **settings):
    return {"transfers": {"reception": {"to": to, "warm": True, **settings}}}


def front(prompt):
    if "handing a phone call" in prompt.system:
        return BRIEFING
    asked = "person" in prompt.said
    return Call("transfer_call", {"destination": "reception"}) if asked else SMALL_TALK


async def asks_for_a_person(caller):
    await caller.say("Give me a person.", seconds=0.5)
    await caller.hears("put you through")


async def is_back_with_the_agent(line, caller):
    await caller.hears("nobody is free")
    await caller.say("When do you close?", seconds=0.5)
    await caller.hears(SMALL_TALK)
    await caller.hang_up()
    assert "Give me a person." in str(line.front_prompts[-1].messages)


async def the_transfer(line):
    """The record's one transfer, and the reason for the call's end."""
    events = await events_of_the_call(line)
    (transfer,) = (each for each in events if each["type"] == "transfer")
    return transfer, events[-1]["reason"]
