"""Whole calls over Telnyx's and Plivo's protocols."""

import asyncio

from tests.support.line import desk
from tests.support.scripts import ACKNOWLEDGEMENTS, BALANCE, SMALL_TALK, after


async def test_a_delegated_call_with_a_barge_in(network):
    finish, files = asyncio.Event(), {"service.yaml": {"transports": network.transports}}
    async with desk(deep=after(finish), files=files) as line:
        line.tones.lengths[BALANCE] = 1.5
        wire = network.wire(line.url)
        caller = await line.call(wire)
        await caller.say("What is my balance?")
        await caller.hears(*ACKNOWLEDGEMENTS)
        finish.set()
        await caller.starts_hearing(BALANCE)
        await caller.say("Wait, when do you close?")
        await caller.hears(SMALL_TALK)
        await caller.hears(BALANCE)
        assert wire.clears
        assert (caller.cut, len(line.deep_prompts)) == ([BALANCE], 1)
