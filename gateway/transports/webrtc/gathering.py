"""Chooses the addresses and ports on which a WebRTC peer, the gateway or a test caller, gathers."""

import asyncio
import errno
import secrets
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from types import SimpleNamespace
from typing import Any

import aioice.ice

interface_addresses = aioice.ice.get_host_addresses
_addresses: ContextVar[Sequence[str]] = ContextVar("ice_addresses", default=())
_ports: ContextVar[tuple[int, int] | None] = ContextVar("ice_ports", default=None)


@contextmanager
def gathering_on(addresses: Sequence[str], ports: tuple[int, int] | None = None) -> Iterator[None]:
    """Make the peer connections that gather candidates inside this block bind these addresses."""
    tokens = _addresses.set(addresses), _ports.set(ports)
    try:
        yield
    finally:
        _addresses.reset(tokens[0])
        _ports.reset(tokens[1])


def _host_addresses(use_ipv4: bool, use_ipv6: bool) -> list[str]:
    return list(_addresses.get()) or interface_addresses(use_ipv4, use_ipv6)


class _RangedLoop:
    """The running loop, except that "any port" means one of the range."""

    def __init__(self, ports: tuple[int, int]) -> None:
        self._loop = asyncio.get_running_loop()
        self._ports = range(ports[0], ports[1] + 1)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loop, name)

    async def create_datagram_endpoint(
        self, factory: Callable[[], asyncio.DatagramProtocol], local_addr: tuple[str, int]
    ) -> tuple[asyncio.DatagramTransport, asyncio.DatagramProtocol]:
        return await self._loop.create_datagram_endpoint(factory, sock=self._bind(local_addr[0]))

    def _bind(self, host: str) -> socket.socket:
        bound = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM)
        start = secrets.randbelow(len(self._ports))
        for step in range(len(self._ports)):
            try:
                bound.bind((host, self._ports[start - step]))
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    break
            else:
                return bound
        bound.close()
        raise OSError("No port of the range can be bound")


def _running_loop() -> asyncio.AbstractEventLoop | _RangedLoop:
    return _RangedLoop(ports) if (ports := _ports.get()) else asyncio.get_running_loop()


# aioice has no setting for either, and never offers loopback, which is all that an offline
# machine has. Outside `gathering_on` it behaves as it did.
vars(aioice.ice).update(
    get_host_addresses=_host_addresses,
    asyncio=SimpleNamespace(**vars(asyncio) | {"get_running_loop": _running_loop}),
)
