"""The parts of the RTP path that do no I/O."""

import numpy as np
import pytest
from aiortp import DtmfEvent, RtpPacket
from aiosipua import parse_sdp

from gateway.service.sip_settings import SipSettings
from gateway.transports.sip.jitter import JitterBuffer
from gateway.transports.sip.keypad import KeypadEvents, key_in_info
from gateway.transports.sip.latch import Latch
from gateway.transports.sip.sdp import LocalDescription


def through_the_buffer(*sequences, samples=160):
    """The first sample of each piece that comes out, where a packet's samples are its number."""
    pieces = []
    buffer = JitterBuffer(pieces.append)
    for tick, sequence in enumerate(sequences):
        buffer.add(sequence, np.full(samples, sequence % 100, np.int16), tick * 0.02)
    return [int(piece[0]) for piece in pieces], sum(map(len, pieces))


def test_packets_in_order_are_not_held_back():
    assert through_the_buffer(1, 2, 3)[0] == [1, 2, 3]


def test_reordered_and_doubled_packets_come_out_once_in_order_across_the_wrap():
    assert through_the_buffer(65534, 0, 65535, 65535, 1, 0)[0] == [34, 35, 0, 1]


@pytest.mark.parametrize("samples", [80, 160, 240])
def test_a_lost_packet_is_concealed_at_its_own_length_and_ignored_if_it_comes_late(samples):
    firsts, length = through_the_buffer(1, 3, 4, 5, 6, 7, 8, 2, samples=samples)
    assert firsts == [1, 1, 3, 4, 5, 6, 7, 8]
    assert length == 8 * samples


def test_a_sender_that_restarts_its_numbers_is_followed():
    assert through_the_buffer(5001, 5002, 1003, 1004)[0] == [1, 2, 3, 4]


def test_a_key_counts_once_whichever_of_its_packets_arrive():
    keypad = KeypadEvents()

    def key(timestamp, code, end):
        payload = DtmfEvent(code, end, 10, 160).serialize()
        return keypad.new_key(RtpPacket(timestamp=timestamp, payload=payload), 0)

    only_a_start, only_an_end = key(0, 1, False), key(800, 1, True)
    late_end, held_on = key(0, 1, True), key(800 + 0xFFFF, 1, False)
    assert (only_a_start, only_an_end, late_end, held_on) == ("1", "1", None, None)
    assert key(1600, 16, True) is None


@pytest.mark.parametrize(
    ("body", "key"),
    [
        ("Signal= 5\r\nDuration=1", "5"),
        ("Duration=1\nsignal=11", "#"),
        ("*", "*"),
        ("Signal=16", None),
    ],
)
def test_info_bodies_name_a_key(body, key):
    assert key_in_info("application/dtmf-relay", body) == key


def streams(latch, source, ssrc, now=0):
    return [latch.accepts(source, RtpPacket(0, 0, n, 0, ssrc), now) for n in (1, 2)][-1]


def test_an_unrelated_host_is_heard_only_if_the_sdp_names_a_private_address():
    assert streams(Latch(("10.0.0.5", 4000), "proxy"), ("nat", 9), 1)
    assert not streams(Latch(("127.0.0.1", 4000), "proxy"), ("elsewhere", 9), 1)


def test_a_stray_that_came_first_loses_the_call_to_the_signalling_host():
    latch = Latch(("10.0.0.5", 4000), "nat")
    assert streams(latch, ("stray", 9), 1)
    assert streams(latch, ("nat", 9), 2)
    assert not streams(latch, ("stray", 9), 1, now=60)
    assert latch.address == ("nat", 9)


def test_a_stream_may_move_to_another_port_once_the_old_one_is_silent():
    latch = Latch(("10.0.0.5", 4000), "nat")
    assert streams(latch, ("nat", 9), 2)
    assert not streams(latch, ("nat", 10), 2, now=0.1)
    assert streams(latch, ("nat", 10), 2, now=1)


def stream_of(offer, sender):
    return LocalDescription("127.0.0.1", 4000, SipSettings(), secure=False).answer(offer, sender)[0]


@pytest.mark.parametrize("session", ["c=IN IP4 0.0.0.0", "c=IN IP4 127.0.0.1\na=sendonly"])
def test_older_ways_of_saying_hold_are_understood(session):
    assert stream_of(parse_sdp(f"v=0\n{session}\nm=audio 4000 RTP/AVP 0"), "127.0.0.1").held


def test_a_remote_caller_cannot_point_the_audio_at_the_gateways_own_machine():
    description = parse_sdp("v=0\nc=IN IP4 127.0.0.1\nm=audio 4000 RTP/AVP 0")
    assert stream_of(description, "198.51.100.7").address == ("198.51.100.7", 4000)
