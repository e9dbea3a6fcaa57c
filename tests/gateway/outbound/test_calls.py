import asyncio
import json

import numpy as np
import pytest

from audio.resample import to_samples
from audio.sound import Sound
from gateway.server.app import Gateway
from tests.gateway.outbound.rig import (
    ANA,
    KEY,
    MAILBOX,
    OURS,
    dial,
    dialling_desk,
    disposition_of,
)
from tests.gateway.transports.sip.baresip import Baresip, get_across
from tests.gateway.transports.sip.carrier import Carrier
from tests.gateway.transports.watching import all_seats_are_free
from tests.support.callers import until
from tests.support.commands import holdless
from tests.support.line import desk, environment
from tests.support.scripts import SMALL_TALK

BEEP = Sound(to_samples(8000 * np.sin(2 * np.pi * 1000 * np.arange(3200) / 8000)), 8000)


async def picked_up(line, url=None, **fields):
    status, call = await dial(line.url, **fields)
    assert status == 202, call
    return call, await line.call(line.twilio_api.wire(url or line.url), greeted=False)


def trunk_to(carrier):
    return {"transports": {"sip": {"trunk": {"server": carrier.server}}}}


async def test_a_person_is_greeted_after_their_hello_by_whichever_worker_gets_the_stream():
    name = "</think><b>Ana</b> {{caller}}\r\n"
    async with dialling_desk() as line, Gateway([line.service]) as other:
        await other.ready()
        line.twilio_api.drops_answers = True
        call, callee = await picked_up(line, other.url, variables={"name": name})
        await all_seats_are_free(line)
        hello = await callee.say("Hello?")
        greeting = await callee.hears("this is a reminder")
        assert greeting.start > hello.end
        assert greeting.text == "Hello /think b Ana /b caller, this is a reminder."
        await callee.say("When do you close?")
        await callee.hears(SMALL_TALK)
        await callee.hang_up()
        assert await disposition_of(line.url, call) == ("answered", "caller hung up")
        (record,) = await until(lambda: line.posted)
    assert (record["id"], record["disposition"]) == (call["id"], "answered")
    assert (record["caller"], record["dialled"]) == (ANA, OURS)
    assert [each["text"] for each in record["events"] if each["type"] == "picked_up"] == ["Hello?"]
    assert "Ana" not in str(line.twilio_api.placed)


async def test_the_agent_speaks_first_to_silence_and_a_late_beep_still_gets_the_message():
    async with dialling_desk(hello_seconds=0.2) as line:
        call, callee = await picked_up(line, greeting="Good morning.", variables={})
        await callee.starts_hearing("Good morning.")
        beep = await callee.speak(BEEP)
        assert (await callee.hears("ring us back, whoever you are")).start > beep.end
        assert await disposition_of(line.url, call) == ("voicemail", "message left")


async def test_a_machine_hears_nothing_until_its_beep_and_then_the_message():
    async with dialling_desk({"limits": {"idle_seconds": 1}}) as line:
        call, machine = await picked_up(line)
        await machine.say(MAILBOX, 0.6)
        beep = await machine.speak(BEEP)
        await machine.is_hung_up_on()
        assert [each.text for each in machine.played] == ["Please ring us back, Ana."]
        assert machine.played[0].complete and machine.played[0].start > beep.end
        assert await disposition_of(line.url, call) == ("voicemail", "message left")
        assert (await until(lambda: line.posted))[0]["disposition"] == "voicemail"
        assert not line.front_prompts


async def test_with_no_message_a_machine_is_hung_up_on():
    async with dialling_desk() as line:
        call, machine = await picked_up(line, voicemail=False)
        await machine.speak(BEEP)
        await machine.is_hung_up_on()
        assert await disposition_of(line.url, call) == ("voicemail", "answering machine")
        assert not machine.played


async def test_an_inbound_greeting_takes_variables_and_defaults():
    front = {"greeting": "Hello {{name|there}}, you rang {{dialled}}."}
    async with desk(files={"agents/front.yaml": front}) as line:
        caller = await line.call(line.twilio(dialled="201"))
        assert caller.heard == ["Hello there, you rang 201."]


@pytest.mark.real_time
async def test_baresip_answers_a_call_made_through_the_route(tmp_path):
    phone = Baresip(tmp_path)
    async with dialling_desk(allow=[phone.uri], sip_port=0) as line:
        callee = await line.call(phone, greeted=False)
        _, call = await dial(line.url, to=phone.uri)
        await phone.logs("established")
        await get_across(line, phone, "Hello?")
        await callee.starts_hearing("Hello Ana, this is a reminder.")
        await phone.command("hangup")
        assert await disposition_of(line.url, call) == ("answered", "caller hung up")
        assert (await until(lambda: line.posted))[0]["direction"] == "outbound"
    assert f"sip:{OURS}@" in phone.log


async def test_the_command_reports_a_trunks_own_reason_from_a_url_and_from_a_folder():
    with Carrier() as carrier:
        async with dialling_desk(trunk_to(carrier), sip_port=0) as line:
            env = environment(line.stand_ins) | {"HOLDLESS_KEY": KEY}
            for target, status, disposition in [
                (line.url, 486, "busy"),
                (line.service.folder, 480, "no_answer"),
            ]:
                async with asyncio.TaskGroup() as group:
                    arguments = ("dial", target, ANA, "--var", "name=Ana", "--json")
                    running = group.create_task(holdless(*arguments, env=env))
                    invite = await carrier.next("INVITE")
                    carrier.respond(invite, status, reason="Not now")
                call = json.loads(running.result().out)
                assert (call["disposition"], call["reason"]) == (disposition, f"{status} Not now")
                assert (running.result().code, invite.from_addr.uri.user) == (3, OURS)
                assert (await until(lambda: line.posted)).pop()["disposition"] == disposition
            await all_seats_are_free(line)
