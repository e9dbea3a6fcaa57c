"""A call's events say why each sentence was spoken, and how each job really ended."""

import asyncio

import pytest

from gateway.call.player import Player
from gateway.delegation import events
from tests.gateway.call.typed import typed_call
from tests.gateway.delegation.rehearsal import Rehearsal
from tests.gateway.promises.test_questions_and_writes import CONFIRM, PAY, TOOLS, pays
from tests.support.scripts import BALANCE, GREETING, SMALL_TALK, Call, after, in_turn

RECORDING = {"service.yaml": {"records": {"model_requests": True}}}
EMBEDDED = {"service.yaml": {"models": {"local": {"provider": "local"}}, "model": "local"}}


def paying(ledger, seconds=0, **manners):
    ledger.touch()
    return {
        "tools.py": TOOLS.format(ledger=str(ledger), seconds=seconds, timeout=20),
        "agents/accounts.yaml": {"use": [{"toolset": {"python": "tools.py"}}]},
        "agents/front.yaml": {"use": {0: manners}},
    }


def kinds(found):
    return [each.data.get("what", each.type) for each in found]


async def test_a_result_is_traced_to_its_tools_its_question_and_its_turns(tmp_path):
    async with typed_call(paying(tmp_path / "ledger"), deep=pays) as call:
        await call.say("When do you close?")
        await call.say("Make the gas payment.")
        await call.say("Yes.")
    why = call.why("That is dealt with.")
    assert [each.text for each in why if each.type in ("caller", "question")] == [
        "Make the gas payment.",
        CONFIRM,
        "Yes.",
    ]
    assert kinds(why)[-3:] == ["tool_started", "tool_ended", "job_ended"]
    assert why[-2].data["result"].startswith("Paid.")
    assert [each.text for each in call.why(SMALL_TALK)] == ["When do you close?"]
    assert call.events("reply")[0].reason == "the greeting" and not call.why(GREETING)
    assert not call.events("model_exchange")
    assert len({each.id for each in call.log}) == len(call.log)


async def test_each_models_request_and_reply_is_a_cause_when_they_are_recorded():
    async with typed_call(RECORDING) as call:
        await call.say("What is my balance?")
    front, deep = (each for each in call.why(BALANCE) if each.type == "model_exchange")
    front, deep = sorted((front, deep), key=lambda each: each.job is not None)
    assert front.data["request"]["messages"][-1]["content"] == "What is my balance?"
    assert front.data["reply"]["tool_calls"][0]["name"] == "ask_accounts"
    assert (front.data["model"], deep.data["reply"]["text"]) == ("fast-model", BALANCE)
    assert call.events("match", name="ask_accounts")[0] in call.why(BALANCE)


async def test_a_repaired_reply_names_the_sentence_that_it_replaced():
    claim = "I have booked your tickets."
    async with typed_call(RECORDING, in_turn(claim, SMALL_TALK)) as call:
        (said,) = await call.say("Can you book me tickets?")
    why = call.why(said)
    assert claim in [each.text for each in why if each.type == "intervention"]
    assert kinds(why).count("model_exchange") == 2


async def test_calls_that_were_refused_or_declined_are_reported(tmp_path):
    front = in_turn([Call("launch", {"at": "dawn"}), Call("ask_accounts", {"request": "pay"})])
    async with typed_call(paying(tmp_path / "ledger"), front, pays) as call:
        await call.say("Make the gas payment.")
        await call.say("No.")
    refused, declined = call.events("tool_ended")
    assert (refused.tool, refused.reason) == ("launch", "there is no such tool")
    assert (refused.data["outcome"], refused.data["arguments"]) == ("refused", {"at": "dawn"})
    assert (declined.tool, declined.data["outcome"]) == ("pay", "declined")


async def test_the_embedded_front_gives_its_match_as_the_reason():
    files = EMBEDDED | {"agents/accounts.yaml": {"model": "deep"}}
    async with typed_call(files) as call:
        await call.say("How much money is in my account?")
        apology, *_ = await call.say("Sing me a song about penguins.")
    (match,) = (each for each in call.why(BALANCE) if each.type == "match")
    assert match.tool == "ask_accounts" and match.data["example"]
    (miss,) = (each for each in call.why(apology) if each.type == "match")
    assert not miss.data["sure"] and miss.reason


@pytest.mark.parametrize(("policy", "status"), [("cancel", "cancelled"), ("finish", "done")])
async def test_a_payment_under_way_at_the_hang_up_is_reported_after_it(tmp_path, policy, status):
    files = paying(tmp_path / "ledger", seconds=0.5, on_hangup=policy)
    async with typed_call(files, deep=in_turn(PAY, "That is dealt with.")) as call:
        await call.say("Make the gas payment.")
        call.control.type_text("Yes.")
        await call.until("tool_started")
        call.control.hang_up()
        await call.control.settled()
    assert call.events("caller")[-1].id in call.events("tool_started")[0].because
    (ended,) = call.events("job_ended")
    assert ended is call.log[-1] and ended.data["status"] == status
    assert [(each["tool"], each["certain"]) for each in ended.data["writes"]] == [("pay", True)]


async def test_a_job_that_is_not_waited_for_is_not_said_to_have_been_cancelled():
    files, done = {"agents/front.yaml": {"use": {0: {"on_hangup": "finish"}}}}, asyncio.Event()
    async with typed_call(files, deep=after(done)) as call:
        call.control.type_text("What is my balance?")
        await call.until("job_started")
        call.control.hang_up()
        await call.until("call_ended")
        call.control.stop_waiting()
        await call.control.settled()
        done.set()
    assert [each.data["status"] for each in call.events("job_ended")] == ["detached"]


def test_the_wait_for_a_run_that_never_ends_is_bounded():
    line = Rehearsal()
    line.delegate()
    line.send(events.HungUp("gone"))
    line.now = line.core.deadline()
    line.send(events.TimePassed())
    assert line.events("job_ended")[0].data["status"] == "detached"
    assert line.now < 70 and line.core.deadline() is None


def test_a_caller_who_is_typing_is_not_idle():
    line = Rehearsal()
    for _ in range(20):
        line.wait(5)
        line.send(events.Typing())
    assert not line.speech
    line.wait(40)
    assert line.ended == "idle"


async def test_a_call_that_is_cancelled_while_it_closes_still_ends_and_settles(monkeypatch):
    async def cancelled(self):
        raise asyncio.CancelledError

    monkeypatch.setattr(Player, "aclose", cancelled)
    with pytest.raises(asyncio.CancelledError):
        async with typed_call() as call:
            pass
    assert call.log[-1].type == "call_ended"
    await call.control.settled()
