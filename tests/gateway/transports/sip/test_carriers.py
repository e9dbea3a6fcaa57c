"""What carriers send, and what they expect back."""

import asyncio

import aiohttp
import numpy as np
import pytest
from aiortp import DtmfEvent, RtpPacket
from aiosipua import parse_sdp

from audio.codecs import encode_mulaw
from gateway.service.sip_settings import SipSettings
from gateway.transports.sip import uris
from gateway.transports.sip.codecs import G722, PCMU, codec_at
from gateway.transports.sip.refer import address_of, may_redirect
from gateway.transports.sip.srtp import SUITES, Cipher, Key, usable_key
from tests.gateway.transports.sip.carrier import CHALLENGE, Carrier, is_signed, trunk_desk
from tests.gateway.transports.sip.phone import KEYPAD, Phone, sip_desk
from tests.gateway.transports.sip.test_calls import PERSON, outcomes, transferring_front
from tests.gateway.transports.sip.test_tones import keyed
from tests.gateway.transports.watching import events_of_the_call, front_was_told
from tests.support.callers import until

TRUSTED = {"allow": ["127.0.0.1"]}
VERIFIED = "sip:+14155550123;verstat=TN-Validation-Passed@carrier.example:5060;user=phone"


@pytest.mark.parametrize(
    ("header", "user"),
    [
        (f"<{VERIFIED}>;tag=a", "+14155550123"),
        ("<sip:4155550123;npdi;rn=4155550000@[2001:db8::1]>;tag=a", "4155550123"),
        ("<tel:+14155550123;phone-context=carrier.example>;tag=a", "+14155550123"),
        ("tel:+14155550123;tag=a", "+14155550123"),
        ('"A <b>; \\"c\\", d" <SIP:%2B1415:pin@host> ; TAG=a', "+1415"),
        ("sip:ana@host;tag=a", "ana"),
        ("sip:ana;x=y@host;tag=a", "ana"),
        ("<sip:host;transport=tcp>;tag=a", ""),
    ],
)
def test_every_form_of_address_gives_its_user_and_tag(header, user):
    uri, parameters = uris.split_address(header)
    assert (uris.parse(uri).user, parameters["tag"]) == (user, "a")


@pytest.mark.parametrize(
    ("caller", "trunk", "target", "redirects"),
    [
        ("sip:a;npdi@pbx.example:5080", None, "sip:+1555@pbx.example:5080", True),
        ("sip:anonymous@anonymous.invalid", None, "tel:+1555", True),
        ("tel:+1415", None, "tel:+1555", True),
        ("sip:+1415@pstn.twilio.com", None, "tel:+1555", False),
        ("sip:+1415@pstn.twilio.com", "a.pstn.twilio.com", "sip:+1555@a.pstn.twilio.com", False),
        ("sip:+1415@pstn.twilio.com", "pbx.example;transport=tls", "sip:+1555@pbx.example", True),
    ],
)
def test_a_number_is_handed_over_in_a_form_that_the_carrier_takes(caller, trunk, target, redirects):
    settings = SipSettings(trunk=trunk and {"server": trunk})
    assert address_of("+1555", caller, settings) == target
    assert may_redirect(caller, target) == redirects
    assert address_of("sip:ana@desk.example", caller, settings) == "sip:ana@desk.example"


async def record_of_the_call(line):
    await events_of_the_call(line)
    async with aiohttp.ClientSession(line.url, headers={"Authorization": "Bearer none"}) as http:
        [call] = (await (await http.get("/v1/calls")).json())["calls"]
        return await (await http.get(f"/v1/calls/{call['id']}")).json()


async def test_a_carriers_addresses_are_understood_and_come_back_unchanged_in_bye():
    headers = {
        "From": f'"Ana" <{VERIFIED}>;tag=phone',
        "To": "<tel:+15550111>",
        "Diversion": "<tel:+15550142>;reason=no-answer, <sip:+15550143@carrier.example>",
        "P-Asserted-Identity": "<tel:+15550666>",
        "Require": "100rel",
    }

    async with sip_desk() as line:
        with Phone(line.sip, "+15550111;npdi;rn=+15550000") as phone:
            phone.acknowledge(await phone.ask("INVITE", phone.sdp(), headers))
            await until(lambda: phone.media.received)
            await line.gateway.switchboard.hang_up_all()
            [bye, *_] = await until(lambda: phone.requests("BYE"))
        record = await record_of_the_call(line)
    assert (record["caller"], record["dialled"]) == ("+14155550123", "+15550111")
    assert record["parameters"] == {"forwarded_from": "+15550142"}
    assert bye.get_header("To") == f"<{VERIFIED}>;tag=phone"
    assert bye.get_header("From").startswith("<tel:+15550111>;tag=")


