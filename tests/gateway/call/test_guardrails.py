"""Declared guardrails, at every point of a call and on every kind of front."""

import asyncio

import pytest

from gateway.front.tripwires import Tripwires
from holdless import clock
from tests.gateway.call.test_causes import EMBEDDED, kinds, paying
from tests.gateway.call.typed import typed_call
from tests.gateway.front.audio_model import DELEGATE, LiveModel, RealtimeModel, desk_on
from tests.gateway.promises.test_questions_and_writes import CONFIRM, pays
from tests.support.line import desk
from tests.support.scripts import BALANCE, GREETING, SMALL_TALK, Call, after, in_turn

CRY = "I'm having trouble breathing."
HELP = "Please ring for an ambulance."
NURSE = "+15555550111"
SECRET_TOOLS = """
from typing import Annotated
from subagents import Digits, Secret

def verify(secret: Annotated[str, {detail}]) -> str:
    "Verify the caller."
    return "Verified."
"""


def guarded(files=None, nurse=NURSE, **keys):
    files = files or {}
    rule = {"name": "emergency", "examples": ["I can't breathe", "I have chest pain"], "say": HELP}
    return files | {
        "service.yaml": files.get("service.yaml", {}) | {"transfers": {"nurse": nurse}},
        "agents/front.yaml": files.get("agents/front.yaml", {}) | {"guardrails": [rule | keys]},
    }


def with_secret(detail):
    return {
        "tools.py": SECRET_TOOLS.format(detail=detail),
        "agents/accounts.yaml": {"use": [{"toolset": {"python": "tools.py"}}]},
    }


def verifies(prompt):
    return Call("verify", {}) if prompt.result is None else BALANCE


@pytest.mark.parametrize("files", [{}, EMBEDDED], ids=["chat", "embedded"])
async def test_it_answers_by_itself_and_no_model_ever_has_the_turn(files):
    async with typed_call(guarded(files)) as call:
        assert await call.say(f"What is my balance? {CRY}") == [HELP]
        assert not call.events("job_started") and not call.told_to_models
        assert HELP not in await call.say("I don't have chest pain. What is my balance?")
    assert "breathing" not in call.told_to_models and HELP in call.told_to_models
    turn, match, stopped = call.why(HELP)
    assert kinds([turn, match, stopped]) == ["caller", "match", "turn_stopped"]
    assert (match.data["example"], stopped.data["guardrail"]) == ("I can't breathe", "emergency")
    assert (stopped.text, stopped.data["instead"]) == (turn.text, HELP)


async def test_a_yes_that_comes_with_a_cry_for_help_pays_nothing(tmp_path):
    ledger = tmp_path / "ledger"
    async with typed_call(guarded(paying(ledger)), deep=pays) as call:
        await call.say("Make the gas payment.")
        call.control.type_text("Yes. My chest really hurts.")
        await call.hears(HELP)
        assert (await call.say("Yes."))[-1] == CONFIRM
        assert ledger.read_text() == ""
        await call.say("Yes.")
    assert ledger.read_text() == "the gas company 40\n"


async def test_a_transfer_waits_for_no_job_and_if_it_fails_the_result_is_still_heard():
    job, otherwise = asyncio.Event(), "Nobody is free, so hang up and ring for help."
    files = guarded(transfer="nurse", otherwise=otherwise)
    async with typed_call(files, deep=after(job), transfers="busy") as call:
        call.control.type_text("What is my balance?")
        await call.until("job_started")
        call.control.type_text(CRY)
        await call.hears(otherwise)
        job.set()
        await call.hears(BALANCE)
    assert call.heard == [GREETING, "One second.", HELP, otherwise, BALANCE]
    assert call.line.transferred_to == [NURSE]
    assert {"turn_stopped", "transfer"} <= set(kinds(call.why(otherwise)))


async def test_a_line_that_cannot_transfer_promises_nobody():
    otherwise = "Hang up and ring for help."
    files = guarded(transfer="nurse", otherwise=otherwise)
    asks = Call("transfer_call", {"destination": "nurse"})
    async with typed_call(files, front=lambda _: asks, transfers=None) as call:
        [answer] = await call.say("Get me a person.")
        assert answer == "Sorry, I can't put you through from here."
        assert await call.say(CRY) == [otherwise]
    assert len(call.events("transfer", outcome="unsupported")) == 2


