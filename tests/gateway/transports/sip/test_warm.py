"""Warm transfers among three SIP parties."""

import contextlib

import numpy as np
import pytest

from gateway.call.transfers import consultation
from tests.gateway.transports.sip.baresip import Baresip, get_across
from tests.gateway.transports.sip.carrier import Carrier
from tests.gateway.transports.sip.phone import Phone, sip_desk
from tests.gateway.transports.warm import (
    BRIEFING,
    MAILBOX,
    QUESTION,
    asks_for_a_person,
    front,
    is_back_with_the_agent,
    the_transfer,
    warm,
)
from tests.gateway.transports.watching import all_seats_are_free
from tests.support.callers import until
from tests.support.programs import require


@contextlib.asynccontextmanager
async def ringing(**settings):
    """A caller has asked for the person, whose number is reached through a trunk."""
    with Carrier() as phone:
        service = warm("+15550177", **settings)
        async with sip_desk(
            front, sip={"trunk": {"server": phone.server}}, service=service
        ) as line:
            caller = await line.call(Phone(line.sip))
            await asks_for_a_person(caller)
            yield line, caller, phone


async def hears_the_other(line, speaker, listener, text):
    """baresip drops audio when it is short of CPU, so say it again as a person would."""
    for _ in range(8):
        await speaker.say(line.tones.of(text).sound(8000))
        with contextlib.suppress(AssertionError):
            return await until(lambda: text in listener.heard, patience=3)
    raise AssertionError(f"{text!r} never got across: {listener.played}")


@pytest.mark.real_time
async def test_one_baresip_is_handed_to_another_and_each_hears_the_other(tmp_path):
    require("baresip")
    for name in ("caller", "person"):
        (tmp_path / name).mkdir()
    desk_phone = Baresip(tmp_path / "person", wideband=True)
    async with sip_desk(front, service=warm(desk_phone.uri)) as line:
        person = await line.call(desk_phone, greeted=False)
        caller = await line.call(phone := Baresip(tmp_path / "caller", line.sip))
        await get_across(line, phone, "Give me a person.")
        await caller.hears("put you through")
        await person.hears(BRIEFING)
        await person.hears(QUESTION)
        await get_across(line, desk_phone, "Yes, please.")
        await person.hears("being connected")
        await hears_the_other(line, desk_phone, caller, "Reception, good morning.")
        await hears_the_other(line, phone, person, "Good morning to you.")
        assert BRIEFING not in caller.heard + caller.cut
        await phone.command("hangup")
        await desk_phone.logs("terminated")
        transfer, ended = await the_transfer(line)
    assert (transfer["outcome"], transfer["reason"], ended) == ("connected", "a yes", "transferred")
    assert (transfer["briefing"], transfer["written_from"]) == (BRIEFING, "model")


@pytest.mark.parametrize("ender", ["person", "gateway"])
async def test_a_key_accepts_and_the_joined_call_keeps_its_seat_until_it_is_ended(ender):
    async with ringing() as (line, caller, phone):
        person = await line.call(phone, greeted=False)
        await until(lambda: phone.media.received)
        await phone.ask("INFO", "Signal=1\r\n", {"Content-Type": "application/dtmf-relay"})
        await person.hears("being connected")
        await person.speak(line.tones.of("Reception, who is this, please?").sound(8000))
        await caller.starts_hearing("Reception")
        if ender == "person":
            await phone.ask("BYE")
        else:
            await line.gateway.switchboard.hang_up_all()
            await person.is_hung_up_on()
        await caller.is_hung_up_on()
        await all_seats_are_free(line)


@pytest.mark.parametrize(
    ("hello", "answer", "outcome"),
    [("Yes?", "No, I can't right now.", "declined"), (MAILBOX, None, "voicemail")],
)
async def test_after_a_refusal_or_voicemail_the_caller_is_back(hello, answer, outcome):
    async with ringing() as (line, caller, phone):
        person = await line.call(phone, greeted=False)
        await person.say(hello, seconds=0.6)
        if answer:
            await person.hears(QUESTION)
            await person.say(answer, seconds=0.6)
        await person.is_hung_up_on()
        assert (BRIEFING in person.heard) == bool(answer)
        await caller.starts_hearing("nobody is free")
        await caller.hang_up()
        assert (await the_transfer(line))[0]["outcome"] == outcome


async def test_a_person_who_never_says_yes_or_no_is_not_given_the_call(monkeypatch):
    monkeypatch.setattr(consultation, "HELLO_SECONDS", 0)
    monkeypatch.setattr(consultation, "ANSWER_SECONDS", 0)
    monkeypatch.setattr(consultation, "TIMES_ASKED", 1)
    async with ringing() as (line, caller, phone):
        await (await line.call(phone, greeted=False)).is_hung_up_on()
        await caller.starts_hearing("nobody is free")


async def test_the_caller_hears_ringing_until_nobody_has_answered():
    async with ringing(ring_seconds=1) as (line, caller, phone):
        began = caller.played[-1].end
        phone.respond(await phone.next("INVITE"), 180)
        await phone.next("CANCEL")
        rung = caller.ear.recording(began + 0.3, began + 1).samples
        assert np.abs(rung).max() > 2000
        await is_back_with_the_agent(line, caller)
        assert (await the_transfer(line))[0]["outcome"] == "unanswered"


@pytest.mark.parametrize("answered", [False, True])
async def test_a_caller_who_hangs_up_ends_the_other_leg(answered):
    async with ringing() as (line, caller, phone):
        if answered:
            await line.call(phone, greeted=False)
            await phone.next("ACK")
        else:
            phone.respond(await phone.next("INVITE"), 180)
        await caller.hang_up()
        await phone.next("BYE" if answered else "CANCEL")
        transfer, ended = await the_transfer(line)
    assert (transfer["outcome"], ended) == ("abandoned", "caller hung up")
