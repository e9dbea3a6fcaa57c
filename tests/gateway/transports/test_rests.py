"""A line may gather the caller's audio for a moment, while that delays nothing."""

import asyncio
import socket
import sys
from collections import Counter

import pytest

from gateway.transports.paced import REST_TICKS
from gateway.transports.rests import MOST_GATHERED_BYTES, SOCKETS_A_SHIFT, RestingSocket, Rota
from gateway.transports.sip.port import MOST_READ_AT_ONCE, MediaPort
from tests.support.callers import until


class ManualRota(Rota):
    def wake_with(self, shift, wake):
        self.wake = wake


class Reads(asyncio.Protocol):
    def __init__(self):
        self.reads = []

    def data_received(self, data):
        self.reads.append(data)

    def eof_received(self):
        self.reads.append(None)


async def spin():
    for _ in range(5):
        await asyncio.sleep(0)


@pytest.fixture
async def stream():
    if sys.platform != "linux":
        pytest.skip("Sockets rest only on Linux.")
    with socket.create_server(("127.0.0.1", 0)) as server:
        far = socket.create_connection(server.getsockname())
        near, _ = server.accept()
    far.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    transport, protocol = await asyncio.get_running_loop().connect_accepted_socket(Reads, near)
    rota = ManualRota()
    resting = RestingSocket(transport, rota)
    resting.rest(True)
    yield far, protocol.reads, resting, rota
    resting.close()
    transport.close()
    far.close()


@pytest.mark.parametrize("woken_by", ["shift", "call"])
async def test_messages_sent_during_a_rest_are_read_together(stream, woken_by):
    far, reads, resting, rota = stream
    for message in (b"a", b"b", b"c"):
        far.send(message)
        await spin()
    assert reads == []
    rota.wake() if woken_by == "shift" else resting.rest(False)
    await until(lambda: reads == [b"abc"])
    far.send(b"d")
    await until(lambda: reads == [b"abc", b"d"])


async def test_a_flood_and_a_close_do_not_wait_for_the_rest(stream):
    far, reads, *_ = stream
    far.sendall(bytes(MOST_GATHERED_BYTES))
    await until(lambda: reads)
    far.send(b"stop")
    far.close()
    await until(lambda: reads[-2:] == [b"stop", None])


def test_few_sockets_wake_together_and_many_in_shifts():
    rota = Rota()
    shifts = Counter(rota.join() for _ in range(2 * SOCKETS_A_SHIFT + 1))
    assert shifts == {0: SOCKETS_A_SHIFT, 1: SOCKETS_A_SHIFT, 2: 1}
    rota.leave(0)
    assert rota.join() == 0


@pytest.mark.parametrize("count", [3, MOST_READ_AT_ONCE + 1])
async def test_packets_sent_during_a_rest_are_read_on_its_last_tick(count):
    with socket.socket(type=socket.SOCK_DGRAM) as far:
        near, packets = socket.socket(type=socket.SOCK_DGRAM), []
        near.bind(("127.0.0.1", 0))
        port = MediaPort(near, lambda data, _: packets.append(data[0]), lambda: port.rest(True))
        port.rest(True)
        for number in range(count):
            far.sendto(bytes([number]), near.getsockname())
        for _ in range(REST_TICKS):
            await spin()
            assert packets == []
            port.tick()
        await until(lambda: packets == list(range(count)))
        port.close()
