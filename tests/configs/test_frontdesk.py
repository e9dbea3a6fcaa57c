"""The front desk template, on stand-ins that hold it to OpenAI's dialect."""

import asyncio
import contextlib
import json
import re

import pytest
import yaml

from gateway.runtime import ServiceRuntime
from gateway.service.loader import load_service
from holdless import clock
from tests.configs.line import Line
from tests.gateway.service.folders import holdless
from tests.support.hosted import KEY, hosted
from tests.support.line import providers
from tests.support.scripts import Call

TOMORROW, TWO = "Can I come in tomorrow?", "Two in the afternoon."
EMAIL = "It's jo dot lee at example dot com."
READ_BACK = "Shall I book your visit for Wednesday, March 3 at {}?"


@pytest.fixture
def studio(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    folder = tmp_path / "studio"
    assert "front desk" in holdless("init", folder, "--template", "frontdesk").out
    return folder


def front(prompt):
    if '"verdict"' in prompt.system:
        return judge(prompt.system, prompt.said)
    return Call("ask_visits", {"request": prompt.said})


def judge(statement, evidence):
    """Looks for the words that would bear the statement out."""
    signs = {
        "offers times": "9 AM, 11 AM, 2 PM",
        "is booked": "is booked",
        "nothing is free": "Nothing is free",
        "has gone": "Sorry, that has gone",
    }
    [sign] = [sign for claim, sign in signs.items() if claim in statement]
    return json.dumps({"reason": f"Looked for {sign}.", "verdict": sign in evidence})


def visits(prompt):
    if "record_outcome" in prompt.tools:
        return Call("record_outcome", {"summary": "Wanted a visit.", "wanted_visit": True})
    results = prompt.texts("tool")
    if not results:
        day = "2027-03-06" if "Saturday" in prompt.said else "2027-03-03"
        return Call("free_slots", {"first_day": day})
    if "Nothing is free" in results[0]:
        return results[0]
    slots = {when.split(" at ")[1]: slot for slot, when in json.loads(results[0]).items()}
    last = results[-1]
    if len(results) == 1:
        offer = ", ".join(list(slots)[:3])
        return Call("ask_caller", {"question": f"I have {offer}. Which time would suit you?"})
    if "just taken" in last:
        question = "Sorry, that has gone. I have 4 PM. Which time would suit you?"
        return Call("ask_caller", {"question": question})
    if "booked" in last:
        return last
    answers = " ".join(results[1:])
    choice = {"slot_id": slots["4 PM" if "Four" in answers else "2 PM"]}
    said = re.search(r"\w+ dot \w+ at \w+ dot com", answers)
    return Call("book_slot", choice | ({"email": said[0]} if said else {}))


@contextlib.asynccontextmanager
async def two_calls(folder, deep=visits):
    with clock.fixed("2027-03-02T09:30"):
        async with hosted(front, deep) as cloud:
            runtime = ServiceRuntime(load_service(folder), text_only=True)
            await runtime.start()
            lines = [Line(runtime, name, text_only=True) for name in ("one", "two")]
            running = [asyncio.create_task(line.call.run()) for line in lines]
            try:
                for line in lines:
                    await line.answer()
                yield lines
            finally:
                for line in lines:
                    line.call.hang_up()
                await asyncio.gather(*running)
                await runtime.aclose()
    assert not cloud.refusals


async def test_the_templates_conversations_pass_each_time_and_say_what_a_model_judged(studio):
    async with hosted(front, visits) as cloud:
        ran = await asyncio.to_thread(holdless, "test", studio, "--repeat", "2")
    assert ran.code == 0 and "3 passed" in ran.out, ran.out + ran.err
    assert '[model fast: pass] "The agent offers times on March 3' in ran.out
    assert not cloud.refusals


async def test_the_judge_fails_a_time_that_was_made_up(studio):
    def inventing(prompt):
        reply = visits(prompt)
        if isinstance(reply, Call) and reply.name == "ask_caller":
            return Call("ask_caller", {"question": "I have 2 PM or 7 PM. Which would suit you?"})
        return reply

    async with hosted(front, inventing):
        ran = await asyncio.to_thread(holdless, "test", studio, "booking")
    assert ran.code == 1 and '[model fast: fail] "The agent offers times' in ran.out, ran.out


async def test_a_caller_whose_slot_another_call_takes_is_booked_for_another(studio):
    async with two_calls(studio) as (slow, quick):
        heard = await slow.says(TOMORROW, TWO, EMAIL)
        assert heard.endswith(READ_BACK.format("2 PM")) and "slot" not in heard
        assert "jo.lee@example.com, spelled J-O" in heard
        rival = "ann dot roe at example dot com"
        assert "is booked" in await quick.says(TOMORROW, TWO, rival, "Yes.")
        assert "that has gone" in await slow.says("Yes.")
        assert (await slow.says("Four in the afternoon.")).endswith(READ_BACK.format("4 PM"))
        assert "booked for Wednesday, March 3 at 4 PM" in await slow.says("Yes.")


async def test_a_slot_that_only_another_call_was_shown_is_not_read_back(studio):
    def guessing(prompt):
        if TOMORROW in prompt.said:
            return visits(prompt)
        booking = {"slot_id": "slot_27030314", "email": "jo@example.com"}
        return prompt.result or Call("book_slot", booking)

    async with two_calls(studio, guessing) as (shown, other):
        await shown.says(TOMORROW)
        assert "not on offer" in await other.says("Book me a visit, I am jo@example.com.")


def speak_through(url, file):
    server = {"provider": "openai", "base_url": url, "api_key": KEY}
    speech = {"stt": server | {"model": "stt-model"}, "tts": server | {"model": "tts-model"}}
    file.write_text(yaml.safe_dump(yaml.safe_load(file.read_text()) | {"speech": speech}))


@pytest.mark.parametrize(("last", "noted"), [([EMAIL, "Yes."], False), ([], True)])
async def test_a_visit_that_was_wanted_and_not_booked_is_noted(studio, last, noted):
    turns = [word for turn in (TOMORROW, TWO, *last) for word in ("--say", turn)]
    with clock.fixed("2027-03-02T09:30"):
        async with hosted(front, visits), providers(pace=0.002) as stand_ins:
            speak_through(stand_ins.url, studio / "service.yaml")
            ran = await asyncio.to_thread(holdless, "call", studio, *turns)
    assert ran.code == 0, ran.out + ran.err
    assert ("is booked" in ran.out) is not noted
    assert ("wanted a visit, and none was booked" in ran.out + ran.err) is noted
