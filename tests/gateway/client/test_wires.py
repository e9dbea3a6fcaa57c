"""The load test's caller on each protocol, against the real gateway."""

import pytest

from gateway.client.target import PROTOCOLS, Target
from tests.support.callers import until
from tests.support.line import desk
from tests.support.scripts import BALANCE, GREETING

ON_LOOPBACK = {"service.yaml": {"transports": {"webrtc": {"addresses": ["127.0.0.1"]}}}}


@pytest.mark.parametrize("protocol", PROTOCOLS)
async def test_a_caller_speaks_listens_and_presses_keys_over(protocol):
    async with desk(files=ON_LOOPBACK, sip_port=0, pace=0.03) as line:
        sip_url = f"sip://127.0.0.1:{line.gateway.switchboard.site.sip_port}"
        wire = Target(sip_url if protocol == "sip" else line.url, protocol).wire()
        caller = await line.call(wire, greeted=False)
        await caller.starts_hearing(GREETING)
        await caller.hears_quiet()
        await caller.say("What is my balance?")
        await caller.starts_hearing(BALANCE)
        await caller.hears_quiet()
        caller.press("442#")
        await until(lambda: any("442" in prompt.said for prompt in line.front_prompts))
