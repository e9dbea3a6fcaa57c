import asyncio
import heapq
import random
import time

import pytest
from aiortp import DtmfEvent
from aiosipua import parse_sdp

from tests.gateway.transports.sip.phone import KEYPAD, Phone, Port, sip_desk
from tests.gateway.transports.watching import all_seats_are_free, events_of_the_call, front_was_told
from tests.support.callers import until
from tests.support.scripts import (
    ACKNOWLEDGEMENTS,
    BALANCE,
    GREETING,
    SMALL_TALK,
    Call,
    after,
    delegating_front,
)

PERSON = {"transfers": {"reception": "+15550100"}}


def transferring_front(prompt):
    asked = "person" in prompt.said and prompt.result is None
    return Call("transfer_call", {"destination": "reception"}) if asked else SMALL_TALK


@pytest.mark.parametrize("codec", [0, 8], ids=["PCMU", "PCMA"])
async def test_a_request_is_acknowledged_and_answered(codec):
    async with sip_desk(delegating_front, after(0.5)) as line:
        caller = await line.call(phone := Phone(line.sip, codec=codec))
        await caller.say("What is my balance?")
        await caller.hears(*ACKNOWLEDGEMENTS)
        await caller.hears(BALANCE)
        assert parse_sdp(phone.answer.text).audio.formats == [str(codec), str(KEYPAD)]
        assert (await phone.ask("BYE")).status_code == 200
        await all_seats_are_free(line)
        assert not phone.requests("BYE")


async def test_the_service_learns_who_called_what_and_the_x_headers():
    hook = (
        "def start(call):\n    return {'seen': f'{call.caller} {call.dialled} {call.parameters}'}"
    )
    files = {"hooks.py": hook, "agents/front.yaml": {"instructions": "Seen {{seen}}."}}
    async with sip_desk(service={"on_call_start": "hooks:start"}, files=files) as line:
        caller = await line.call(Phone(line.sip, "%2B15550111", headers={"X-Customer-Id": "7"}))
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)
        assert "+15550123 +15550111 {'customer_id': '7'}" in line.front_prompts[0].system


async def test_the_goodbye_is_heard_in_full_and_bye_is_repeated_until_answered():
    async with sip_desk(lambda prompt: ["Goodbye for now.", Call("end_call", {})]) as line:
        route = "<sip:edge.example;lr>, <sip:core.example;lr>"
        caller = await line.call(phone := Phone(line.sip, headers={"Record-Route": route}))
        phone.answers_bye = False
        await caller.say("That is all, thank you.")
        await until(lambda: len(phone.requests("BYE")) == 2)
        assert "Goodbye for now." in caller.heard
        assert phone.answer.get_header_values("Record-Route") == route.split(", ")
        assert phone.requests("BYE")[0].get_header_values("Route") == route.split(", ")
        phone.reply(phone.requests("BYE")[0], 200)


@pytest.mark.parametrize(("hold", "mirrored"), [("sendonly", "recvonly"), ("inactive", "inactive")])
async def test_on_hold_nothing_is_a_turn_and_a_result_waits(hold, mirrored):
    done = asyncio.Event()
    async with sip_desk(delegating_front, after(done)) as line:
        caller = await line.call(phone := Phone(line.sip))
        await caller.say("What is my balance?")
        await caller.hears(*ACKNOWLEDGEMENTS)
        held = parse_sdp((await phone.invite(phone.sdp(hold))).text)
        transcriptions = len(line.stt.requests)
        done.set()
        await caller.say("Your call is important to us.")
        await caller.hears_quiet(0.5)
        assert held.audio.direction == mirrored
        assert BALANCE not in [each.text for each in caller.played]
        resumed = parse_sdp((await phone.invite()).text)
        await caller.hears(BALANCE)
        assert resumed.audio.direction == "sendrecv"
        assert int(resumed.origin.session_version) == int(held.origin.session_version) + 1
        assert len(line.stt.requests) == transcriptions


async def test_an_invite_without_an_offer_gets_one():
    async with sip_desk() as line:
        with Phone(line.sip, codec=8) as phone:
            response = await phone.invite("", answer=phone.sdp())
            assert parse_sdp(response.text).audio.formats == ["0", "8", "9", "101"]
            await until(lambda: phone.media.received)
            assert phone.media.received[0][1] & 0x7F == 8
            await phone.hang_up()


