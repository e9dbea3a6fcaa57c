"""One call's socket to a Realtime server, opened ahead of its first use and again if it drops."""

import asyncio
import contextlib
import json
import os
from typing import Any

from openai import AsyncOpenAI, OpenAIError
from openai.resources.realtime.realtime import AsyncRealtimeConnection
from websockets.exceptions import InvalidStatus, WebSocketException

from gateway.front.realtime.request import session_update
from subagents.chat.settings import ModelSettings
from subagents.errors import ModelError

CONNECT_SECONDS = 10.0
_BROKEN = (OSError, WebSocketException, OpenAIError)


def create_client(settings: ModelSettings) -> AsyncOpenAI:
    key = settings.api_key.get_secret_value().strip() if settings.api_key else ""
    if settings.base_url is None:
        key = key or os.environ.get("OPENAI_API_KEY", "").strip()
        if not key:
            raise ModelError(f"The model {settings.model} needs a key: set its api_key.")
    return AsyncOpenAI(api_key=key or "none", base_url=settings.base_url)


class RealtimeSocket:
    """Every failure is a `ModelError`, after which the next `send` connects afresh."""

    def __init__(self, client: AsyncOpenAI, settings: ModelSettings) -> None:
        self._client = client
        self._settings = settings
        self._opening: asyncio.Task[AsyncRealtimeConnection | str] | None = None

    def open_soon(self) -> asyncio.Task[AsyncRealtimeConnection | str]:
        if self._opening is None:
            self._opening = asyncio.create_task(self._open(), name="realtime front")
        return self._opening

    async def connection(self) -> AsyncRealtimeConnection:
        opened = await asyncio.shield(self.open_soon())
        if isinstance(opened, str):
            self._opening = None
            raise ModelError(f"The model {self._settings.model} {opened}.")
        return opened

    async def send(self, event: dict[str, Any]) -> None:
        try:
            await (await self.connection()).send_raw(json.dumps(event))
        except _BROKEN:
            raise await self._dropped() from None

    async def receive(self) -> dict[str, Any]:
        try:
            event = json.loads(await (await self.connection()).recv_bytes())
        except (*_BROKEN, ValueError):
            raise await self._dropped() from None
        return event if isinstance(event, dict) else {}

    async def aclose(self) -> None:
        opening, self._opening = self._opening, None
        if opening is None:
            return
        if not opening.done():
            opening.cancel()
        elif not isinstance(opened := opening.result(), str):
            with contextlib.suppress(*_BROKEN):
                await opened.close()

    async def _dropped(self) -> ModelError:
        await self.aclose()
        return ModelError(f"The connection to the model {self._settings.model} broke.")

    async def _open(self) -> AsyncRealtimeConnection | str:
        """The connection, or what went wrong."""
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                connection = await self._client.realtime.connect(
                    model=self._settings.model or "", max_retries=0
                ).enter()
                await connection.send_raw(json.dumps(session_update(self._settings)))
                return connection
        except InvalidStatus as refusal:
            return f"refused the connection with status {refusal.response.status_code}"
        except _BROKEN:
            return "cannot be reached"
