"""A Pipecat pipeline on its OpenAI Realtime service."""

import asyncio
import sys

import no_resampler  # noqa: F401
import pipe
from loguru import logger
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.services.openai.realtime.llm import OpenAIRealtimeLLMService
from pipecat.turns.user_turn_strategies import ExternalUserTurnStrategies
from pipecat.workers.runner import WorkerRunner


class Speaker(FrameProcessor):
    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if isinstance(frame, frames.TTSAudioRawFrame):
            pipe.play(frame.audio)
        elif isinstance(frame, frames.InterruptionFrame):
            pipe.tell("clear")
        elif isinstance(frame, frames.TTSTextFrame):
            pipe.tell("words", text=frame.text)
        await self.push_frame(frame, direction)


async def talk(worker):
    await worker.queue_frame(frames.LLMRunFrame())
    async for pcm in pipe.microphone():
        await worker.queue_frame(frames.InputAudioRawFrame(pcm, pipe.RATE, 1))


async def main():
    logger.remove()
    logger.add(sys.stderr, level="WARNING")
    service = OpenAIRealtimeLLMService(
        base_url=f"{pipe.URL.replace('http', 'ws')}/v1/realtime",
        api_key=pipe.KEY,
        settings=OpenAIRealtimeLLMService.Settings(model=pipe.SERVICE),
    )
    turns = LLMUserAggregatorParams(user_turn_strategies=ExternalUserTurnStrategies())
    user, assistant = LLMContextAggregatorPair(LLMContext(), user_params=turns)
    params = PipelineParams(audio_in_sample_rate=pipe.RATE, enable_usage_metrics=True)
    worker = PipelineWorker(Pipeline([user, service, Speaker(), assistant]), params=params)
    worker.add_event_handler("on_pipeline_error", lambda _, f: pipe.tell("error", text=f.error))
    runner = WorkerRunner()
    await runner.add_workers(worker)
    await asyncio.gather(runner.run(), talk(worker))


asyncio.run(main())
