"""Warm transfers, against a stand-in that takes only what Twilio's SDK could send."""

import asyncio
import contextlib
from xml.etree import ElementTree

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from twilio.rest.api.v2010.account.call import CallContext
from twilio.twiml.voice_response import VoiceResponse

from gateway.transports.twilio import consulting
from gateway.transports.twilio.warm import WarmHandover
from tests.gateway.outbound.rig import ACCOUNT, Twilio
from tests.gateway.transports.warm import (
    BRIEFING,
    MAILBOX,
    asks_for_a_person,
    front,
    the_transfer,
    warm,
)
from tests.support.callers import until
from tests.support.line import desk


class Exchange(Twilio):
    """A call that is moved or ended loses its stream before the API answers."""

    def __init__(self):
        super().__init__()
        self.wires, self.moved = {}, {}

    async def update(self, request):
        sid, form = request.match_info["sid"], await self._form(request, CallContext.update)
        if "Twiml" not in form:
            assert form == {"Status": "completed"}
            self.ended.append(sid)
            self.statuses[sid] = "completed"
        elif self.statuses[sid] == "in-progress":
            self.moved[sid] = form["Twiml"]
        else:
            error = {"code": 21220, "message": "Call is not in-progress. Cannot redirect."}
            return web.json_response(error, status=400)
        if wire := self.wires.get(sid):
            wire._event("stop", accountSid=ACCOUNT, callSid=sid)
            await asyncio.sleep(0.05)
        return await self.fetch(request)

    async def fetch(self, request):
        sid = request.match_info["sid"]
        if sid in self.wires and self.wires[sid].ended.is_set() and sid not in self.moved:
            self.statuses[sid] = "completed"
        return await super().fetch(request)

    async def connect(self, line, wire, **options):
        self.wires[wire.call_sid], self.statuses[wire.call_sid] = wire, "in-progress"
        return await line.call(wire, **options)

    async def pick_up(self, line):
        return await self.connect(line, self.wire(line.url), greeted=False)


@contextlib.asynccontextmanager
async def ringing(*, replica=False, drops_answers=False):
    """A caller has asked for the person, whose stream will reach the second desk."""
    twilio, app, calls = Exchange(), web.Application(), f"/2010-04-01/Accounts/{ACCOUNT}/Calls"
    twilio.drops_answers = drops_answers
    app.router.add_post(f"{calls}.json", twilio.create)
    app.router.add_post(f"{calls}/{{sid}}.json", twilio.update)
    app.router.add_get(f"{calls}/{{sid}}.json", twilio.fetch)
    async with contextlib.AsyncExitStack() as stack:
        server = await stack.enter_async_context(TestServer(app))
        api = {"account_sid": ACCOUNT, "api_url": str(server.make_url(""))}
        files = {"service.yaml": {**warm("+15550177"), "transports": {"twilio": api}}}
        desks = [
            await stack.enter_async_context(
                desk(front, files=files, signed=True, operator_key="none")
            )
            for _ in range(1 + replica)
        ]
        caller = await twilio.connect(desks[0], desks[0].twilio())
        await asks_for_a_person(caller)
        await until(lambda: twilio.placed)
        yield twilio, desks[0], desks[-1], caller


def canonical(twiml):
    return ElementTree.canonicalize(str(twiml))


@pytest.mark.parametrize("replica", [False, True], ids=["here", "at another replica"])
async def test_the_person_is_briefed_and_both_move_to_a_conference(replica):
    async with ringing(replica=replica) as (twilio, line, other, caller):
        person = await twilio.pick_up(other)
        if replica:
            await person.hears(BRIEFING)
        person.press("1")
        transfer, ended = await the_transfer(line)
    assert (transfer["outcome"], transfer["warm"], ended) == ("connected", True, "transferred")
    assert list(twilio.moved) == [twilio.sid, caller.wire.call_sid] and not twilio.ended
    room = VoiceResponse()
    room.dial().conference(
        f"holdless-{caller.wire.call_sid}", beep=False, end_conference_on_exit=True, wait_url=""
    )
    assert set(map(canonical, twilio.moved.values())) == {canonical(room)}
    placed, rung = twilio.placed[twilio.sid]["Twiml"], VoiceResponse()
    stream = rung.connect().stream(url="wss://desk.example/twilio/stream/desk")
    stream.parameter("consultation", ElementTree.fromstring(placed)[0][0][0].get("value"))
    stream.parameter("briefing0", BRIEFING)
    assert canonical(placed) == canonical(rung)
    assert all(len(each.name + each.attrs["value"]) < 480 for each in stream.verbs)


@pytest.mark.parametrize("outcome", ["voicemail", "unanswered", "refused"])
async def test_a_caller_who_is_not_taken_is_back_with_the_agent(outcome):
    async with ringing() as (twilio, line, _, caller):
        if outcome == "unanswered":
            twilio.statuses[twilio.sid] = "no-answer"
        elif outcome == "voicemail":
            await (await twilio.pick_up(line)).say(MAILBOX, seconds=0.6)
        else:
            person = await twilio.pick_up(line)
            twilio.statuses[caller.wire.call_sid] = "ringing"  # Twilio would refuse to move it.
            person.press("1")
        await caller.starts_hearing(
            "couldn't put you through" if outcome == "refused" else "nobody is free"
        )
        await caller.hang_up()
        assert (await the_transfer(line))[0]["outcome"] == outcome
    assert twilio.sid in twilio.ended and caller.wire.call_sid not in twilio.moved


async def test_a_refusal_at_another_replica_brings_the_caller_back():
    async with ringing(replica=True) as (twilio, line, other, caller):
        (await twilio.pick_up(other)).press("2")
        await caller.starts_hearing("nobody is free")
        await caller.hang_up()
        assert (await the_transfer(line))[0]["outcome"] == "declined"


async def test_a_caller_who_hangs_up_ends_the_persons_call():
    async with ringing() as (twilio, line, _, caller):
        await twilio.pick_up(line)
        await caller.hang_up()
        transfer, ended = await the_transfer(line)
    assert (transfer["outcome"], ended) == ("abandoned", "caller hung up")
    assert twilio.ended == [twilio.sid] and not twilio.moved


async def test_a_transfer_that_is_called_off_in_mid_join_leaves_nobody_alone(monkeypatch):
    transfers, run, join = [], WarmHandover.run, consulting._join

    async def noted_run(*arguments):
        transfers.append(asyncio.current_task())
        return await run(*arguments)

    async def join_once_called_off(*arguments):
        transfers[0].cancel()
        return await join(*arguments)

    monkeypatch.setattr(WarmHandover, "run", noted_run)
    monkeypatch.setattr(consulting, "_join", join_once_called_off)
    async with ringing() as (twilio, line, _, caller):
        (await twilio.pick_up(line)).press("1")
        await until(lambda: transfers[0].done())
        assert list(twilio.moved) == [twilio.sid, caller.wire.call_sid] and not twilio.ended


@pytest.mark.parametrize("given_up", [False, True])
async def test_a_stream_is_closed_if_its_briefing_was_changed_or_its_transfer_is_over(given_up):
    async with ringing(drops_answers=given_up) as (twilio, line, _, caller):
        if given_up:
            await caller.starts_hearing("couldn't put you through")
        else:
            form = twilio.placed[twilio.sid]
            form["Twiml"] = form["Twiml"].replace("Ana", "Bea")
        person = await twilio.pick_up(line)
        await asyncio.wait_for(person.wire.ended.wait(), 30)
        assert not person.played and not twilio.moved
