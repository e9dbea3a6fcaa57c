"""Whole calls over Telnyx's and Plivo's protocols."""

import asyncio

from tests.gateway.transports.streams.conversation import delegate_and_barge_in
from tests.support.line import desk
from tests.support.scripts import after


async def test_a_delegated_call_with_a_barge_in(network):
    finish, files = asyncio.Event(), {"service.yaml": {"transports": network.transports}}
    async with desk(deep=after(finish), files=files) as line:
        await delegate_and_barge_in(line, network.wire(line.url), finish)
