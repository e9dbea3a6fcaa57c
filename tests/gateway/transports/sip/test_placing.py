import asyncio

import numpy as np
import pytest
from aiosipua import parse_sdp

from audio.sound import Sound
from gateway.transports.sip.failures import CallFailed
from gateway.transports.sip.server import DIALLER
from tests.gateway.transports.sip.carrier import (
    CHALLENGE,
    Carrier,
    is_signed,
    place_a_call,
    trunk_desk,
)
from tests.gateway.transports.sip.phone import Phone, sip_desk
from tests.gateway.transports.watching import all_seats_are_free
from tests.support.callers import until
from tests.support.scripts import SMALL_TALK


def placing(line, *arguments, **options):
    return asyncio.create_task(place_a_call(line, *arguments, **options))


async def failure_of(call):
    with pytest.raises(CallFailed) as raised:
        await call
    return raised.value


async def test_a_placed_call_answers_two_challenges_and_is_a_conversation():
    async with trunk_desk() as (line, carrier):
        call = placing(line, caller_id="+15550100", headers={"note": "é\r\nTo: <x>"})
        first = await carrier.next("INVITE")
        await until(lambda: len(carrier.requests("INVITE")) == 2)
        carrier.respond(first, 407, {"Proxy-Authenticate": CHALLENGE})
        assert (await carrier.next("ACK")).via[0].branch == first.via[0].branch
        second = await carrier.next("INVITE")
        assert is_signed(second, "Proxy-Authorization")
        carrier.respond(second, 401, {"WWW-Authenticate": CHALLENGE})
        caller = await line.call(carrier)
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)
        assert (await carrier.ask("BYE")).status_code == 200
        answered = await call
    invite, ack = carrier.requests("INVITE")[-1], carrier.requests("ACK")[-1]
    assert is_signed(invite) and invite.get_header("Proxy-Authorization")
    assert (invite.uri, invite.from_addr.uri.user) == (
        f"sip:+15550199@{carrier.server}",
        "+15550100",
    )
    assert invite.get_header("X-Note") == "%C3%A9%0D%0ATo: <x>"
    assert (ack.uri, ack.cseq.seq) == (f"sip:phone@{carrier.server}", invite.cseq.seq)
    assert (answered.info.caller, answered.info.dialled) == ("+15550199", "+15550100")
    assert not carrier.requests("BYE")


async def test_a_refusal_is_acknowledged_and_has_the_carriers_own_words():
    async with trunk_desk() as (line, carrier):
        outcomes = {486: "busy", 480: "no_answer", 603: "refused", 404: "failed", 503: "failed"}
        for status, outcome in outcomes.items():
            call = placing(line)
            invite = await carrier.next("INVITE")
            carrier.respond(invite, status, {"Reason": "Q.850;cause=1"}, reason="Not today")
            failed = await failure_of(call)
            assert (failed.outcome, failed.status) == (outcome, status)
            assert f"{status} Not today (Q.850;cause=1)" in str(failed)
            assert (await carrier.next("ACK")).to_addr.tag == "phone"
        call = placing(line)
        for _ in range(2):
            carrier.respond(await carrier.next("INVITE"), 401, {"WWW-Authenticate": CHALLENGE})
        assert (await failure_of(call)).outcome == "refused"
        for destination in ["", "555 0100", "sip:a@b>\r\nTo: c", "sip:a@b?Subject=c", "http://a"]:
            assert "not a number or" in (await failure_of(placing(line, destination))).reason
        await all_seats_are_free(line)


async def test_a_call_that_rings_too_long_is_cancelled():
    async with trunk_desk() as (line, carrier):
        call = placing(line, ring_seconds=1)
        carrier.respond(invite := await carrier.next("INVITE"), 180)
        assert (await failure_of(call)).outcome == "no_answer"
        cancel = await carrier.next("CANCEL")
        assert (cancel.via[0].branch, cancel.to_addr.tag) == (invite.via[0].branch, None)
        carrier.respond(cancel, 200)
        carrier.respond(invite, 487)
        await carrier.next("ACK")


