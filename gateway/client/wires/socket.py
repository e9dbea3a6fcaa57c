"""What the protocols on a WebSocket share."""

import asyncio
import base64
import contextlib
import json
from abc import abstractmethod
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.server import broadcast
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from gateway.client.ear import FRAME
from gateway.client.wires.base import CONNECT_SECONDS, Unreachable, Wire
from gateway.client.wires.http import refusal

MAX_MESSAGE_BYTES = 2**24
MAX_UNSENT_BYTES = 2**20
MULAW_SILENCE = base64.b64encode(b"\xff" * FRAME).decode()


class SocketWire(Wire):
    def __init__(self) -> None:
        super().__init__()
        self.socket: ClientConnection | None = None
        self._reader: asyncio.Task[None] | None = None

    @abstractmethod
    def _receive(self, message: dict[str, Any]) -> None: ...

    async def _connect(self, url: str, headers: dict[str, str]) -> None:
        try:
            self.socket = await _DirectConnect(
                "ws" + url.removeprefix("http"),
                additional_headers=headers,
                compression=None,
                proxy=None,
                ping_interval=None,
                open_timeout=CONNECT_SECONDS,
                close_timeout=2,
                max_size=MAX_MESSAGE_BYTES,
            )
        except InvalidStatus as error:
            raise refusal(error.response.status_code, bytes(error.response.body)) from None
        except (OSError, ValueError, WebSocketException):
            raise Unreachable(f"No gateway answers at {url.partition('?')[0]}.") from None
        self._reader = asyncio.create_task(self._read(self.socket))

    def _write(self, message: str) -> None:
        # `broadcast` is the library's way to send without awaiting, so one clock can serve all.
        if self.socket and self.socket.transport.get_write_buffer_size() < MAX_UNSENT_BYTES:
            broadcast([self.socket], message)

    async def _read(self, socket: ClientConnection) -> None:
        try:
            with contextlib.suppress(ConnectionClosed):
                async for message in socket:
                    self._receive(json.loads(message))
        except (ValueError, LookupError, TypeError) as error:
            self.fault = f"The gateway sent a malformed message: {error}."
        finally:
            self.ended.set()

    async def hang_up(self, *, abruptly: bool = False) -> None:
        if self.socket and self._reader:
            if abruptly:
                self.socket.transport.abort()
            await self.socket.close()
            await self._reader
        self.ended.set()


class _DirectConnect(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        """A redirect could lead the load to a host that nobody asked for."""
        return exc