@pytest.mark.parametrize(("privacy", "caller"), [("none", "+15550666"), ("id", "+15550123")])
async def test_a_trunks_asserted_identity_is_the_caller_unless_it_is_withheld(privacy, caller):
    async with sip_desk(sip=TRUSTED) as line:
        headers = {"P-Asserted-Identity": "<sip:+15550666@c.example>, <tel:+1>", "Privacy": privacy}
        await (await line.call(Phone(line.sip, headers=headers))).hang_up()
        assert (await record_of_the_call(line))["caller"] == caller


async def test_twilio_is_not_redirected_to_a_number():
    async with sip_desk(service={"limits": {"max_calls": 1, "overflow": "+15550100"}}) as line:
        await line.call(Phone(line.sip), greeted=False)
        with Phone(line.sip, headers={"From": "<sip:+1415@pstn.twilio.com>;tag=phone"}) as phone:
            assert (await phone.invite()).status_code == 503


async def test_a_challenged_refer_and_bye_are_sent_again_with_a_digest():
    async with trunk_desk(transferring_front, service=PERSON, sip=TRUSTED) as (line, _):
        phone = Carrier(line.sip)
        caller = await line.call(phone)
        phone.answers_bye = False
        await caller.say("I would like a person.")
        for method, accepted in [("REFER", 202), ("BYE", 200)]:
            phone.respond(await phone.next(method), 407, {"Proxy-Authenticate": CHALLENGE})
            phone.respond(signed := await phone.next(method), accepted)
            assert is_signed(signed, "Proxy-Authorization")
            event = {"Event": f"refer;id={signed.cseq.seq}", "Content-Type": "message/sipfrag"}
            if method == "REFER":
                await phone.ask("NOTIFY", "SIP/2.0 200 OK\r\n", event)
        assert await outcomes(line) == ["connected"]


@pytest.fixture
def brief_sessions(monkeypatch):
    monkeypatch.setattr("gateway.transports.sip.timers.LEAST_SECONDS", 1)


async def test_a_session_that_is_too_brief_is_told_the_least():
    async with sip_desk() as line:
        with Phone(line.sip, headers={"Supported": "timer", "x": "30"}) as phone:
            refusal = await phone.invite()
    assert (refusal.status_code, refusal.get_header("Min-SE")) == (422, "90")


async def test_a_held_call_that_the_peer_stops_refreshing_is_ended(brief_sessions):
    async with sip_desk() as line:
        with Phone(line.sip, headers={"Supported": "timer", "Session-Expires": "1800"}) as phone:
            answer = await phone.invite(phone.sdp("inactive"))
            assert answer.get_header("Session-Expires") == "1800;refresher=uac"
            assert answer.get_header("Require") == "timer"
            await phone.ask("UPDATE", "", {"Session-Expires": "1"})
            await until(lambda: phone.requests("BYE"))
        assert (await events_of_the_call(line))[-1]["reason"] == "session expired"


@pytest.mark.parametrize("method", ["UPDATE", "INVITE"])
async def test_we_refresh_when_asked_until_the_peer_has_lost_the_call(brief_sessions, method):
    async with sip_desk() as line:
        with Carrier(line.sip) as phone:
            answer = await phone.invite(None, {"Session-Expires": "1", "Allow": method})
            assert answer.get_header("Session-Expires") == "1;refresher=uas"
            refresh = await phone.next(method)
            if method == "INVITE":
                assert refresh.text == answer.text
                assert (await phone.invite()).status_code == 491
            phone.respond(refresh, 200, sdp=refresh.text and phone.sdp())
            phone.respond(await phone.next(method), 481)
            await phone.next("BYE")
            assert len(phone.requests("ACK")) == (2 if method == "INVITE" else 0)


def secure_sdp(phone, key):
    return phone.sdp().replace("RTP/AVP", "RTP/SAVP") + f"a=crypto:{key.attribute}|2^31\r\n"