async def test_a_cancel_waits_for_the_first_response_and_an_answer_that_crosses_it_gets_bye():
    async with trunk_desk() as (line, carrier):
        call = placing(line)
        invite = await carrier.next("INVITE")
        call.cancel()
        await all_seats_are_free(line)
        await carrier.ask("OPTIONS")
        assert not carrier.requests("CANCEL")
        carrier.respond(invite, 100)
        carrier.respond(await carrier.next("CANCEL"), 200)
        carrier.pick_up(invite)
        await carrier.next("ACK")
        assert (await carrier.next("BYE")).to_addr.tag == "phone"


async def test_shutting_down_cancels_a_call_that_is_ringing():
    async with trunk_desk() as (line, carrier):
        call = placing(line)
        carrier.respond(invite := await carrier.next("INVITE"), 180)
        await line.gateway.switchboard.hang_up_all()
        assert "hung up before" in (await failure_of(call)).reason
        carrier.respond(await carrier.next("CANCEL"), 200)
        carrier.respond(invite, 487)


async def test_an_answer_with_no_common_codec_is_hung_up_on():
    async with trunk_desk() as (line, carrier):
        call = placing(line)
        sdp = carrier.sdp().replace(" 9 0 ", " 18 ")
        carrier.respond(await carrier.next("INVITE"), 200, sdp=sdp)
        assert "no common codec" in str(await failure_of(call))
        await carrier.next("BYE")


async def test_a_reliable_early_answer_is_used_and_a_second_phone_is_hung_up_on():
    async with trunk_desk() as (line, carrier):
        call = placing(line)
        carrier.respond(await carrier.next("INVITE"), 422, {"Min-SE": "3600"})
        carrier.respond(await carrier.next("INVITE"), 421, {"Require": "100rel"})
        invite = await carrier.next("INVITE")
        assert "100rel" in invite.get_header_values("Supported")
        assert invite.get_header("Session-Expires") == "3600"
        carrier.respond(invite, 183, {"Require": "100rel", "RSeq": "7"}, carrier.sdp())
        carrier.respond(prack := await carrier.next("PRACK"), 200)
        assert prack.get_header("RAck") == f"7 {invite.cseq.seq} INVITE"
        routes = {"Record-Route": "<sip:far.example;lr>, <sip:near.example;lr>"}
        for tag in ("phone", "phone", "other"):
            carrier.respond(invite, 200, routes, tag=tag)
        assert (await carrier.next("BYE")).to_addr.tag == "other"
        await until(lambda: carrier.media.received)
        assert [each.to_addr.tag for each in carrier.requests("ACK")[2:4]] == ["phone", "phone"]
        call.cancel()
        bye = await carrier.next("BYE")
        assert (bye.to_addr.tag, bye.cseq.seq) == ("phone", prack.cseq.seq + 1)
        assert bye.get_header_values("Route") == ["<sip:near.example;lr>", "<sip:far.example;lr>"]


async def test_the_trunks_password_is_not_for_other_servers():
    async with trunk_desk() as (line, _):
        with Carrier() as other:
            call = placing(line, f"sip:ana@{other.server}")
            other.respond(await other.next("INVITE"), 401, {"WWW-Authenticate": CHALLENGE})
            assert (await failure_of(call)).status == 401


async def test_a_number_needs_a_trunk():
    async with sip_desk() as line:
        assert "transports.sip.trunk" in str(await failure_of(placing(line)))


class Listener:
    def __init__(self):
        self.heard, self.marks = [], []
        self.hear, self.played = self.heard.append, self.marks.append


async def test_a_line_beside_another_carries_audio_but_no_ringing_and_leaves_its_seat_alone():
    async with trunk_desk() as (line, carrier):
        caller = await line.call(Phone(line.sip))
        [seat], dialler = line.gateway.switchboard._seats, line.gateway.app[DIALLER]

        async def ring_and_answer():
            invite = await carrier.next("INVITE")
            carrier.far_media = parse_sdp(invite.text).rtp_address
            for _ in range(5):
                carrier.send(np.full(160, 9000, np.int16))
            carrier.pick_up(invite)

        answering = asyncio.create_task(ring_and_answer())
        async with dialler.place(seat, "+15550199", beside=True) as second:
            await answering
            with second.carrying(listener := Listener(), dialler.metronome):
                second.send(Sound(np.full(160, 1000, np.int16), 8000))
                second.mark("said")
                carrier.send(None)
                await until(lambda: listener.heard and listener.marks)
                assert not np.concatenate(listener.heard).any()
                await carrier.ask("BYE")
                await second.gone.wait()
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)
