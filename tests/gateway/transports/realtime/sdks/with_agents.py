"""OpenAI's Agents SDK."""

import asyncio

import pipe
from agents import set_tracing_disabled
from agents.realtime import RealtimeAgent, RealtimeRunner


async def talk(session):
    async for frame in pipe.microphone():
        await session.send_audio(frame)


async def main():
    set_tracing_disabled(True)
    url = f"{pipe.URL.replace('http', 'ws')}/v1/realtime?model={pipe.SERVICE}"
    runner = RealtimeRunner(RealtimeAgent(name="Caller"), config={"tracing_disabled": True})
    async with await runner.run(model_config={"url": url, "api_key": pipe.KEY}) as session:
        talking = asyncio.create_task(talk(session))
        async for event in session:
            if event.type == "audio":
                pipe.play(event.audio.data)
            elif event.type == "audio_interrupted":
                pipe.tell("clear")
            elif event.type == "error":
                pipe.tell("error", text=str(event.error))
            elif event.type == "history_updated":
                for item in event.history:
                    for part in item.content:
                        pipe.tell("words", text=getattr(part, "transcript", None))
        talking.cancel()


asyncio.run(main())
