"""A whole delegated call on each provider's chat API, and what its refusals leave behind."""

import json
import os
from pathlib import Path

import pytest

from tests.support.hosted import KEY, hosted
from tests.support.line import desk
from tests.support.providers import PROVIDERS, SIGNATURE, THOUGHT
from tests.support.scripts import BALANCE, SMALL_TALK, Call, HttpError, delegating_front

TOOLS = '''
def look_up(what: str) -> str:
    """Look something up."""
    return f"The {what} is forty."
'''


def looks_up_twice(prompt):
    if prompt.said == "Hello.":
        return "Hello."
    asked = len(prompt.texts("tool"))
    return Call("look_up", {"what": ("account", "balance")[asked]}) if asked < 2 else BALANCE


def hosted_desk(fast, deep):
    unset = {"base_url": None}
    files = {
        "tools.py": TOOLS,
        "service.yaml": {"models": {"fast": unset | fast, "deep": unset | deep}},
        "agents/accounts.yaml": {"use": [{"toolset": {"python": "tools.py"}}]},
    }
    return desk(files=files, examples=False, pace=0.003)


def recorded():
    files = Path(os.environ["HOLDLESS_RECORDS"]).rglob("*.jsonl")
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


@pytest.mark.parametrize(
    ("name", "settings", "comes_back", "refusals"),
    [
        ("openai", {}, "sealed:rs_", 0),
        ("openai", {"api": "chat", "model": "gpt-6-luna"}, '"reasoning_effort": "none"', 1),
        ("azure", {}, "sealed:rs_", 1),
        ("versioned azure", {}, '"reasoning_effort": "none"', 1),
        ("gateway", {}, "sealed:rs_", 4),
        ("gemini", {}, json.dumps(SIGNATURE), 0),
        ("groq", {}, "", 0),
        ("deepseek", {}, THOUGHT, 0),
        ("ollama", {}, "", 0),
        ("vllm", {}, THOUGHT, 0),
    ],
)
async def test_a_delegated_call_passes(name, settings, comes_back, refusals):
    def either(prompt):
        return (delegating_front if "end_call" in prompt.tools else looks_up_twice)(prompt)

    async with hosted(either, either) as cloud:
        fast, deep = (cloud.entry(name, which, **settings) for which in (0, 1))
        async with hosted_desk(fast, deep) as line:
            caller = await line.call()
            await caller.say("What is my balance?")
            await caller.hears(BALANCE)
            await caller.say("When do you close?")
            await caller.hears(SMALL_TALK)
    assert caller.heard[1:] == ["One second.", BALANCE, SMALL_TALK]
    assert len(cloud.refusals) == refusals, cloud.refusals
    last_step = next(b for b in map(json.dumps, cloud.bodies) if "The balance is forty" in b)
    assert "The account is forty" in last_step and comes_back in last_step
    usages = [each for each in recorded() if each.get("model") in (fast["model"], deep["model"])]
    assert {(each["cached_tokens"], each["reasoning_tokens"]) for each in usages} == {(64, 20)}


async def test_a_front_that_reasons_gets_its_reasoning_back_on_the_next_turn():
    async with (
        hosted(looks_up_twice, delegating_front) as cloud,
        hosted_desk(cloud.entry("openai", 1), cloud.entry("groq")) as line,
    ):
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears(BALANCE)
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)
    kinds = [item.get("type") or item["role"] for item in cloud.bodies[-1]["input"]]
    assert kinds[4:7] == ["reasoning", "function_call", "function_call_output"]
    assert not cloud.refusals


@pytest.mark.parametrize("spare", [False, True])
@pytest.mark.parametrize("refused", ["fast", "deep"])
async def test_a_refusal_reaches_the_log_and_the_record_without_the_key(caplog, refused, spare):
    scripts = {"fast": delegating_front, "deep": looks_up_twice}

    def refusing(script):
        def answer(prompt):
            if prompt.model in PROVIDERS["groq"].models:
                return HttpError(400, message=f"Tools are off for the key {KEY[:8]}...")
            return script(prompt)

        return answer

    async with hosted(*map(refusing, scripts.values())) as cloud:
        entries = {name: cloud.entry("vllm", which) for which, name in enumerate(scripts)}
        fallback = [entries[refused]] if spare else []
        entries[refused] = cloud.entry("groq", int(refused == "deep"), fallback=fallback)
        async with hosted_desk(**entries) as line:
            caller = await line.call()
            await caller.say("What is my balance?")
            await caller.hears(BALANCE if spare else "orry")
    for told in (caplog.text, json.dumps(recorded())):
        assert "answered 400: Tools are off for the key ***" in told
        assert KEY[:8] not in told
