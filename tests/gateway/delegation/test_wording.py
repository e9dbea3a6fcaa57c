"""The same steering words mean different things in different settings."""

import pytest

from gateway.delegation import actions, events
from subagents.chat.types import ToolCall
from subagents.runs.types import Asked, Finished, Write
from tests.gateway.delegation.rehearsal import Rehearsal, call, role, tool

REQUEST = "Pay the gas bill."
PAID = Write("pay", "The payment went through.", fingerprint="gas")
READ_BACK = "Shall I pay 40 to the gas company?"


def paying(then=None):
    line = Rehearsal()
    line.delegate(REQUEST)
    if then is not None:
        line.run_gives("accounts", then)
        line.wait(2)
    return line


def answered(line, words, *front):
    line.say(words)
    if line.asked is not None:
        line.front_gives(*front)
    line.wait(4)


@pytest.mark.parametrize("words", ["Cancel.", "Could you cancel that please?", "No, stop!"])
def test_these_cancel_the_job_with_no_model(words):
    line = paying()
    line.say(words)
    assert line.asked is None
    assert line.did(actions.CancelRun)


@pytest.mark.parametrize(
    "words",
    ["No need to rush.", "Yeah I know.", "No, go ahead.", "Is it paid yet?"],
)
def test_these_leave_it_alone_even_if_the_front_calls_again(words):
    line = paying()
    answered(line, words, call("accounts", REQUEST))
    assert line.did(actions.RunAction) == line.did(actions.StartRun)[:1]


@pytest.mark.parametrize(
    "words", ["Actually, Friday.", "No, the gas bill.", "Please don't pay it.", "Stop the payment."]
)
def test_these_reach_the_run_though_the_front_does_nothing(words):
    line = paying()
    answered(line, words)
    assert [each.text for each in line.did(actions.CorrectRun)] == [words]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Freeze it or cancel it?", "Cancel it."),
        ("Anything else?", "No, that's all."),
        ("Have you had the bill?", "I haven't got it yet."),
        ("When shall I pay?", "When I get paid."),
        ("Which account?", "What do you mean?"),
    ],
)
def test_these_are_answers(question, words):
    line = paying(Asked(question))
    answered(line, words)
    assert [each.answer.text for each in line.did(actions.AnswerRun)] == [words]


@pytest.mark.parametrize(
    ("words", "approved"),
    [
        ("Yes, pay it.", True),
        ("Yeah, that would be great.", True),
        ("Yes, from savings.", False),
        ("Yes?", False),
        ("Yes, no.", False),
    ],
)
def test_only_a_plain_yes_approves(words, approved):
    line = paying(Asked(READ_BACK, confirmation=True))
    answered(line, words)
    assert any(each.answer.approved for each in line.did(actions.AnswerRun)) == approved


@pytest.mark.parametrize("between", ["Hold on.", "hold"])
def test_an_okay_after_something_came_between_has_the_confirmation_read_again(between):
    line = paying(Asked(READ_BACK, confirmation=True))
    if between == "hold":
        line.send(events.Held(True))
        line.send(events.Held(False))
    else:
        line.say(between)
    answered(line, "Okay.")
    assert not line.did(actions.AnswerRun)
    assert line.heard.count(READ_BACK) == 2


@pytest.mark.parametrize("words", ["Thanks.", "Hello?", "So the gas bill is paid?"])
def test_a_write_is_not_run_again_for_talk_about_it(words):
    line = paying(Finished("done", "Paid.", writes=(PAID,)))
    answered(line, words, call("accounts", REQUEST))
    assert len(line.did(actions.StartRun)) == 1
    assert not line.events("apology")


@pytest.mark.parametrize(
    ("words", "guarded"), [("I need the gas paid.", (PAID,)), ("Pay the gas again.", ())]
)
def test_the_next_run_may_repeat_a_write_only_if_the_caller_says_so(words, guarded):
    line = paying(Finished("done", "Paid.", writes=(PAID,)))
    line.delegate(words)
    assert [run.already_written for run in line.runs.values()] == [guarded]


def test_cancelling_a_write_that_has_been_told_is_too_late():
    line = paying(Finished("done", "Paid.", writes=(PAID,)))
    answered(line, "Cancel that.")
    assert line.heard[-2:] == ["Sorry, it's too late to stop that.", PAID.summary]


@pytest.mark.parametrize("rewording", ["Anything else?", "Your payment went through."])
def test_a_rewording_that_loses_or_inverts_the_result_is_not_spoken(rewording):
    line = Rehearsal(role(tool("accounts", "", deliver="summarize")))
    line.delegate(REQUEST)
    line.run_gives("accounts", "The payment was declined.")
    line.front_gives(rewording)
    line.front_gives(rewording)
    line.wait(2)
    assert line.heard[1:] == ["The payment was declined."]


def test_thanks_does_not_call_a_transfer_off():
    line = Rehearsal(role(destinations={"operator": "+15550100"}))
    line.say("Get me a person.")
    line.front_gives(ToolCall("", "transfer_call", {}))
    answered(line, "Thank you, bye.")
    assert line.did(actions.Transfer)


def test_a_promise_about_a_second_request_is_enforced_while_a_job_is_open():
    line = paying()
    line.say("Also freeze my card.")
    line.front_gives("Let me check that for you.")
    assert line.asked.request.tool_choice == "required"
