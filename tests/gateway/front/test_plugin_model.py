"""A real LiveKit plugin as the chat model, against a stand-in of its server."""

from tests.support.line import desk
from tests.support.scripts import BALANCE, GREETING, SMALL_TALK, HttpError

ON_GROQ = {"provider": "groq", "options": {"temperature": 0.25}}
FILES = {"service.yaml": {"models": {"fast": ON_GROQ, "deep": ON_GROQ}}}


async def test_a_plugins_model_delegates_and_reads_the_history_with_its_options():
    async with desk(files=FILES) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears(BALANCE)
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)
    assert caller.heard == [GREETING, "One second.", BALANCE, SMALL_TALK]
    assert line.front_prompts[-1].texts("tool") == [BALANCE]
    assert line.front_prompts[-1].body["temperature"] == 0.25


async def test_a_plugins_failure_leads_to_an_apology():
    async with desk(lambda prompt: HttpError(500), files=FILES) as line:
        caller = await line.call()
        await caller.say("When do you close?")
        await caller.hears()
    assert caller.heard[-1].startswith("Sorry")
