"""Whole calls over Twilio's protocol."""

import asyncio

from tests.gateway.transports.streams.conversation import delegate_and_barge_in
from tests.gateway.transports.twilio.api import twilio_api
from tests.support.callers import until
from tests.support.line import desk
from tests.support.scripts import (
    SMALL_TALK,
    Call,
    after,
    in_turn,
)


async def test_a_delegated_call_with_a_barge_in_across_two_replicas():
    finish = asyncio.Event()
    async with desk(signed=True) as webhooks, desk(deep=after(finish), signed=True) as line:
        wire = webhooks.twilio(socket_url=line.url)
        await delegate_and_barge_in(line, wire, finish)
        assert webhooks.front_prompts == []


async def test_keys_reach_the_agent():
    async with desk() as line:
        caller = await line.call()
        caller.press("4711#")
        await caller.hears(SMALL_TALK)
        assert "4711" in line.front_prompts[-1].said


async def test_after_a_busy_transfer_the_caller_is_told_and_goes_on_with_the_agent():
    front = in_turn(Call("transfer_call", {"destination": "person"}), SMALL_TALK)
    async with twilio_api("busy") as api:
        settings = {"transfers": {"person": "+15550177"}, "transports": {"twilio": api.settings}}
        async with desk(front, files={"service.yaml": settings}, signed=True) as line:
            caller = await line.call()
            await caller.say("Give me a person.")
            await until(lambda: api.posts)
            assert api.posts[0][1]["To"] == "+15550177"
            await caller.hears("Sorry")
            await caller.say("When do you close?")
            await caller.hears(SMALL_TALK)
