"""A caller who cries out while a warm transfer rings."""

import asyncio

from gateway.call.resources import Kit
from gateway.call.tasks import Tasks
from gateway.call.transfers.driver import Transfers
from gateway.delegation.actions import Transfer, Warm
from gateway.delegation.recap import Recap
from subagents.vault import Vault
from tests.gateway.call.test_guardrails import CRY, HELP, guarded
from tests.gateway.call.typed import BareLine
from tests.gateway.delegation.rehearsal import role
from tests.gateway.transports.sip.carrier import Carrier
from tests.gateway.transports.sip.phone import Phone, sip_desk
from tests.gateway.transports.warm import asks_for_a_person, front, the_transfer, warm


async def test_the_guardrail_is_heard_and_the_persons_phone_stops_ringing():
    files = {"agents/front.yaml": guarded()["agents/front.yaml"]}
    with Carrier() as phone:
        trunk = {"trunk": {"server": phone.server}}
        async with sip_desk(front, sip=trunk, service=warm("+15550177"), files=files) as line:
            caller = await line.call(Phone(line.sip))
            await asks_for_a_person(caller)
            phone.respond(await phone.next("INVITE"), 180)
            await caller.say(CRY, seconds=0.6)
            await phone.next("CANCEL")
            await caller.hears(HELP)
            await caller.hang_up()
            assert (await the_transfer(line))[0]["outcome"] == "abandoned"


class SlowToHangUp(BareLine):
    consults = True

    def __init__(self):
        super().__init__()
        self.ringing = False
        self.rung, self.hung_up = asyncio.Queue(), asyncio.Event()

    def send(self, sound):
        self.ringing = True

    def clear(self):
        self.ringing = False

    async def transfer_warmly(self, transfer):
        self.rung.put_nowait(asyncio.current_task())
        try:
            await asyncio.Event().wait()
        finally:
            await self.hung_up.wait()


async def test_a_dropped_transfer_that_ends_late_leaves_the_next_one_ringing():
    line, faults = SlowToHangUp(), []
    tasks = Tasks(faults.append)
    transfers = Transfers(line, tasks, Vault(), lambda _: None)
    kit = Kit(role(), matcher=None, new_front=None, hearing=object(), voice=object())
    transfer = Transfer("+15550177", Warm(Recap((), (), (), (), writing=False), 30))
    transfers.start(transfer, kit)
    first = await line.rung.get()
    transfers.drop()
    assert not line.ringing
    transfers.start(transfer, kit)
    await line.rung.get()
    line.hung_up.set()
    await asyncio.wait([first])
    assert line.ringing and not faults
    await tasks.aclose()
