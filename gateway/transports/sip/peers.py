"""Where a SIP message goes, and finding that out from a name (RFC 3263)."""

import asyncio
import ipaddress
import socket
import ssl
from collections.abc import Sequence
from dataclasses import dataclass

import dns.asyncresolver
import dns.exception
import dns.nameserver

from gateway.transports.sip.uris import Uri, bracketed

Address = tuple[str, int]

PORTS = {"udp": 5060, "tcp": 5060, "tls": 5061}
SERVICES = {"udp": "_sip._udp", "tcp": "_sip._tcp", "tls": "_sips._tcp"}
LOOKUP_SECONDS = 4.0
MOST_TARGETS = 8


class Unreachable(Exception):
    """The message says why, as a clause."""


@dataclass(frozen=True, slots=True)
class Peer:
    transport: str
    address: Address
    name: str = ""
    """What its certificate must name."""
    trust: ssl.SSLContext | None = None

    def __str__(self) -> str:
        return f"{bracketed(self.address[0])}:{self.address[1]}"


class Locator:
    def __init__(self, family: int, nameservers: Sequence[str], trust: ssl.SSLContext) -> None:
        self._family, self._nameservers, self.trust = family, nameservers, trust

    async def locate(self, server: Uri) -> list[Peer]:
        """The server's addresses, in the order to try them. Raises `Unreachable` if it has none."""
        transport = server.transport or "udp"
        if transport not in PORTS:
            raise Unreachable(f"the transport {transport} is not UDP, TCP or TLS")
        targets = [(server.host, server.port or PORTS[transport])]
        if not (server.port or is_ip_address(server.host)):
            targets = await self._targets(f"{SERVICES[transport]}.{server.host}") or targets
        found = await asyncio.gather(*(self._hosts(name) for name, _ in targets))
        verified = (server.host, self.trust) if transport == "tls" else ("", None)
        peers = [
            Peer(transport, (host, port), *verified)
            for (_, port), hosts in zip(targets, found, strict=True)
            for host in hosts
            if 0 < port < 65536
        ]
        if not peers:
            raise Unreachable(f"the name {server.domain} cannot be resolved")
        return peers

    async def _targets(self, name: str) -> list[Address]:
        try:
            answer = await self._resolver().resolve(name, "SRV", lifetime=LOOKUP_SECONDS)
        except (dns.exception.DNSException, OSError):
            return []
        records = answer.rrset.processing_order() if answer.rrset else []
        return [
            (each.target.to_text(omit_final_dot=True), each.port)  # type: ignore[attr-defined]
            for each in records[:MOST_TARGETS]
        ]

    async def _hosts(self, name: str) -> list[str]:
        if is_ip_address(name):
            return [name] if (":" in name) == (self._family == socket.AF_INET6) else []
        try:
            async with asyncio.timeout(LOOKUP_SECONDS):
                if self._nameservers:
                    kind = "AAAA" if self._family == socket.AF_INET6 else "A"
                    return [each.to_text() for each in await self._resolver().resolve(name, kind)]
                found = await asyncio.get_running_loop().getaddrinfo(
                    name, None, family=self._family, type=socket.SOCK_DGRAM
                )
        except (dns.exception.DNSException, OSError, UnicodeError):
            return []
        return list(dict.fromkeys(str(entry[4][0]) for entry in found))

    def _resolver(self) -> dns.asyncresolver.Resolver:
        resolver = dns.asyncresolver.Resolver(configure=not self._nameservers)
        if self._nameservers:
            written = (each.partition(":") for each in self._nameservers)
            resolver.nameservers = [
                dns.nameserver.Do53Nameserver(host, int(port or 53)) for host, _, port in written
            ]
        return resolver


def is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
