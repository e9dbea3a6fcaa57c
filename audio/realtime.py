"""Sessions of OpenAI's Realtime API, opened ahead of need."""

import asyncio
import json
import logging
import ssl
import time
from contextlib import suppress
from functools import cache
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.protocol import State

from audio.endpoint import WARM_UP_SECONDS, Endpoint, json_object
from audio.errors import AudioError
from holdless.tasks import TaskSet
from holdless.web import proxy_for, retry_after

RATE = 24000
PCM = {"type": "audio/pcm", "rate": RATE}
SPARES = 2
LIFETIME_SECONDS = 20 * 60
"""Providers end a session after 30 or 60 minutes, whatever it is doing."""
IDLE_SECONDS = 60
_UPKEEP_SECONDS = 5
_MOST_EVENT_BYTES = 16 << 20

# Below this level, websockets logs the handshake's headers and every frame.
_wire_logger = logging.getLogger(f"{__name__}.wire")
_wire_logger.setLevel(logging.INFO)
_tls = cache(ssl.create_default_context)


class Dropped(AudioError):
    """The connection ended. Another may well work."""


class Session:
    """Every failure is an `AudioError`, and so is an `error` event."""

    def __init__(self, socket: ClientConnection, endpoint: Endpoint) -> None:
        self.socket = socket
        self._endpoint = endpoint
        self._opened = self.last_used = time.monotonic()

    @property
    def usable(self) -> bool:
        young = time.monotonic() - self._opened < LIFETIME_SECONDS
        return young and self.socket.state is State.OPEN

    async def send(self, kind: str, **fields: object) -> None:
        with suppress(ConnectionClosed):  # `receive` says why, and may have the server's words.
            await self.socket.send(json.dumps({"type": kind, **fields}, default=str))

    async def receive(self) -> dict[str, Any]:
        try:
            event = json_object(await self.socket.recv())
        except ConnectionClosed as closed:
            why = closed.rcvd and closed.rcvd.reason
            raise Dropped(*self._endpoint.failure("closed the connection", why).args) from None
        if event.get("type") == "error":
            raise self._endpoint.failure("refused a request", event)
        return event

    async def expect(self, *kinds: str) -> None:
        while (await self.receive()).get("type") not in kinds:
            pass


class Sessions:
    """Keeps `SPARES` configured sessions waiting, and lets go of those left over from a rush."""

    def __init__(self, endpoint: Endpoint, query: dict[str, str], config: dict[str, Any]) -> None:
        self._endpoint = endpoint
        self._url = endpoint.realtime_url(query)
        self._config = config
        self._idle: list[Session] = []
        self._taken = asyncio.Event()
        self._upkeep: asyncio.Task[None] | None = None
        self._closing = TaskSet()

    async def start(self) -> None:
        """The handshake tries the key, the model and the configuration."""
        await self._endpoint.start()
        self._idle.append(await self._open())

    async def take(self) -> Session:
        """It must go back through `keep` or `discard`."""
        self._upkeep = self._upkeep or asyncio.create_task(self._keep_spares())
        self._taken.set()
        self._prune()
        return self._idle.pop() if self._idle else await self._open()

    def keep(self, session: Session) -> None:
        session.last_used = time.monotonic()
        self._idle.append(session)

    def discard(self, session: Session) -> None:
        self._closing.start(session.socket.close())

    async def aclose(self) -> None:
        upkeep, self._upkeep = self._upkeep, None
        if upkeep is not None:
            upkeep.cancel()
            await asyncio.wait([upkeep])
        while self._idle:
            self.discard(self._idle.pop())
        await self._closing.aclose(grace=2)
        await self._endpoint.aclose()

    def _prune(self) -> None:
        for session in list(self._idle):
            unused = time.monotonic() - session.last_used > IDLE_SECONDS
            if not session.usable or (unused and len(self._idle) > SPARES):
                self._idle.remove(session)
                self.discard(session)

    async def _keep_spares(self) -> None:
        while True:
            self._taken.clear()
            self._prune()
            try:
                for _ in range(SPARES - len(self._idle)):
                    self._idle.insert(0, await self._open())
            except AudioError as error:  # Whoever next needs a session is told of it.
                await asyncio.sleep(min(max(error.retry_after or 0, _UPKEEP_SECONDS), IDLE_SECONDS))
            with suppress(TimeoutError):
                async with asyncio.timeout(_UPKEEP_SECONDS):
                    await self._taken.wait()

    async def _open(self) -> Session:
        session = Session(await self._connect(), self._endpoint)
        try:
            async with asyncio.timeout(WARM_UP_SECONDS):
                await session.expect("session.created", "transcription_session.created")
                await session.send("session.update", session=self._config)
                await session.expect("session.updated", "transcription_session.updated")
        except BaseException as error:
            self.discard(session)
            if isinstance(error, TimeoutError):
                raise self._endpoint.failure("did not set a Realtime session up in time") from None
            raise
        return session

    async def _connect(self) -> ClientConnection:
        try:
            return await connect(
                "ws" + self._url.removeprefix("http"),
                additional_headers=self._endpoint.headers(),
                proxy=proxy_for(self._url),
                # Loading the certificates takes tens of milliseconds.
                ssl=await asyncio.to_thread(_tls) if self._url.startswith("https") else None,
                compression=None,
                max_size=_MOST_EVENT_BYTES,
                open_timeout=WARM_UP_SECONDS,
                close_timeout=1,
                logger=_wire_logger,
            )
        except InvalidStatus as refused:
            response = refused.response
            error = self._endpoint.refusal(response.status_code, bytes(response.body))
            error.retry_after = retry_after(response)
            raise error from None
        except (OSError, ValueError, WebSocketException) as error:
            raise self._endpoint.unreachable(error) from None
