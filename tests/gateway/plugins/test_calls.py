"""Whole calls through the real plugins."""

import os
from pathlib import Path

import pytest

from tests.gateway.plugins.conftest import WRONG_KEY
from tests.support.callers import until
from tests.support.commands import holdless
from tests.support.line import desk, write_desk
from tests.support.scripts import BALANCE, GREETING, SMALL_TALK, Call, delegating_front
from tests.support.vendors import KEY

QUESTION, ANSWER = "Which account is it?", "The current one."


def script(prompt):
    """The front, and a subagent that needs a tool step."""
    if "You look after" not in prompt.system:
        return delegating_front(prompt)
    return BALANCE if prompt.result else Call("ask_caller", {"question": QUESTION})


def through(vendors, fast, deep, stt, tts):
    def entry(name):
        return {"base_url": None, "voice": None} | vendors[name].settings()

    vendors[fast].script = vendors[deep].script = script
    models = {"fast": entry(fast), "deep": entry(deep)}
    speech = {"stt": entry(stt), "tts": entry(tts)}
    return desk(files={"service.yaml": {"models": models, "speech": speech}}, speech=vendors)


@pytest.mark.parametrize(
    "fast, deep, stt, tts",
    [
        ("anthropic", "gemini", "assemblyai", "sonic"),
        ("gemini", "anthropic", "flux", "eleven"),
        ("anthropic", "anthropic", "ink", "aura"),
    ],
)
async def test_a_delegated_call_with_a_question_passes(vendors, fast, deep, stt, tts):
    async with through(vendors, fast, deep, stt, tts) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears(QUESTION)
        await caller.say(ANSWER)
        await caller.hears(BALANCE)
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)
    said = [text for text in caller.heard if text not in ("One second.", "Got it.")]
    assert said == [GREETING, QUESTION, BALANCE, SMALL_TALK]
    assert BALANCE in str(vendors[fast].prompts[-1].messages)
    assert not [refusal for vendor in vendors.values() for refusal in vendor.refusals]
    # One stream for the trial at start-up, and one for the call.
    assert (len(vendors[stt].queries), vendors[stt].utterances) == (2, 3)


async def test_keys_revoked_in_mid_call_bring_an_apology_and_the_reason_is_kept(vendors, caplog):
    def recorded():
        records = Path(os.environ["HOLDLESS_RECORDS"]).rglob("*.jsonl")
        return "".join(record.read_text() for record in records)

    async with through(vendors, "anthropic", "gemini", "nova", "sonic") as line:
        caller = await line.call()
        vendors["anthropic"].key = "another"
        await caller.say("When do you close?")
        await caller.hears("Sorry")
        vendors["sonic"].voice, vendors["anthropic"].key = "another", KEY
        await caller.say("When do you close?")
        await until(lambda: "a-living-voice was not found" in caplog.text)
    for reason in ("The key *** is not valid", "a-living-voice was not found"):
        assert reason in caplog.text
        assert reason in recorded()
    assert KEY not in recorded()


async def test_check_live_gives_each_providers_reason_and_no_key(vendors, tmp_path):
    speech = {
        "stt": vendors["assemblyai"].settings(api_key=WRONG_KEY),
        "tts": vendors["eleven"].settings(voice="gone"),
    }
    fast, deep = vendors["anthropic"].settings(model="claude-1"), vendors["anthropic"].settings()
    files = {"service.yaml": {"models": {"fast": fast, "deep": deep}, "speech": speech}}
    ran = await holdless("check", write_desk(tmp_path, files), "--live")
    assert ran.code == 1
    for reason in ("no model claude-1", "The key *** is not valid", "The voice gone was not found"):
        assert reason in ran.err
    assert "Traceback" not in ran.err
    assert WRONG_KEY not in ran.err + ran.out
