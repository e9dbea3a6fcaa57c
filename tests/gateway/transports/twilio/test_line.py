import base64
import json

import numpy as np
import pytest

from audio.codecs import decode_mulaw, encode_mulaw
from audio.sound import Sound
from gateway.transports import socket as call_socket
from gateway.transports.formats import PCMU
from gateway.transports.streams import line
from tests.gateway.server.puppets import TWILIO, close_code, puppet_gateway, receive
from tests.support.callers import until

RAMP = np.arange(-5000, 5000, dtype=np.int16)


def media(data, track="inbound"):
    payload = base64.b64encode(data).decode()
    details = {"track": track, "chunk": "1", "timestamp": "5", "payload": payload}
    return {"event": "media", "sequenceNumber": "2", "streamSid": "MZ1", "media": details}


@pytest.fixture
async def stage():
    async with puppet_gateway(transports=TWILIO) as stage:
        yield stage


async def test_audio_marks_and_keys_reach_the_call(stage):
    socket, call = await stage.phone()
    await socket.send_json(media(b"\x00" * 160, track="outbound"))
    await socket.send_json(media(bytes(range(160))))
    await socket.send_json({"event": "invented later"})
    await socket.send_json({"event": "mark", "mark": {"name": "7"}})
    await socket.send_json({"event": "dtmf", "dtmf": {"track": "inbound_track", "digit": "#"}})
    await until(lambda: len(call.told) == 2)
    assert call.told == [("played", "7"), ("press", "#")]
    assert np.array_equal(call.heard, [decode_mulaw(bytes(range(160)))])


async def test_everything_sent_arrives_in_order_before_the_hang_up(stage):
    socket, call = await stage.phone()
    call.line.send(Sound(RAMP, 8000))
    call.line.mark('say "hi"')
    call.line.clear()
    call.hang_up("goodbye")
    *audio, mark, clear = [json.loads(message.data) async for message in socket]
    assert b"".join(base64.b64decode(each["media"]["payload"]) for each in audio) == encode_mulaw(
        RAMP
    )
    assert {each["streamSid"] for each in audio} == {"MZ1"}
    assert mark == {"event": "mark", "streamSid": "MZ1", "mark": {"name": 'say "hi"'}}
    assert clear == {"event": "clear", "streamSid": "MZ1"}
    assert socket.close_code == 1000


def test_a_phrase_is_encoded_once():
    phrase = Sound(RAMP, 8000)
    assert PCMU.chunks(phrase) is PCMU.chunks(phrase)


async def test_stop_ends_the_call(stage):
    socket, call = await stage.phone()
    await socket.send_json({"event": "stop"})
    assert await call.end == "caller hung up"


@pytest.mark.parametrize(
    "message",
    [
        "{",
        "[]",
        "[" * 100_000,
        '{"event": "media"}',
        '{"event": "media", "media": {"payload": "not base64!"}}',
        '{"event": "media", "media": {"payload": 5}}',
        '{"event": "mark", "mark": null}',
    ],
    ids=lambda message: message[:50],
)
async def test_a_malformed_message_ends_only_its_own_call(stage, message):
    (socket, call), (other_socket, other_call) = await stage.phone(), await stage.phone()
    await socket.send_str(message)
    assert await close_code(socket) == 1007
    assert await call.end == "protocol error"
    other_call.line.clear()
    assert (await receive(other_socket))["event"] == "clear"


async def test_an_oversized_message_ends_the_call(stage):
    socket, call = await stage.phone()
    await socket.send_str(" " * (1024 * 1024 + 1))
    assert await call.end


async def test_audio_far_ahead_of_real_time_ends_the_call(stage):
    socket, call = await stage.phone()
    for _ in range(3):
        await socket.send_json(media(b"\xff" * 8000 * 90))
    assert await call.end == "protocol error"
    assert len(call.heard) < 3


async def test_a_flood_of_messages_ends_the_call(stage, monkeypatch):
    monkeypatch.setattr(call_socket, "MESSAGES_AHEAD", 100)
    monkeypatch.setattr(call_socket, "MESSAGES_PER_SECOND", 1)
    socket, call = await stage.phone()
    for _ in range(200):
        await socket.send_json({"event": "connected"})
    assert await call.end == "protocol error"


async def test_a_socket_that_never_starts_is_closed(stage, monkeypatch):
    monkeypatch.setattr(line, "START_SECONDS", 0.05)
    assert await close_code(await stage.stream((await stage.webhook())[1], start=False)) == 1008


async def test_a_half_open_connection_ends_its_call(stage, monkeypatch):
    monkeypatch.setattr(call_socket, "PING_SECONDS", 0.2)
    _, call = await stage.phone()
    assert await call.end == "caller hung up"


async def test_a_far_end_that_takes_no_audio_is_dropped(stage, monkeypatch):
    monkeypatch.setattr(call_socket, "MAX_UNSENT_BYTES", 50_000)
    _, call = await stage.phone()
    for _ in range(10):
        call.line.send(Sound(RAMP, 8000))
    assert await call.end == "caller hung up"


async def test_a_fault_in_a_call_hangs_up_its_line_and_frees_its_seat(stage):
    socket, call = await stage.phone()
    call.end.set_exception(ZeroDivisionError())
    assert await close_code(socket) == 1000
    assert 'holdless_calls_failed_total{service="desk"} 1.0' in await stage.text("/metrics")
