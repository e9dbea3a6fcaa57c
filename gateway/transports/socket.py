"""A caller's WebSocket, with the limits that hold on every such line."""

import asyncio
import contextlib
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Self

from aiohttp import WSCloseCode, WSMsgType, web

from gateway.admission.refusals import Refused

PING_SECONDS = 10.0
"""A socket that is silent this long is pinged, and after three such spells it is dropped."""
CLOSE_SECONDS = 2.0
MAX_UNSENT_BYTES = 16 * 1024 * 1024
MESSAGES_PER_SECOND, MESSAGES_AHEAD = 1000, 20_000
BYTES_PER_SECOND, BYTES_AHEAD = 512 * 1024, 16 * 1024 * 1024
AUDIO_SPEED, AUDIO_SECONDS_AHEAD = 2.0, 120.0

_MESSAGES_PER_CHECK, _BYTES_PER_CHECK = 50, 64 * 1024
_BYTES_PER_QUEUED_MESSAGE = 100
_NETWORK_FAULTS = (ConnectionError, RuntimeError)  # uvloop raises the latter once closed.


class ProtocolError(Exception):
    """The far end broke the protocol or a limit, and its call ends."""

    def __init__(self, message: str, code: int = WSCloseCode.POLICY_VIOLATION) -> None:
        super().__init__(message)
        self.code = code


class Allowance:
    """A token bucket."""

    def __init__(self, per_second: float, ahead: float, complaint: str) -> None:
        self._per_second = per_second
        self._ahead = self._left = ahead
        self._complaint = complaint
        self._at = time.monotonic()

    @classmethod
    def for_audio(cls) -> Self:
        return cls(AUDIO_SPEED, AUDIO_SECONDS_AHEAD, "Audio is arriving faster than the limit.")

    def spend(self, amount: float) -> None:
        now = time.monotonic()
        self._left = min(self._ahead, self._left + (now - self._at) * self._per_second) - amount
        self._at = now
        if self._left < 0:
            raise ProtocolError(self._complaint)


class CallSocket:
    """Entering accepts the upgrade. Leaving sends what is queued and closes."""

    def __init__(
        self, request: web.Request, max_message_bytes: int, protocols: Sequence[str] = ()
    ) -> None:
        # aiohttp's own heartbeat resets a timer on every message; `_watch` only counts them.
        self.response = web.WebSocketResponse(
            timeout=CLOSE_SECONDS,
            autoping=False,
            compress=False,
            max_msg_size=max_message_bytes,
            protocols=protocols,
            decode_text=False,
        )
        if not self.response.can_prepare(request):
            raise Refused("bad_request", "This route takes a WebSocket.")
        self._request = request
        self._outbox: deque[tuple[bytes, WSMsgType]] = deque()
        self._unsent = 0
        self._wake = asyncio.Event()
        self._closing: tuple[int, str] | None = None
        self._received = 0

    async def __aenter__(self) -> Self:
        try:
            await self.response.prepare(self._request)
        except _NETWORK_FAULTS:
            raise Refused("bad_request", "The connection was lost.") from None
        self._writer = asyncio.create_task(self._write())
        self._timer = asyncio.get_running_loop().call_later(PING_SECONDS, self._watch, 0, 0)
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        self.close()
        try:
            await asyncio.wait([self._writer])
        finally:
            self._timer.cancel()
            self._writer.cancel()

    @property
    def transport(self) -> asyncio.Transport | None:
        return self._request.transport

    def send(self, message: bytes, kind: WSMsgType = WSMsgType.TEXT) -> None:
        if self._closing:
            return
        self._unsent += len(message) + _BYTES_PER_QUEUED_MESSAGE
        self._outbox.append((message, kind))
        self._wake.set()
        if self._unsent > MAX_UNSENT_BYTES:
            self._abort()

    def close(self, code: int = WSCloseCode.OK, reason: str = "") -> None:
        """Close once everything queued has been sent. `read` then returns."""
        if not self._closing:
            self._closing = (code, reason)
            self._wake.set()
            self._timer.cancel()
            self._timer = asyncio.get_running_loop().call_later(2 * CLOSE_SECONDS, self._abort)

    async def read(self, on_message: Callable[[bytes], bool | None]) -> None:
        """Pass on each message until the socket closes or `on_message` returns true."""
        messages = Allowance(MESSAGES_PER_SECOND, MESSAGES_AHEAD, "Too many messages.")
        volume = Allowance(BYTES_PER_SECOND, BYTES_AHEAD, "Too much data.")
        count = size = 0
        while not self._closing:
            message = await self.response.receive()
            self._received += 1
            count += 1
            if message.type is WSMsgType.TEXT or message.type is WSMsgType.BINARY:
                size += len(message.data)
                if on_message(message.data):
                    return
            elif message.type is WSMsgType.PING:
                self.send(message.data, WSMsgType.PONG)
            elif message.type is not WSMsgType.PONG:
                return
            if count == _MESSAGES_PER_CHECK or size >= _BYTES_PER_CHECK:
                messages.spend(count)
                volume.spend(size)
                count = size = 0
                # A buffered message is returned with no pause, which would starve other calls.
                await asyncio.sleep(0)

    async def _write(self) -> None:
        with contextlib.suppress(*_NETWORK_FAULTS):
            while self._outbox or not self._closing:
                if not self._outbox:
                    self._wake.clear()
                    await self._wake.wait()
                    continue
                message, kind = self._outbox.popleft()
                self._unsent -= len(message) + _BYTES_PER_QUEUED_MESSAGE
                await self.response.send_frame(message, kind)
            code, reason = self._closing
            await self.response.close(code=code, message=reason.encode("ascii", "replace")[:123])

    def _watch(self, seen: int, silent_spells: int) -> None:
        silent_spells = silent_spells + 1 if seen == self._received else 0
        if silent_spells == 3:
            self._abort()
            return
        if silent_spells:
            self.send(b"", WSMsgType.PING)
        self._timer = asyncio.get_running_loop().call_later(
            PING_SECONDS, self._watch, self._received, silent_spells
        )

    def _abort(self) -> None:
        self._closing = self._closing or (WSCloseCode.ABNORMAL_CLOSURE, "")
        self._outbox.clear()
        self._writer.cancel()
        if self._request.transport:
            self._request.transport.abort()