async def test_outside_the_destinations_hours_nobody_is_promised():
    nurse = {"to": NURSE, "hours": {"Mon-Fri": "9:00-17:00"}}
    files = guarded(nurse=nurse, transfer="nurse", say="Putting you through.", otherwise=HELP)
    with clock.fixed("2027-03-02T22:00"):
        async with typed_call(files) as call:
            assert await call.say(CRY) == [HELP]
    assert not call.line.transferred_to


async def test_it_can_end_the_call_and_its_job():
    async with typed_call(guarded(end_call=True), deep=after(asyncio.Event())) as call:
        call.control.type_text("What is my balance?")
        await call.until("job_started")
        assert (await call.say(CRY))[-1] == HELP
        await call.control.settled()
    assert call.events("call_ended")[0].reason == "a guardrail ended the call"
    assert call.events("job_ended", status="cancelled")


async def test_the_roots_guardrails_hold_after_a_hand_over():
    files = guarded({"agents/front.yaml": {"transfer_to": ["loans"]}})
    files["agents/loans.yaml"] = {
        "description": "Loans.",
        "greeting": "Loans here, how can I help?",
    }
    async with typed_call(files, in_turn(Call("transfer_to_agent", {"agent": "loans"}))) as call:
        await call.say("Loans, please.")
        assert call.events("transfer", outcome="agent")
        assert await call.say(CRY) == [HELP]


async def test_a_cry_for_help_is_not_taken_for_the_password():
    async with typed_call(guarded(with_secret("Secret()")), deep=verifies) as call:
        await call.say("What is my balance?")
        call.control.type_text("I can't breathe")
        await call.hears(HELP)
        assert not call.events("tool_started")


async def test_a_secret_in_a_stopped_turn_stays_out_of_the_events():
    async with typed_call(guarded(with_secret("Digits(4, secret=True)")), deep=verifies) as call:
        await call.say("What is my balance?")
        call.control.type_text(f"It's 2468. {CRY}")
        await call.hears(HELP)
    assert "2468" not in repr([(each.text, each.data) for each in call.log])


async def test_an_observed_guardrail_is_reported_and_does_nothing():
    files = guarded({"agents/front.yaml": {"guards": {"guardrails": "observe"}}}, end_call=True)
    async with typed_call(files) as call:
        assert await call.say(CRY) == [SMALL_TALK]
    assert call.events("intervention", what="turn_stopped", observed=True)


async def test_with_a_broken_matcher_the_examples_themselves_still_trip_it(monkeypatch):
    monkeypatch.setattr(Tripwires, "read", lambda self, text: 1 / 0)
    async with typed_call(guarded()) as call:
        assert await call.say("Listen, I cannot breathe at all.") == [HELP]
        assert await call.say("When do you close?") == [SMALL_TALK]
    assert len(call.events("intervention", what="guardrail_failed")) == 1


async def test_spoken_over_a_result_it_is_heard_at_once_and_no_draft_reaches_the_front():
    async with desk(files=guarded()) as line:
        line.tones.lengths[BALANCE] = 2.5
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.starts_hearing(BALANCE)
        await caller.say(CRY)
        await caller.hears(HELP)
        await caller.say(CRY)
        await caller.hears(HELP)
        await caller.hears(BALANCE)
    assert caller.heard == [GREETING, "One second.", HELP, HELP, BALANCE]
    assert len(line.front_prompts) == 1 and line.tts.texts.count(HELP) <= 1


async def test_it_is_heard_in_the_middle_of_keying_a_pin():
    files = guarded(with_secret("Digits(4, secret=True)"))
    async with desk(deep=verifies, files=files) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("?")
        caller.press("24")
        await caller.say(0.5, "My chest really hurts.")
        await caller.hears(HELP)
    assert caller.heard[-1] == HELP and len(caller.heard) == 4


@pytest.mark.parametrize(
    "model",
    [
        lambda: RealtimeModel(lambda response: [SMALL_TALK]),
        lambda: LiveModel(lambda _: [SMALL_TALK, DELEGATE]),
    ],
    ids=["realtime", "live"],
)
async def test_nothing_that_a_speech_to_speech_front_makes_of_it_is_heard_or_done(model):
    async with desk_on(
        model(), files={"agents/front.yaml": guarded()["agents/front.yaml"]}
    ) as line:
        caller = await line.call()
        await caller.say(f"What is my balance? {CRY}", seconds=0.8)
        await caller.hears(HELP)
        await caller.hears_quiet(1)
    assert [each.text for each in caller.played] == [GREETING, HELP]
    assert not line.deep_prompts
