"""Calls from programs that know nothing of this gateway."""

import asyncio
from pathlib import Path

import pytest

from tests.gateway.transports.sip.baresip import Baresip, get_across
from tests.gateway.transports.sip.carrier import place_a_call
from tests.gateway.transports.sip.certificates import certify
from tests.gateway.transports.sip.phone import sip_desk
from tests.gateway.transports.watching import events_of_the_call, front_was_told
from tests.support.ports import free_port
from tests.support.programs import require
from tests.support.scripts import ACKNOWLEDGEMENTS, BALANCE, SMALL_TALK, after, delegating_front

pytestmark = pytest.mark.real_time  # Each client keeps its own.


async def test_baresip_answers_a_challenge_delegates_barges_in_and_keys(tmp_path):
    require("baresip")
    async with sip_desk(delegating_front, after(0.5), sip={"accounts": {"ana": "sesame"}}) as line:
        line.tones.lengths[BALANCE] = 30
        caller = await line.call(phone := Baresip(tmp_path, line.sip))
        await get_across(line, phone, "What is my balance?")
        await caller.hears(*ACKNOWLEDGEMENTS)
        await caller.starts_hearing(BALANCE)
        await get_across(line, phone, "Wait, when do you close?")
        await caller.hears(SMALL_TALK)
        await phone.command("sndcode", "19#")
        await front_was_told(line, "19")
        await phone.command("hangup")
        assert BALANCE in caller.cut
        assert (await events_of_the_call(line))[-1]["reason"] == "caller hung up"


async def test_baresip_calls_over_tls_with_srtp_and_g722(tmp_path):
    require("baresip")
    tls = certify(tmp_path) | {"port": free_port()}
    async with sip_desk(sip={"tls": tls, "srtp": "always", "accounts": {"ana": "sesame"}}) as line:
        phone = Baresip(tmp_path, ("127.0.0.1", tls["port"]), trust=tls["trust"], wideband=True)
        caller = await line.call(phone)
        await get_across(line, phone, "When do you close?")
        await caller.hears(SMALL_TALK)
        await phone.command("sndcode", "19#")
        await front_was_told(line, "19")
        await phone.command("hangup")
        assert (await events_of_the_call(line))[-1]["reason"] == "caller hung up"
    assert "SRTP is Enabled" in phone.log and "G722 16000Hz" in phone.log


async def test_baresip_answers_a_call_that_is_placed(tmp_path):
    require("baresip")
    async with sip_desk() as line:
        caller = await line.call(phone := Baresip(tmp_path), greeted=False)
        call = asyncio.create_task(place_a_call(line, phone.uri, caller_id="+15550100"))
        await caller.hears()
        await get_across(line, phone, "When do you close?")
        await caller.hears(SMALL_TALK)
        call.cancel()
        await phone.logs("terminated")
    assert "sip:+15550100@127.0.0.1" in phone.log


async def test_sipp_holds_resumes_and_keys_digits(tmp_path):
    sipp = require("sipp")
    async with sip_desk() as line:
        scenario = Path(__file__).with_name("hold_and_keys.xml")
        ports = [f"{free_port()}" for _ in range(3)]
        process = await asyncio.create_subprocess_exec(
            *(sipp, "{}:{}".format(*line.sip), "-sf", scenario, "-m", "1", "-nostdin"),
            *("-i", "127.0.0.1", "-mi", "127.0.0.1", "-ci", "127.0.0.1", "-bind_local"),
            *("-p", ports[0], "-mp", ports[1], "-cp", ports[2], "-timeout", "300s"),
            cwd=tmp_path,
        )
        assert await process.wait() == 0
        await front_was_told(line, "42")
        events = await events_of_the_call(line)
    assert [each["held"] for each in events if each["type"] == "hold"] == [True, False]
