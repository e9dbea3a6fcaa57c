"""One call's socket to a Realtime or Live server, opened ahead of use and again if it drops."""

import asyncio
import contextlib
import json
from typing import Any
from urllib.parse import parse_qsl

from openai import AsyncOpenAI, OpenAIError, omit
from openai.resources.live.live import AsyncLiveConnection
from openai.resources.realtime.realtime import AsyncRealtimeConnection
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from holdless.web import excerpt
from subagents.chat.server import Server
from subagents.errors import ModelError

CONNECT_SECONDS = 10.0
_BROKEN = (OSError, WebSocketException, OpenAIError)
_ANSWERS = {"session.update": "session.updated", "session.start": "session.started"}

Connection = AsyncRealtimeConnection | AsyncLiveConnection


class ModelSocket:
    """It is open once the server has accepted `opening`, whose type says which API this is.

    Every failure is a `ModelError`, after which the next `send` connects afresh.
    """

    def __init__(
        self, client: AsyncOpenAI, server: Server, model: str, opening: dict[str, Any]
    ) -> None:
        self._client = client
        self._server = server
        self._first_event = opening
        self._opening: asyncio.Task[Connection | ModelError] | None = None
        self.model = model

    def open_soon(self) -> asyncio.Task[Connection | ModelError]:
        if self._opening is None:
            self._opening = asyncio.create_task(self._open(), name="front's socket")
        return self._opening

    async def connection(self) -> Connection:
        opened = await asyncio.shield(self.open_soon())
        if isinstance(opened, ModelError):
            self._opening = None
            raise opened
        return opened

    async def send(self, event: dict[str, Any]) -> None:
        try:
            await (await self.connection()).send_raw(json.dumps(event))
        except _BROKEN as error:
            raise await self._dropped(error) from None

    async def receive(self) -> dict[str, Any]:
        try:
            return await _read(await self.connection())
        except (*_BROKEN, ValueError) as error:
            raise await self._dropped(error) from None

    def error(self, what: str, its_words: object = None) -> ModelError:
        said = excerpt(str(its_words or ""), self._server.secrets).rstrip(".")
        return ModelError(f"{self._server.name} {what}{': ' * bool(said)}{said}.")

    def refusal(self, event: dict[str, Any]) -> ModelError:
        return self.error("refused a request", message_in(event))

    async def aclose(self) -> None:
        opening, self._opening = self._opening, None
        if opening is None:
            return
        if not opening.done():
            opening.cancel()
        elif not isinstance(opened := opening.result(), ModelError):
            with contextlib.suppress(*_BROKEN):
                await opened.close()

    async def _dropped(self, error: Exception) -> ModelError:
        await self.aclose()
        return self.error("lost its connection", _close_reason(error))

    async def _open(self) -> Connection | ModelError:
        try:
            async with asyncio.timeout(CONNECT_SECONDS), contextlib.AsyncExitStack() as stack:
                connection = await self._connect()
                stack.push_async_callback(connection.close)
                with contextlib.suppress(ConnectionClosed):  # Its reason is still to be read.
                    await connection.send_raw(json.dumps(self._first_event))
                accepted = _ANSWERS[self._first_event["type"]]
                while (event := await _read(connection)).get("type") != accepted:
                    if event.get("type") == "error":
                        return self.error("refused the session", message_in(event))
                stack.pop_all()
                return connection
        except InvalidStatus as refusal:
            body: object = bytes(refusal.response.body).decode(errors="replace")
            with contextlib.suppress(ValueError):
                body = message_in(json.loads(str(body)))
            status = refusal.response.status_code
            return self.error(f"refused the connection with status {status}", body)
        except TimeoutError:
            return self.error(f"began no session in {CONNECT_SECONDS:.0f} s")
        except (*_BROKEN, ValueError) as error:
            return self.error("cannot be reached", _close_reason(error))

    async def _connect(self) -> Connection:
        options: dict[str, Any] = {
            "extra_headers": {"authorization": omit, **self._server.headers},
            "extra_query": dict(parse_qsl(self._server.url.query)),
            "max_retries": 0,
        }
        if self._first_event["type"] == "session.start":
            return await self._client.live.connect(**options).enter()
        return await self._client.realtime.connect(model=self.model, **options).enter()


def message_in(failure: object) -> object:
    """The words of an error event, an error's body or a response's `status_details`."""
    if not isinstance(failure, dict):
        return failure
    found = (failure.get(key) for key in ("error", "message", "code", "reason", "detail"))
    return message_in(next(filter(None, found), None))


async def _read(connection: Connection) -> dict[str, Any]:
    event = json.loads(await connection.recv_bytes())
    return event if isinstance(event, dict) else {}


def _close_reason(error: Exception) -> str | None:
    return error.rcvd.reason if isinstance(error, ConnectionClosed) and error.rcvd else None
