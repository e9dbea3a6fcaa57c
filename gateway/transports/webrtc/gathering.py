"""Chooses the addresses on which a WebRTC peer, the gateway or a test caller, gathers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import aioice.ice

interface_addresses = aioice.ice.get_host_addresses
_chosen: ContextVar[Sequence[str]] = ContextVar("ice_addresses", default=())


def _host_addresses(use_ipv4: bool, use_ipv6: bool) -> list[str]:
    return list(_chosen.get()) or interface_addresses(use_ipv4, use_ipv6)


# aioice has no setting for this, and never offers loopback, which is all that an offline
# machine has. Outside `gathering_on` it behaves as it did.
aioice.ice.get_host_addresses = _host_addresses


@contextmanager
def gathering_on(addresses: Sequence[str]) -> Iterator[None]:
    """Make the peer connections that gather candidates inside this block bind these addresses."""
    token = _chosen.set(addresses)
    try:
        yield
    finally:
        _chosen.reset(token)
