"""CPU time for one streamed reply, with our chat client and with the openai package.

python -m benchmarks.chat_cpu
"""

import asyncio
import multiprocessing
import time

import openai

from gateway.loadtest.standins.server import StandIns
from subagents.chat.models import create_chat_model
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatRequest

REQUESTS, CHUNKS = 200, 30
MESSAGES = [
    {"role": "system", "content": "Be brief. " * 80},
    *({"role": role, "content": "Some words. " * 8} for role in ["assistant", "user"] * 6),
]


def serve(pipe):
    async def forever():
        async with StandIns(keep=1) as stand_ins:
            stand_ins.chat.scripts["model"] = lambda prompt: ["word "] * CHUNKS
            pipe.send(stand_ins.url)
            await asyncio.Event().wait()

    asyncio.run(forever())


async def compare(url):
    ours = create_chat_model(ModelSettings(provider="openai", model="model", base_url=url))
    theirs = openai.AsyncOpenAI(base_url=url, api_key="key")

    async def ask_ours():
        return ours.stream(ChatRequest(MESSAGES))

    async def ask_theirs():
        return await theirs.chat.completions.create(model="model", messages=MESSAGES, stream=True)

    for name, ask in (("holdless", ask_ours), ("openai", ask_theirs)):
        for count in (5, REQUESTS):
            began = time.process_time()
            for _ in range(count):
                async for _ in await ask():
                    pass
        print(f"{name}: {(time.process_time() - began) / REQUESTS * 1000:.2f} ms")
    await ours.aclose()
    await theirs.close()


if __name__ == "__main__":
    here, there = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(there,), daemon=True).start()
    asyncio.run(compare(here.recv()))
