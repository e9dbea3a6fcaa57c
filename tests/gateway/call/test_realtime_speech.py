"""Whole spoken calls on OpenAI's Realtime voice and recogniser, and on Azure's."""

import contextlib
import json
import os
from pathlib import Path

import aiohttp

from tests.gateway.promises.test_questions_and_writes import CONFIRM, TOOLS, pays
from tests.support.callers import until
from tests.support.commands import holdless
from tests.support.line import desk, environment, providers, write_desk
from tests.support.scripts import BALANCE, GREETING, SMALL_TALK
from tests.support.speech import KEY, SpeechProvider

UNSET = {"model": None, "base_url": None}


@contextlib.asynccontextmanager
async def realtime_desk(provider, stt, tts, files=None, **options):
    files = {"service.yaml": {"speech": {"stt": stt, "tts": tts}}, **(files or {})}
    async with desk(files=files, speech=provider, **options) as line:
        yield line
    assert not provider.refused


async def recorded(kind):
    def lines():
        records = Path(os.environ["HOLDLESS_RECORDS"]).rglob("*.jsonl")
        return [line for record in records for line in record.read_text().splitlines()]

    await until(lambda: any("call_ended" in line for line in lines()))
    assert KEY not in "".join(lines())
    return [event for event in map(json.loads, lines()) if event.get("type") == kind]


async def test_a_write_is_confirmed_on_the_right_read_back_and_usage_is_kept(tmp_path, monkeypatch):
    ledger = tmp_path / "ledger"
    files = {
        "tools.py": TOOLS.format(ledger=str(ledger), seconds=0, timeout=20),
        "agents/accounts.yaml": {"use": [{"toolset": {"python": "tools.py"}}]},
    }
    async with SpeechProvider() as openai:
        entry, wrong = UNSET | openai.impersonate(monkeypatch), [CONFIRM.replace("40", "fourteen")]
        openai.says = lambda text: wrong.pop() if text == CONFIRM and wrong else text
        async with realtime_desk(openai, entry, entry, files, deep=pays) as line:
            caller = await line.call()
            await caller.say("Make the gas payment.")
            await caller.hears(CONFIRM)
            await caller.say("Yes please.")
            await caller.hears("dealt with")
            async with aiohttp.request("GET", f"{line.url}/metrics") as response:
                metrics = await response.text()
    assert ledger.read_text() == "the gas company 40\n"
    assert not wrong
    assert not [each for each in caller.played if "fourteen" in each.text]
    assert "voice_retried" in [each["what"] for each in await recorded("intervention")]
    used = {(each.get("stage"), each["model"]) for each in await recorded("usage")}
    assert used >= {("stt", "gpt-live-transcribe"), ("tts", "gpt-realtime-2.1-mini")}
    assert (None, "deep-model") in used
    assert 'holdless_speech_seconds_total{model="gpt-live-transcribe"' in metrics
    assert 'holdless_speech_characters_total{model="gpt-realtime-2.1-mini"' in metrics


async def test_a_call_on_azure_outlives_a_refusal(monkeypatch, caplog):
    async with SpeechProvider(azure=True) as azure:
        entry = azure.impersonate(monkeypatch)
        dated = {"base_url": f"{azure.origin}/openai/deployments/ears", "model": "gpt-transcribe"}
        stt = entry | dated | {"query": {"api-version": "2025-04-01-preview"}}
        refusal = RuntimeError(f"The content filter stopped {KEY}.")
        azure.says = lambda text: refusal if text == SMALL_TALK else text
        async with realtime_desk(azure, stt, entry | {"model": "gpt-realtime-2.1-mini"}) as line:
            caller = await line.call()
            await caller.say("When do you close?")
            await caller.hears("Sorry")
            await caller.say("What is my balance?")
            await caller.hears(BALANCE)
    assert caller.heard[0] == GREETING
    reasons = [each["reason"] for each in await recorded("intervention")]
    assert any("The content filter stopped ***" in reason for reason in reasons)
    assert "The content filter stopped ***" in caplog.text
    assert KEY not in caplog.text


async def test_check_live_gives_the_providers_words(tmp_path):
    async with providers() as stand_ins, SpeechProvider() as speech:
        entry = {"base_url": speech.url, "api_key": KEY}
        stt = entry | {"model": "gpt-transcribe", "options": {"language": "en"}}
        tts = entry | {"model": None, "api": "realtime", "api_key": "wrong-key-123"}
        folder = write_desk(tmp_path, {"service.yaml": {"speech": {"stt": stt, "tts": tts}}})
        ran = await holdless("check", folder, "--live", env=environment(stand_ins))
    assert ran.code != 0
    assert "language is not supported with gpt-transcribe" in ran.out + ran.err
    assert "Incorrect API key provided: ***" in ran.out + ran.err
    assert "wrong-key" not in ran.out + ran.err
