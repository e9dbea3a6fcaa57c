"""What the calls of one speech-to-speech model share, on either API."""

import logging
from collections.abc import Callable

from openai import AsyncOpenAI

from gateway.delegation.role import Role
from gateway.front.live.front import LiveFront
from gateway.front.live.request import session_start
from gateway.front.realtime.front import RealtimeFront
from gateway.front.realtime.request import session_update
from gateway.front.realtime.socket import ModelSocket
from gateway.front.types import Front
from gateway.service.providers import LIVE
from subagents.chat.server import Server
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatModel, ChatRequest
from subagents.errors import ModelError

logger = logging.getLogger(__name__)

_NO_CALL = ChatRequest([{"role": "system", "content": ""}])


class AudioModel:
    """`spare` is the text model that its `fallback` names."""

    def __init__(
        self, settings: ModelSettings, create_model: Callable[[ModelSettings], ChatModel]
    ) -> None:
        self._settings = settings
        self._server = Server(settings)
        url = self._server.url._replace(query="").geturl()
        self._client = AsyncOpenAI(api_key="unused", base_url=url)  # The server has the headers.
        self.spare = None
        if settings.fallback:
            first, *others = settings.fallback
            chain = first.model_copy(update={"fallback": [*first.fallback, *others]})
            self.spare = create_model(chain)

    async def start(self) -> None:
        """Begins one session, which shows a wrong key, name, voice or option."""
        socket = self._socket()
        try:
            await socket.connection()
        except ModelError as error:
            if self.spare is None:
                raise
            logger.warning("%s Its fallback answers meanwhile.", error)
        finally:
            await socket.aclose()
        if self.spare is not None:
            await self.spare.start()

    def realtime_front(self) -> Front:
        return RealtimeFront(self._socket(), self._settings, self.spare)

    def live_front(self, role: Role, backend: Front) -> Front:
        tools = list(role.tools.values())
        sole = self.spare is None and len(tools) == 1 and tools[0].takes_words
        return LiveFront(self._socket, backend, role.language, tools[0].name if sole else None)

    async def aclose(self) -> None:
        await self._client.close()
        if self.spare is not None:
            await self.spare.aclose()

    def _socket(self, chat: ChatRequest = _NO_CALL) -> ModelSocket:
        settings = self._settings
        live = settings.provider == LIVE
        opening = session_start(settings, chat) if live else session_update(settings)
        return ModelSocket(self._client, self._server, settings.model or "", opening)