async def test_replies_go_to_the_real_source_and_a_stray_one_cannot_take_over():
    async with sip_desk() as line:
        with Port() as announced, Port() as stray:
            phone = Phone(line.sip, announces=announced.address)
            caller = await line.call(phone, greeted=False)
            await until(lambda: phone.media.received)
            await caller.hears_quiet(0.6)
            for _ in range(10):
                stray.send(phone.packet(0, b"\xff" * 160), phone.far_media)
            await caller.say("When do you close?")
            await caller.hears(SMALL_TALK)
            assert not stray.received


async def test_keys_arrive_exactly_without_markers_with_tripled_ends_and_by_info():
    async with sip_desk() as line:
        await line.call(phone := Phone(line.sip))
        for press, code in enumerate([4, 4, 0]):
            for duration, end in [(160, False), (320, False), *[(480, True)] * 3]:
                event = DtmfEvent(code, end, 10, duration).serialize()
                phone.emit(phone.packet(KEYPAD, event, 1000 * press))
        await phone.ask("OPTIONS")
        info = phone.write("INFO", "Signal=7\r\nDuration=160\r\n")
        info.content_type = "application/dtmf-relay"
        await phone.exchange(info)
        phone.post(info)
        await phone.ask("INFO", "#", {"Content-Type": "application/dtmf"})
        await front_was_told(line, "4407")
        assert "44077" not in line.front_prompts[-1].said


class LossyPhone(Phone):
    """Loses one packet in twenty, and delays each of the others by up to 40 ms."""

    def __init__(self, gateway):
        super().__init__(gateway)
        self._chance, self._in_flight = random.Random(5), []

    def emit(self, packet):
        now = self.timestamp / 8000
        if self._chance.random() >= 0.05:
            heapq.heappush(self._in_flight, (now + self._chance.uniform(0, 0.04), packet))
        while self._in_flight and self._in_flight[0][0] <= now:
            super().emit(heapq.heappop(self._in_flight)[1])


async def test_a_caller_is_understood_through_loss_and_jitter():
    async with sip_desk() as line:
        caller = await line.call(LossyPhone(line.sip))
        await caller.say("Could you please tell me what my balance is today?")
        await caller.hears(BALANCE)
        await front_was_told(line, "Could you please tell me what my balance is today?")


async def test_a_call_whose_audio_stops_is_ended():
    async with sip_desk(sip={"media_timeout": 1}) as line:
        caller = await line.call(phone := Phone(line.sip), greeted=False)
        phone.talking, stopped = False, time.monotonic()
        await caller.is_hung_up_on()
        assert time.monotonic() - stopped > 0.9
        await all_seats_are_free(line)


async def test_shutting_down_says_bye():
    async with sip_desk() as line:
        phone = Phone(line.sip)
        await phone.dial()
        await until(lambda: phone.media.received)
    with phone:
        await until(lambda: phone.requests("BYE"))


async def notify(phone, status):
    headers = {"Event": "refer", "Content-Type": "message/sipfrag"}
    assert (await phone.ask("NOTIFY", f"SIP/2.0 {status} Reason\r\n", headers)).status_code == 200


async def ask_for_a_person(line):
    caller = await line.call(phone := Phone(line.sip))
    await caller.say("I would like a person.")
    [refer, *_] = await until(lambda: phone.requests("REFER"))
    return caller, phone, refer


@pytest.mark.parametrize("ending", ["NOTIFY", "BYE"])
async def test_a_transfer_that_connects_ends_the_call(ending):
    async with sip_desk(transferring_front, service=PERSON) as line:
        _, phone, refer = await ask_for_a_person(line)
        assert refer.get_header("Refer-To") == "<sip:+15550100@carrier.example>"
        phone.reply(refer, 202)
        await notify(phone, 100)
        await (notify(phone, 200) if ending == "NOTIFY" else phone.ask("BYE"))
        await all_seats_are_free(line)
        assert await outcomes(line) == ["connected"]


@pytest.mark.parametrize(
    ("answer", "reported", "outcome"),
    [(202, 486, "busy"), (202, 603, "refused"), (202, 180, "unanswered"), (405, 0, "unsupported")],
)
async def test_a_transfer_that_fails_returns_to_the_agent(answer, reported, outcome):
    async with sip_desk(transferring_front, service=PERSON, sip={"transfer_timeout": 1}) as line:
        caller, phone, refer = await ask_for_a_person(line)
        before = len(caller.played)
        phone.reply(refer, answer)
        if reported:
            await notify(phone, reported)
        await until(lambda: [each for each in caller.played[before:] if each.complete])
        await caller.hears_quiet(0.3)
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)
        await caller.hang_up()
        assert await outcomes(line) == [outcome]
        assert caller.heard[0] == GREETING


async def outcomes(line):
    events = await events_of_the_call(line)
    return [each["outcome"] for each in events if each["type"] == "transfer" and "outcome" in each]
