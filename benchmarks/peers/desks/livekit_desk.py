"""The desk on stock livekit-agents: an `AgentSession` for each Twilio socket, with no room."""

import asyncio
import audioop
import base64
import contextlib
import gc
import itertools
import json
import time

import common
import uvloop
from aiohttp import web
from livekit import rtc
from livekit.agents import Agent, AgentSession, RunContext, StopResponse, function_tool, utils
from livekit.agents.voice import io
from livekit.plugins import deepgram, openai, silero

RATE = 8000
VAD = silero.VAD.load(min_silence_duration=common.END_OF_SPEECH_SECONDS, sample_rate=RATE)
TURNS = {
    "turn_detection": "vad",
    "endpointing": {"min_delay": 0.0},
    "interruption": {"mode": "vad", "resume_false_interruption": False},
    "preemptive_generation": {"enabled": True, "preemptive_tts": True},
}
phrases = {}


class TwilioInput(io.AudioInput):
    def __init__(self):
        super().__init__(label="twilio")
        self.frames = asyncio.Queue()

    async def __anext__(self):
        return await self.frames.get()


class TwilioOutput(io.AudioOutput):
    def __init__(self, socket, stream_sid):
        capabilities = io.AudioOutputCapabilities(pause=False)
        super().__init__(label="twilio", capabilities=capabilities, sample_rate=RATE)
        self.outbox = asyncio.Queue()
        self._socket, self._stream_sid = socket, stream_sid
        self._names = map(str, itertools.count())
        self._mark = self._started = None
        self._seconds = 0.0

    async def capture_frame(self, frame):
        await super().capture_frame(frame)
        if self._started is None:
            self._started = time.time()
            self.on_playback_started(created_at=self._started)
        self._seconds += frame.duration
        payload = base64.b64encode(audioop.lin2ulaw(frame.data.tobytes(), 2)).decode()
        self._send("media", media={"payload": payload})

    def flush(self):
        super().flush()
        if self._started is not None:
            self._mark = next(self._names)
            self._send("mark", mark={"name": self._mark})

    def clear_buffer(self):
        if self._started is not None:
            self._send("clear")
            self._finish(min(self._seconds, time.time() - self._started), interrupted=True)

    def marked(self, name):
        if name == self._mark:
            self._finish(self._seconds, interrupted=False)

    async def write(self):
        with contextlib.suppress(ConnectionError):
            while True:
                await self._socket.send_str(await self.outbox.get())

    def _finish(self, position, *, interrupted):
        self._mark, self._started, self._seconds = None, None, 0.0
        self.on_playback_finished(playback_position=position, interrupted=interrupted)

    def _send(self, event, **fields):
        self.outbox.put_nowait(
            json.dumps({"event": event, "streamSid": self._stream_sid, **fields})
        )


def say_ready(session, text):
    async def frames():
        yield phrases[text]

    session.say(text, audio=frames(), add_to_chat_ctx=False)


def delegating_tool(name, description):
    async def delegate(context: RunContext, request: str):
        job = asyncio.create_task(common.ask_specialist(request))
        say_ready(context.session, common.ACKNOWLEDGEMENT)
        await context.update("Started.", silent=True)
        if not common.options.verbatim:
            return await job
        context.session.say(await job)
        raise StopResponse

    return function_tool(delegate, name=name, description=description)


def recogniser():
    if common.options.streaming:
        url = f"{common.options.models}/listen"
        return deepgram.STT(base_url=url, api_key="stand-in", sample_rate=RATE)
    return openai.STT(model="stt-model", client=common.client)


async def stream(request):
    socket = web.WebSocketResponse()
    await socket.prepare(request)
    while (start := await socket.receive_json())["event"] != "start":
        pass
    heard, spoken = TwilioInput(), TwilioOutput(socket, start["streamSid"])
    writing = asyncio.create_task(spoken.write())
    session = AgentSession(
        stt=recogniser(),
        llm=openai.LLM(model="fast-model", client=common.client),
        tts=openai.TTS(
            model="tts-model", voice="alloy", response_format="pcm", client=common.client
        ),
        vad=VAD,
        turn_handling=TURNS,
        aec_warmup_duration=None,
    )
    session.input.audio, session.output.audio = heard, spoken
    tools = [delegating_tool(*each) for each in common.TOOLS.items()]
    async with utils.http_context.open():
        await session.start(Agent(instructions=common.INSTRUCTIONS, tools=tools), record=False)
        say_ready(session, common.GREETING)
        async for message in socket:
            event = json.loads(message.data)
            if event["event"] == "media":
                pcm = audioop.ulaw2lin(base64.b64decode(event["media"]["payload"]), 2)
                heard.frames.put_nowait(rtc.AudioFrame(pcm, RATE, 1, len(pcm) // 2))
            elif event["event"] == "mark":
                spoken.marked(event["mark"]["name"])
        await session.aclose()
    writing.cancel()
    return socket


async def voice(request):
    return web.Response(text=common.TWIML, content_type="text/xml")


async def warm(app):
    for text, pcm in (await common.render_phrases()).items():
        narrow, _ = audioop.ratecv(pcm, 2, 1, common.TTS_RATE, RATE, None)
        phrases[text] = rtc.AudioFrame(narrow, RATE, 1, len(narrow) // 2)
    gc.freeze()


app = web.Application()
app.on_startup.append(warm)
app.add_routes([web.post("/twilio/voice", voice), web.get("/twilio/stream", stream)])
web.run_app(app, host="127.0.0.1", port=common.options.port, loop=uvloop.new_event_loop())