async def test_srtp_carries_each_suite_across_new_keys_and_plain_packets_are_dropped():
    async with sip_desk() as line:
        with Phone(line.sip) as phone:
            phone.media._on_data = None
            for digit, suite in enumerate([*SUITES, *SUITES][1:6]):
                key = Key(suite, Key.generate(suite).secret, "3")
                audio = parse_sdp((await phone.invite(secure_sdp(phone, key))).text).audio
                ours = usable_key(audio.attributes["crypto"])
                assert (audio.proto, ours.suite, ours.tag) == ("RTP/SAVP", suite, "3")
                phone.media.received.clear()
                await until(lambda: len(phone.media.received) > 2)
                packet = Cipher(ours, outgoing=False).unprotect(phone.media.received[-1])
                assert len(RtpPacket.parse(packet).payload) == 160
                phone.emit(phone.packet(KEYPAD, DtmfEvent(9, True, 10, 160).serialize(), digit))
                event = phone.packet(KEYPAD, DtmfEvent(digit, True, 10, 160).serialize(), digit)
                phone.emit(Cipher(key, outgoing=True).protect(event))
                phone.media.received.clear()
                await until(lambda: len(phone.media.received) > 6)
            await phone.ask("INFO", "#", {"Content-Type": "application/dtmf"})
            await front_was_told(line, "01234")


@pytest.mark.parametrize(("srtp", "ports"), [("auto", [True, False]), ("never", [False, True])])
async def test_of_audio_offered_both_ways_one_is_taken_and_the_other_declined(srtp, ports):
    async with sip_desk(sip={"srtp": srtp}) as line:
        with Phone(line.sip) as phone:
            plain = phone.sdp()[phone.sdp().index("m=") :]
            offer = secure_sdp(phone, Key.generate(next(iter(SUITES)))) + plain
            media = parse_sdp((await phone.invite(offer)).text).media
            await phone.hang_up()
    assert [(each.proto, bool(each.port)) for each in media] == [
        *zip(["RTP/SAVP", "RTP/AVP"], ports, strict=True)
    ]


async def test_an_offer_that_cannot_be_used_is_told_why():
    async with sip_desk(sip={"srtp": "always"}) as line:
        with Phone(line.sip) as phone:
            secure = secure_sdp(phone, Key.generate(next(iter(SUITES))))
            for sdp, why in [
                (phone.sdp(), "SRTP is needed"),
                (secure.replace("|2^31", "|2^31|1:4"), "no MKI"),
                (secure.replace("inline:", "inline:AAAA"), "SRTP is needed"),
                (secure.replace(" 9 0 ", " 18 "), "no common codec"),
            ]:
                refusal = await phone.invite(sdp)
                assert refusal.status_code == 488 and why in refusal.get_header("Warning")


async def test_wideband_prefers_g722_and_the_call_survives_a_change_to_pcmu():
    async with sip_desk(sip={"wideband": True}) as line:
        with Phone(line.sip) as phone:
            phone.media._on_data = None
            for offer, codec in [(phone.sdp(), G722), (phone.sdp().replace(" 9 0", " 0"), PCMU)]:
                assert parse_sdp((await phone.invite(offer)).text).audio.formats[0] == str(codec)
                phone.media.received.clear()
                await until(lambda: len(phone.media.received) > 2)
                packet = RtpPacket.parse(phone.media.received[-1])
                assert (packet.payload_type, len(packet.payload)) == (codec, 160)


@pytest.mark.parametrize("rate", [8000, 16000])
def test_g722_keeps_a_sound_at_either_rate(rate):
    codec, sound = codec_at(G722, rate), keyed("5", rate, seconds=1, gap=0)
    heard = np.concatenate([codec.decode(codec.encode(each)) for each in np.split(sound, 50)])
    spectra = [np.abs(np.fft.rfft(each)) for each in (sound, heard)]
    assert np.corrcoef(*spectra)[0, 1] > 0.99


@pytest.mark.parametrize("events", [False, True])
async def test_tones_in_the_audio_are_keys_and_count_once_beside_events(events):
    async with sip_desk(sip={"keypad_tones": "always" if events else "auto"}) as line:
        with Phone(line.sip) as phone:
            await phone.invite(phone.sdp() if events else phone.sdp().replace(f" {KEYPAD}\r", "\r"))
            await until(lambda: phone.media.received)
            for press, key in enumerate("4407#"):
                if events:
                    code = "0123456789*#".index(key)
                    phone.emit(
                        phone.packet(KEYPAD, DtmfEvent(code, True, 10, 160).serialize(), press)
                    )
                for frame in np.split(keyed(key), 10):
                    phone.emit(phone.packet(0, encode_mulaw(frame)))
                await asyncio.sleep(0)
            await front_was_told(line, "4407")
            assert sum(map(str.isdigit, line.front_prompts[-1].said)) == 4
