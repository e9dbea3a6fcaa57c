import asyncio
from functools import partial

import pytest

from gateway.call.resources import Kit
from gateway.call.transfers import briefing
from gateway.delegation.recap import Recap
from subagents.chat.types import TextDelta
from subagents.errors import SubagentError
from subagents.runs.types import Said, Write
from subagents.vault import Vault
from tests.gateway.delegation.rehearsal import role

DONE = "Already done: Your card is frozen."


class Model:
    def __init__(self, reply):
        self.reply, self.shown = reply, ""

    async def stream(self, request):
        self.shown = str(request.messages)
        if isinstance(self.reply, Exception):
            raise self.reply
        yield TextDelta(self.reply or await asyncio.Future())


async def written(*talk, model=None, details=(("card", "debit"),)):
    """`talk` begins with the caller's request, and then the agent and the caller alternate."""
    vault = Vault()
    vault.keep("pin", "2468")
    talk = talk or ("Freeze my card.", "Done.", "Get me a person.")
    said = tuple(Said("agent" if n % 2 else "caller", text) for n, text in enumerate(talk))
    recap = Recap(said, talk[:1], details, (Write("freeze", "Your card is frozen."),), False)
    kit = Kit(role(), None, None, None, None, model)
    return await briefing.write_briefing(recap, kit, partial(vault.conceal, language="en"), print)


@pytest.mark.parametrize(
    "model", [None, Model(SubagentError("down")), Model(None), Model("<think>")]
)
async def test_without_a_models_words_the_facts_are_told(model, monkeypatch):
    monkeypatch.setattr(briefing, "WRITING_SECONDS", 0.01)
    said = ("The caller said: Freeze my card.", "And then: Get me a person.")
    sentences = (*said, "The details so far: card debit.", DONE)
    assert await written(model=model) == briefing.Briefing(sentences, "facts")


async def test_a_models_words_are_cut_short_and_followed_by_the_writes():
    found = await written(model=Model("**Ana** lost her card. " + "She is waiting. " * 500))
    assert found.sentences == ("Ana lost her card.", "She is waiting.", "She is waiting.", DONE)


@pytest.mark.parametrize(
    ("secret", "talk"),
    [
        ("secret", ("My PIN is [secret pin], freeze my card.",)),
        ("2468", ("It was two four six eight, or 2468.",)),
        ("9135", ("Freeze it.", "What is your PIN?", "9135")),
        ("9135", ("My security code is 9135 and I want a person.",)),
        ("1111", ("Freeze card 4111 1111 1111 1111.",)),
        ("swordfish", ("My password is swordfish, let me in.",)),
        ("swordfish", ("Let me in.", "What is your password?", "It's swordfish.")),
    ],
)
async def test_no_secret_reaches_the_model_or_the_person(secret, talk):
    model = Model(SubagentError("down"))
    details = (("code", "[secret pin]"), ("pin", "9135"), ("order", "A17"))
    told = " ".join((await written(*talk, model=model, details=details)).sentences)
    assert secret not in told + model.shown and "order A17" in told


async def test_a_secret_in_the_models_words_is_not_spoken():
    found = await written(model=Model("Ana lost her card. Her PIN is 2468."))
    assert found.sentences == ("Ana lost her card.", DONE)
