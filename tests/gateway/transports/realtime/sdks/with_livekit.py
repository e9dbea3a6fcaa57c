"""LiveKit's agent session on its OpenAI Realtime plugin, with no room."""

import asyncio
import logging
import time

import aiohttp
import pipe
from livekit import rtc
from livekit.agents import Agent, AgentSession
from livekit.agents.voice import io
from livekit.plugins.openai.realtime import RealtimeModel


class Microphone(io.AudioInput):
    def __init__(self):
        super().__init__(label="pipe")
        self._frames = pipe.microphone()

    async def __anext__(self):
        return rtc.AudioFrame(await anext(self._frames), pipe.RATE, 1, pipe.FRAME_BYTES // 2)


class Speaker(io.AudioOutput):
    def __init__(self):
        capabilities = io.AudioOutputCapabilities(pause=False)
        super().__init__(label="pipe", capabilities=capabilities, sample_rate=pipe.RATE)
        self._began = self._ending = None
        self._seconds = 0

    async def capture_frame(self, frame):
        await super().capture_frame(frame)
        if self._began is None:
            self._began = time.time()
            self.on_playback_started(created_at=self._began)
        self._seconds += frame.duration
        pipe.play(bytes(frame.data))

    def flush(self):
        super().flush()
        if self._began and not self._ending:
            left = self._began + self._seconds - time.time()
            self._ending = asyncio.get_running_loop().call_later(left, self._finish, False)

    def clear_buffer(self):
        pipe.tell("clear")
        if self._began:
            self._finish(True)

    def _finish(self, interrupted):
        played = min(self._seconds, time.time() - self._began)
        if self._ending:
            self._ending.cancel()
        self._began, self._ending, self._seconds = None, None, 0
        self.on_playback_finished(playback_position=played, interrupted=interrupted)


def on_error(event):
    pipe.tell("error", text=repr(event.error.error.body))
    if not event.error.recoverable:
        pipe.tell("gave_up")


async def main():
    logging.basicConfig(level=logging.WARNING)
    async with aiohttp.ClientSession() as http:
        model = RealtimeModel(
            base_url=f"{pipe.URL}/v1", model=pipe.SERVICE, api_key=pipe.KEY, http_session=http
        )
        # The defaults include models on LiveKit's servers, and a warm-up that ignores the caller.
        session = AgentSession(
            llm=model,
            vad=None,
            turn_handling={"turn_detection": "realtime_llm"},
            aec_warmup_duration=None,
        )
        session.input.audio, session.output.audio = Microphone(), Speaker()
        session.on("error", on_error)
        session.on(
            "conversation_item_added",
            lambda event: pipe.tell("words", text=getattr(event.item, "text_content", None)),
        )
        await session.start(Agent(instructions=""), record=False)
        session.generate_reply()
        await asyncio.Event().wait()


asyncio.run(main())
