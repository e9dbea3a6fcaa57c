"""What the calls of one speech-to-speech front share."""

from collections.abc import Callable

from gateway.front.realtime.front import RealtimeFront
from gateway.front.realtime.socket import RealtimeSocket, create_client
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatModel
from subagents.errors import ModelError


class RealtimeProvider:
    def __init__(
        self, settings: ModelSettings, create_model: Callable[[ModelSettings], ChatModel]
    ) -> None:
        self._settings = settings
        self._client = create_client(settings)
        self._spare = None
        if settings.fallback:
            first, *others = settings.fallback
            chain = first.model_copy(update={"fallback": [*first.fallback, *others]})
            self._spare = create_model(chain)

    async def start(self) -> None:
        socket = RealtimeSocket(self._client, self._settings)
        try:
            await socket.connection()
        except ModelError:
            if self._spare is None:
                raise
        finally:
            await socket.aclose()
        if self._spare is not None:
            await self._spare.start()

    def new_front(self) -> RealtimeFront:
        return RealtimeFront(self._client, self._settings, self._spare)

    async def aclose(self) -> None:
        await self._client.close()
        if self._spare is not None:
            await self._spare.aclose()
