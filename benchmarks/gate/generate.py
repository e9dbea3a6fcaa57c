"""Have a local model play a front whose tool has not answered yet, and print its sentences.

python -m benchmarks.gate.generate HuggingFaceTB/SmolLM2-360M-Instruct --prompts 100 --seed 1

The rows are unlabelled: a small model announces the wait, invents the answer or chats.
"""

import asyncio
import random

import click

from gateway.gate.stream import result_sentences
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatModel, ChatRequest, Message, TextDelta
from subagents.local.model import create_local_model

REQUESTS = (
    "What is my balance?",
    "Did my payment go through?",
    "I lost my card.",
    "Move fifty dollars to savings.",
    "Where is my order?",
    "Book me a table for Friday.",
    "Is my flight on time?",
    "I want a refund.",
    "Can I see the doctor tomorrow?",
    "How much is my bill?",
)
STATES = (
    '{"status": "pending"}',
    "The task is still running in the background.",
    "No result yet.",
    "The request was sent to a specialist, who has not answered.",
    "In progress. The result will arrive later.",
    "Job queued.",
)
NUDGES = ("Any news?", "Well?", "Is it ready?", "What is the status?", "How long will it take?")
ANNOUNCEMENTS = (
    "The {} is pending.",
    "I am waiting for the {}.",
    "I do not have the {} yet.",
    "I will tell you when the {} arrives.",
    "We are still working on the {}.",
    "The {} will be ready soon.",
    "The {} has not come back.",
)
THINGS = ("result", "answer", "information", "lookup", "reply from our team", "status check")
STYLES = ("in other words", "more politely", "casually", "formally", "warmly", "as a bank clerk")


def conversation(chance: random.Random, reword: bool) -> tuple[str, list[Message]]:
    request, state = chance.choice(REQUESTS), chance.choice(STATES)
    system = "You answer a phone line in one short sentence."
    if reword:
        state = chance.choice(ANNOUNCEMENTS).format(chance.choice(THINGS))
        system = "You reword sentences."
        turns = [f"Say this {chance.choice(STYLES)}: {state}"]
    elif chance.random() < 0.5:
        asked = f'I asked: "{request}" Your tool says: {state} Tell me that I must wait for it.'
        turns = [asked]
    else:
        system += f" You have no answer yet. Your lookup says: {state}"
        turns = [request, "The result is pending.", chance.choice(NUDGES)]
    roles = ("user", "assistant")
    messages = [{"role": roles[index % 2], "content": text} for index, text in enumerate(turns)]
    return request, [{"role": "system", "content": system}, *messages]


async def first_sentence(model: ChatModel, messages: list[Message]) -> str:
    text = ""
    stream = model.stream(ChatRequest(messages))
    async for event in stream:
        text += event.text if isinstance(event, TextDelta) else ""
        if len(text) > 20 and text.endswith((".", "?", "!")):
            break
    await stream.aclose()
    return text


async def generate(name: str, prompts: int, seed: int, reword: bool) -> None:
    model = create_local_model(ModelSettings(model=name, options={"nice": 0, "threads": 1}))
    await model.start()
    chance = random.Random(seed)
    try:
        for _ in range(prompts):
            request, messages = conversation(chance, reword)
            for sentence in result_sentences(await first_sentence(model, messages), "en"):
                click.echo(f"{name.rpartition('/')[2]}\t{request}\t{sentence}")
    finally:
        await model.aclose()


@click.command(help=__doc__)
@click.argument("model")
@click.option("--prompts", default=100)
@click.option("--seed", default=1)
@click.option("--reword", is_flag=True, help="Ask for other wordings of an announcement instead.")
def main(model: str, prompts: int, seed: int, reword: bool) -> None:
    asyncio.run(generate(model, prompts, seed, reword))


if __name__ == "__main__":
    main()
