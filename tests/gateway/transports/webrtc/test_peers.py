import asyncio
import base64
import contextlib
import gc
import hmac
import json
import re
import socket
import time

import aiohttp
import numpy as np
import pytest
from aiortc import RTCConfiguration, RTCPeerConnection, RTCSessionDescription
from pydantic import ValidationError

from audio.sound import Sound
from gateway.client.wires.webrtc import WebRtcWire
from gateway.service.webrtc_settings import WebRtcSettings
from gateway.transports.webrtc import ice, opus, peer
from gateway.transports.webrtc.gathering import gathering_on
from tests.gateway.transports.watching import all_seats_are_free, events_of_the_call
from tests.gateway.transports.webrtc.browser import ON_LOOPBACK
from tests.support.callers import until
from tests.support.line import desk
from tests.support.scripts import BALANCE, GREETING, SMALL_TALK, Call


def webrtc_desk(*scripts, **settings):
    return desk(*scripts, files={"service.yaml": ON_LOOPBACK | settings})


async def post(line, offer, **headers):
    url = f"{line.url}/v1/webrtc"
    async with aiohttp.request("POST", url, data=offer, headers=headers) as response:
        return response.status, await response.text()


@contextlib.asynccontextmanager
async def offering():
    connection = RTCPeerConnection(RTCConfiguration([]))
    connection.addTransceiver("audio", "recvonly")
    connection.channel, connection.events = connection.createDataChannel("events"), []
    connection.channel.on("message", lambda data: connection.events.append(json.loads(data)))
    with gathering_on(["127.0.0.1"]):
        await connection.setLocalDescription(await connection.createOffer())
    try:
        yield connection, connection.localDescription.sdp
    finally:
        await connection.close()


@contextlib.asynccontextmanager
async def connected(line, **headers):
    async with offering() as (connection, offer):
        _, answer = await post(line, offer, **headers)
        await connection.setRemoteDescription(RTCSessionDescription(answer, "answer"))
        await until(lambda: connection.events)
        yield connection


def texts(connection):
    return [event.get("text") for event in connection.events]


async def test_a_phrase_sounds_the_same_from_its_cached_packets():
    async with webrtc_desk() as line:
        for _ in range(3):
            caller = await line.call(WebRtcWire(line.url, "desk", None))
            assert caller.heard == [GREETING]
            await caller.hang_up()


async def test_the_goodbye_is_heard_before_the_connection_closes():
    async with webrtc_desk(lambda prompt: ["Goodbye for now.", Call("end_call", {})]) as line:
        caller = await line.call(WebRtcWire(line.url, "desk", None))
        await caller.say("That is all, thank you.")
        await caller.is_hung_up_on()
        await until(lambda: "Goodbye for now." in caller.heard)


async def test_a_public_caller_is_sent_only_the_conversation():
    async with webrtc_desk(access={"api_keys": ["the-api-key"]}) as line:
        assert (await post(line, "v=0"))[0] == 401
        async with connected(line, Authorization="Bearer the-api-key") as connection:
            connection.channel.send(json.dumps({"type": "text", "text": "What is my balance?"}))
            await until(lambda: BALANCE in texts(connection))
    assert "ask_accounts" not in json.dumps(connection.events)


async def test_a_foreign_page_cannot_call_a_gateway_on_loopback():
    async with webrtc_desk() as line, offering() as (_, offer):
        assert (await post(line, offer, Origin="https://elsewhere.example"))[0] == 403


async def test_a_malformed_message_gets_an_error_and_a_flood_ends_the_call():
    async with webrtc_desk() as line, connected(line) as connection:
        for message in ("{", b"\xff", '{"type": "keys", "keys": "x"}', "[" * 5000):
            connection.channel.send(message)
        connection.channel.send(json.dumps({"type": "text", "text": "When do you close?"}))
        await until(lambda: SMALL_TALK in texts(connection))
        assert [event["type"] for event in connection.events].count("error") == 4
        for _ in range(500):
            connection.channel.send("{}")
        assert (await events_of_the_call(line))[-1]["reason"] == "too many messages"


