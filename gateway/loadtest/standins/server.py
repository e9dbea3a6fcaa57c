"""The three stand-ins behind one port on loopback."""

from functools import partial
from typing import Self

from aiohttp import web

from gateway.client.tones import Tones
from gateway.errors import GatewayError
from gateway.loadtest.recogniser import WaveformMatcher
from gateway.loadtest.standins.chat import ChatStandIn
from gateway.loadtest.standins.speech import SttStandIn, TtsStandIn
from gateway.loadtest.standins.streaming import listen

MAX_UPLOAD_BYTES = 25 * 2**20


class StandIns:
    """An async context manager. Each stand-in remembers its last `keep` requests."""

    chat_class = ChatStandIn

    def __init__(self, tones: Tones | None = None, *, port: int = 0, keep: int = 10_000) -> None:
        self.tones = tones or Tones()
        self.recogniser = WaveformMatcher()
        self.stt = SttStandIn(self.recogniser, keep)
        self.chat = self.chat_class(keep)
        self.tts = TtsStandIn(self.tones, keep)
        self.port = port
        app = web.Application(client_max_size=MAX_UPLOAD_BYTES)
        app.router.add_post("/v1/audio/transcriptions", self.stt.handle)
        app.router.add_get("/v1/listen", partial(listen, self.stt, self.recogniser))
        app.router.add_post("/v1/chat/completions", self.chat.handle)
        app.router.add_post("/v1/audio/speech", self.tts.handle)
        app.router.add_get("/v1/models", self._list_models)
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05
        )

    @property
    def url(self) -> str:
        """The `base_url` for an OpenAI client."""
        return f"http://127.0.0.1:{self.port}/v1"

    async def __aenter__(self) -> Self:
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=1024).start()
        except OSError:
            await self._runner.cleanup()
            raise GatewayError(f"The stand-ins cannot listen on port {self.port}.") from None
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    def drop_connections(self) -> None:
        """Close what clients have pooled, as a real server does after a while."""
        for connection in self._runner.server.connections if self._runner.server else ():
            connection.force_close()

    async def _list_models(self, request: web.Request) -> web.Response:
        common = {"object": "model", "created": 0, "owned_by": "stand-in"}
        models = [common | {"id": name} for name in self.chat.scripts]
        return web.json_response({"object": "list", "data": models})
