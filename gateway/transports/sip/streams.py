"""SIP over TCP and TLS: the connections, and the messages in them."""

import asyncio
import os
import re
import socket
import ssl
from collections.abc import Callable
from typing import cast

from gateway.transports.sip.peers import Peer, Unreachable

MOST_BYTES = 16 * 1024
MOST_UNSENT_BYTES = 256 * 1024
MOST_CONNECTIONS = 1000
CONNECT_SECONDS = 5.0
KEEP_ALIVE_SECONDS = 25.0
STRANGER_SECONDS = 60.0
"""A silent connection is closed after this long, unless its peer has been let in."""
PING, PONG = b"\r\n\r\n", b"\r\n"
BLANK = re.compile(rb"[\r\n]+")
LENGTH = re.compile(rb"\r\n(?:content-length|l)[ \t]*:[ \t]*(\d+)", re.IGNORECASE)

Receive = Callable[[bytes, Peer, int], bool]
"""Takes a message, perhaps cut short, its sender and its whole size. Returns whether it is SIP."""


class Connection(asyncio.Protocol):
    _transport: asyncio.Transport
    peer: Peer

    def __init__(self, streams: "Streams", kind: str, dialled: Peer | None = None) -> None:
        self.trusted = dialled is not None
        self.closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._streams, self._kind, self._dialled = streams, kind, dialled
        self._buffer = bytearray()
        self._timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        source = transport.get_extra_info("peername") or ("", 0)
        self.peer = self._dialled or Peer(self._kind, source[:2])
        if not source[0]:
            self.abort()
            return
        self.local_port: int = transport.get_extra_info("sockname")[1]
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        self._wait()
        self._streams.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._streams.remove(self)
        self.closed.set_result(None)

    def data_received(self, data: bytes) -> None:
        buffer = self._buffer
        buffer += data
        while buffer and not self._transport.is_closing():
            if buffer.startswith(PING):
                self.send(PONG)
            if blank := BLANK.match(buffer):
                del buffer[: blank.end()]
            if (head := buffer.find(PING, 0, MOST_BYTES)) >= 0:
                length = LENGTH.search(buffer, 0, head)
                size = head + len(PING) + (int(length[1][:10]) if length else 0)
            else:
                size = len(buffer) + 1
            if len(buffer) < size <= MOST_BYTES:
                return
            message = bytes(buffer[: min(size, MOST_BYTES)])
            del buffer[:size]
            self._wait()
            if not self._streams.receive(message, self.peer, size) or size > MOST_BYTES:
                self.close()

    def send(self, data: bytes) -> None:
        if self._transport.is_closing():
            return
        if self._transport.get_write_buffer_size() > MOST_UNSENT_BYTES:
            self.abort()
        else:
            self._transport.write(data)

    def close(self) -> None:
        self._transport.close()

    def abort(self) -> None:
        self._transport.abort()

    def _wait(self) -> None:
        if self._timer:
            self._timer.cancel()
        seconds = KEEP_ALIVE_SECONDS if self._dialled else STRANGER_SECONDS
        self._timer = asyncio.get_running_loop().call_later(seconds, self._idle)

    def _idle(self) -> None:
        if self._dialled:
            self.send(PING)
            self._wait()
        elif not self.trusted:
            self.abort()


class Streams:
    def __init__(self, receive: Receive) -> None:
        self.receive = receive
        self.connections: dict[Peer, Connection] = {}
        self._listeners: list[asyncio.Server] = []
        self._connecting: dict[Peer, asyncio.Future[None]] = {}

    async def listen(self, host: str, port: int, identity: ssl.SSLContext | None = None) -> int:
        listener = await asyncio.get_running_loop().create_server(
            lambda: Connection(self, "tls" if identity else "tcp"),
            host,
            port,
            ssl=identity,
            ssl_handshake_timeout=CONNECT_SECONDS if identity else None,
        )
        self._listeners.append(listener)
        return int(listener.sockets[0].getsockname()[1])

    async def connect(self, peer: Peer, local_host: str) -> None:
        """Raises `Unreachable`. Those who want the same peer share one connection."""
        while earlier := self._connecting.get(peer):
            await asyncio.wait([earlier])
        if peer in self.connections:
            return
        loop = asyncio.get_running_loop()
        self._connecting[peer] = loop.create_future()
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                await loop.create_connection(
                    lambda: Connection(self, peer.transport, peer),
                    *peer.address,
                    local_addr=(local_host, 0),
                    ssl=peer.trust,
                    server_hostname=peer.name if peer.trust else None,
                )
        except OSError as error:
            raise Unreachable(_cause(error, peer)) from None
        finally:
            self._connecting.pop(peer).set_result(None)

    def add(self, connection: Connection) -> None:
        """When there are too many, the oldest stranger makes room."""
        self.connections[connection.peer] = connection
        if len(self.connections) > MOST_CONNECTIONS:
            strangers = (each for each in self.connections.values() if not each.trusted)
            self.remove(leaving := next(strangers, connection))
            leaving.abort()

    def remove(self, connection: Connection) -> None:
        if self.connections.get(connection.peer) is connection:
            del self.connections[connection.peer]

    def stop_listening(self) -> None:
        for listener in self._listeners:
            listener.close()

    def close(self) -> None:
        self.stop_listening()
        for connection in list(self.connections.values()):
            connection.abort()


def _cause(error: OSError, peer: Peer) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        why = error.verify_message.rstrip(".")
        return f"the certificate of {peer.name} was not accepted: {why}"
    if isinstance(error, ssl.SSLError):
        return f"TLS with {peer} failed: {(error.reason or '').replace('_', ' ').lower()}"
    if isinstance(error, TimeoutError):
        return f"{peer} did not accept a connection in {CONNECT_SECONDS:g} s"
    why = os.strerror(error.errno).lower() if error.errno else "it closed the connection"
    return f"{peer} cannot be reached over {peer.transport.upper()}: {why}"
