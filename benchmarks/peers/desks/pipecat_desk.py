"""The desk on stock Pipecat: a pipeline for each Twilio socket."""

import contextlib
import gc
import sys

import common
import uvicorn
from fastapi import FastAPI, Response, WebSocket
from loguru import logger
from pipecat.adapters.llm.schemas.function_schema import FunctionSchema
from pipecat.adapters.llm.schemas.tools_schema import ToolsSchema
from pipecat.audio.utils import create_file_resampler
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.audio.vad.vad_analyzer import VADParams
from pipecat.frames.frames import FunctionCallResultProperties, OutputAudioRawFrame, TTSSpeakFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.serializers.twilio import TwilioFrameSerializer
from pipecat.services.deepgram.stt import DeepgramSTTService
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.openai.stt import OpenAISTTService
from pipecat.services.openai.tts import OpenAITTSService
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner

RATE = 8000
REQUEST = {"request": {"type": "string"}}
TOOLS = [FunctionSchema(name, about, REQUEST, ["request"]) for name, about in common.TOOLS.items()]
phrases = {}


@contextlib.asynccontextmanager
async def lifespan(app):
    for text, pcm in (await common.render_phrases()).items():
        phrases[text] = await create_file_resampler().resample(pcm, common.TTS_RATE, RATE)
    gc.freeze()
    yield


app = FastAPI(lifespan=lifespan)


@app.post("/twilio/voice")
async def voice():
    return Response(common.TWIML, media_type="text/xml")


@app.websocket("/twilio/stream")
async def stream(socket: WebSocket):
    await socket.accept()
    while (start := await socket.receive_json())["event"] != "start":
        pass
    stay = TwilioFrameSerializer.InputParams(auto_hang_up=False)
    serializer = TwilioFrameSerializer(start["streamSid"], params=stay)
    media = FastAPIWebsocketParams(
        audio_in_enabled=True, audio_out_enabled=True, serializer=serializer
    )
    transport = FastAPIWebsocketTransport(socket, media)

    async def say_ready(text):
        await transport.output().queue_frame(OutputAudioRawFrame(phrases[text], RATE, 1))

    worker = PipelineWorker(
        pipeline(transport, say_ready),
        params=PipelineParams(audio_in_sample_rate=RATE, audio_out_sample_rate=RATE),
        enable_rtvi=False,
        enable_turn_tracking=False,
        idle_timeout_secs=None,
    )

    @transport.event_handler("on_client_connected")
    async def greet(*_):
        await say_ready(common.GREETING)

    @transport.event_handler("on_client_disconnected")
    async def stop(*_):
        await worker.cancel()

    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    await runner.run()


def recogniser():
    if common.options.streaming:
        # A turn waits for a late final only as long as the stand-in can take.
        url = common.options.models.removesuffix("/v1")
        return DeepgramSTTService(api_key="stand-in", base_url=url, ttfs_p99_latency=0.21)
    return OpenAISTTService(
        settings=OpenAISTTService.Settings(model="stt-model"), **common.ENDPOINT
    )


def pipeline(transport, say_ready):
    front = OpenAILLMService.Settings(model="fast-model", system_instruction=common.INSTRUCTIONS)
    llm = OpenAILLMService(settings=front, **common.ENDPOINT)
    speaker = OpenAITTSService.Settings(model="tts-model", voice="alloy")
    tts = OpenAITTSService(settings=speaker, sample_rate=common.TTS_RATE, **common.ENDPOINT)

    async def delegate(call):
        await say_ready(common.ACKNOWLEDGEMENT)
        result = await common.ask_specialist(call.arguments["request"])
        if common.options.verbatim:
            await call.llm.push_frame(TTSSpeakFrame(result))
        reworded = FunctionCallResultProperties(run_llm=not common.options.verbatim)
        await call.result_callback(result, properties=reworded)

    for name in common.TOOLS:
        llm.register_function(name, delegate, cancel_on_interruption=False)
    at_once = SpeechTimeoutUserTurnStopStrategy(user_speech_timeout=0.0)
    turns = LLMUserAggregatorParams(
        vad_analyzer=SileroVADAnalyzer(params=VADParams(stop_secs=common.END_OF_SPEECH_SECONDS)),
        user_turn_strategies=UserTurnStrategies(stop=[at_once]),
    )
    history = LLMContextAggregatorPair(LLMContext(tools=ToolsSchema(TOOLS)), user_params=turns)
    stages = [recogniser(), history.user(), llm, tts]
    return Pipeline([transport.input(), *stages, transport.output(), history.assistant()])


logger.remove()
logger.add(sys.stderr, level="WARNING")
uvicorn.run(app, host="127.0.0.1", port=common.options.port, loop="uvloop", log_level="warning")