async def test_a_malformed_offer_is_refused_and_holds_no_seat():
    async with webrtc_desk() as line, offering() as (_, offer):
        for broken in (
            b"\xff\xfe",
            "",
            offer.replace("opus", "speex"),
            offer.replace("a=ice-ufrag", "a=nothing"),
            offer.replace("m=audio ", "m=audio x"),
            offer + "m=video 9 UDP/TLS/RTP/SAVPF 96\r\n",
            offer + "a=x\r\n" * 9000,
        ):
            status, body = await post(line, broken)
            assert (status, json.loads(body)["error"]["code"]) == (400, "bad_request")
        await all_seats_are_free(line)


async def test_an_offer_that_never_connects_gives_its_seat_back(monkeypatch):
    monkeypatch.setattr(peer, "CONNECT_SECONDS", 2)
    async with webrtc_desk(limits={"max_calls": 1}) as line, offering() as (_, offer):
        answers = await asyncio.gather(post(line, offer), post(line, offer))
        assert sorted(status for status, _ in answers) == [201, 429]
        await all_seats_are_free(line)


async def test_a_turn_secret_becomes_a_password_that_expires():
    servers = [{"url": "stun:127.0.0.1:3478"}, {"url": "turn:127.0.0.1", "secret": "shared"}]
    settings = {"transports": {"webrtc": {"ice_servers": servers}}}
    async with (
        desk(files={"service.yaml": settings}) as line,
        aiohttp.request("GET", f"{line.url}/v1/webrtc") as response,
    ):
        stun, turn = (await response.json())["iceServers"]
    assert stun == {"urls": "stun:127.0.0.1:3478"}
    assert int(turn["username"].split(":")[0]) == pytest.approx(time.time() + 3600, abs=100)
    digest = hmac.digest(b"shared", turn["username"].encode(), "sha1")
    assert base64.b64decode(turn["credential"]) == digest


@pytest.mark.parametrize(
    ("address", "kept"),
    [
        ("udp 1 198.51.100.7 5000", True),
        ("tcp 1 198.51.100.7 5000", False),
        ("udp 1 198.51.100.7 53", False),
        ("udp 1 127.0.0.1 5000", False),
        ("udp 1 ::ffff:127.0.0.1 5000", False),
        ("udp 1 fe80::1 5000", False),
        ("udp 1 a-name.local 5000", False),
    ],
)
def test_a_strangers_candidates_are_sifted(address, kept):
    offer = f"v=0\r\na=candidate:1 1 {address} typ host\r\n"
    assert (ice.with_usable_candidates(offer, local_caller=False) == offer) is kept


def test_a_phrase_is_encoded_once_and_forgotten_with_its_sound():
    phrases, sound = opus.OpusPhrases(), Sound(np.arange(2000, dtype=np.int16), opus.RATE)
    assert phrases.packets(sound) is None
    first, second = list(phrases.packets(sound)), list(phrases.packets(sound))
    assert len(first) == 5
    assert all(one is other for one, other in zip(first, second, strict=True))
    del sound
    gc.collect()
    assert phrases.packets(Sound(np.arange(2000, dtype=np.int16), opus.RATE)) is None


async def test_audio_keeps_to_the_port_range_and_the_public_address_is_announced():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    webrtc = {"addresses": ["127.0.0.1"], "rtp_ports": f"{port}-{port}"}
    async with webrtc_desk(transports={"webrtc": webrtc | {"public_address": "127.0.0.2"}}) as line:
        async with offering() as (_, offer), aiohttp.ClientSession(line.url) as http:
            response = await http.post("/v1/webrtc", data=offer)
            answer = await response.text()
            assert set(re.findall(r" (\S+ \d+) typ host", answer)) == {f"127.0.0.2 {port}"}
            assert "127.0.0.1" not in answer
            status, body = await post(line, offer)
            assert status == 503 and "port" in body
            assert (await http.delete("/v1/webrtc/a-guess")).status == 404
            assert (await http.delete(response.headers["Location"])).status == 204
        await all_seats_are_free(line)


@pytest.mark.parametrize("ports", ["50000", "a-b", "50099-50000", [80, 90], [50000]])
def test_a_bad_port_range_is_refused(ports):
    with pytest.raises(ValidationError, match="rtp_ports"):
        WebRtcSettings(rtp_ports=ports)
