"""A call with a flood to get through lets the event loop run in between."""

import asyncio
from collections import Counter

import pytest

from gateway.client.dialogue import Dialogue
from gateway.client.phone import Phone
from gateway.delegation.floor import Floor
from subagents.chat.faults import BadReply
from subagents.chat.ration import MAX_REPLY_CHARACTERS, rationed
from subagents.chat.types import TextDelta
from tests.support.line import desk

LECTURE = " ".join(f"Shop {number} sells tea." for number in range(150))


@pytest.mark.parametrize(
    "models", [{"deep": lambda _: "Yes. " * 6000}, {"front": lambda _: LECTURE}]
)
async def test_a_text_call_gets_a_long_answer_a_few_sentences_at_a_time(models, monkeypatch):
    loop, rounds, sentences, started = asyncio.get_running_loop(), [0], Counter(), Floor.started

    def count_round():
        rounds[0] += 1
        rounds[1:] = [loop.call_soon(count_round)]

    def count_sentence(floor, speech):
        sentences[rounds[0]] += 1
        started(floor, speech)

    monkeypatch.setattr(Floor, "started", count_sentence)
    async with (
        desk(**models, examples=False) as line,
        Dialogue(Phone(line.url, text_only=True), lambda event: None) as dialogue,
    ):
        count_round()
        dialogue.type("What is my balance?")
        await dialogue.await_answer()
        rounds[1].cancel()
    assert sentences.total() > 50 and max(sentences.values()) < 40


async def test_a_reply_without_end_is_refused():
    async def flood():
        yield TextDelta("a" * (MAX_REPLY_CHARACTERS + 1))

    with pytest.raises(BadReply, match="too long"):
        await anext(rationed(flood(), "m"))
