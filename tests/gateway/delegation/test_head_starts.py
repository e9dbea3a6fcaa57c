"""A subagent may think beside the front, and nobody can tell unless the front wants it."""

import pytest

from gateway.delegation import actions, events
from subagents.chat.types import Usage
from subagents.runs.types import Asked, Drafted, ToolStarted, VariablesSet
from tests.gateway.delegation.rehearsal import Rehearsal, call, role, tool

BALANCE = "What is my balance?"


def asked_for_the_balance(*tools):
    rehearsal = Rehearsal(role(*tools, gives_head_starts=True))
    rehearsal.say(BALANCE, "accounts")
    return rehearsal


def test_the_run_that_began_with_the_turn_is_the_one_that_answers():
    rehearsal = asked_for_the_balance()
    [start] = rehearsal.did(actions.StartRun)
    assert start.request.tentative
    assert start.request.arguments == {"request": BALANCE}

    rehearsal.front_gives(call("accounts", "The caller wants their current balance."))
    rehearsal.run_gives("accounts", "You have five dollars.")
    rehearsal.wait(5)

    assert rehearsal.did(actions.StartRun) == [start]
    assert rehearsal.did(actions.AdoptRun) == [actions.AdoptRun(start.job)]
    assert rehearsal.heard[1:] == ["You have five dollars."]


def test_what_it_reports_counts_only_once_it_is_adopted():
    rehearsal = asked_for_the_balance()
    rehearsal.run_gives("accounts", ToolStarted("desk/clerk", "look_up", {}))
    rehearsal.run_gives("accounts", Asked("Which account?"))
    rehearsal.wait(1.8)
    assert not rehearsal.events("job_started", "tool_started", "question")

    rehearsal.front_gives(call("accounts", BALANCE))
    rehearsal.wait(2)

    seen = rehearsal.events("job_started", "tool_started", "question")
    assert [event.type for event in seen] == ["job_started", "tool_started", "question"]


@pytest.mark.parametrize("reply", ["We are closed today.", call("cards", "A lost card.")])
def test_a_run_that_the_front_does_not_ask_for_leaves_only_its_cost(reply):
    rehearsal = asked_for_the_balance()
    job = rehearsal.job("accounts")
    rehearsal.run_gives("accounts", VariablesSet({"verified": True}))
    rehearsal.run_gives("accounts", Asked("Which account?"))

    rehearsal.front_gives(reply)
    rehearsal.send(events.FromRun(job, Usage("deep", 20, 5)))
    rehearsal.wait(5)

    assert rehearsal.did(actions.CancelRun) == [actions.CancelRun(job)]
    assert not any(event.job == job for event in rehearsal.did(actions.CallEvent))
    assert not any(start.request.variables for start in rehearsal.did(actions.StartRun))
    assert len(rehearsal.events("usage")) == 1


@pytest.mark.parametrize("request_", ["Balance of account 77412.", "The balance for Maria Lund."])
def test_a_request_with_a_fact_of_the_fronts_own_gets_a_run_that_knows_it(request_):
    rehearsal = asked_for_the_balance()
    rehearsal.front_gives(call("accounts", request_))

    ahead, proper = rehearsal.did(actions.StartRun)
    assert rehearsal.did(actions.CancelRun) == [actions.CancelRun(ahead.job)]
    assert (proper.request.arguments, proper.request.tentative) == ({"request": request_}, False)


def test_a_caller_who_goes_on_gets_a_run_with_all_their_words():
    rehearsal = asked_for_the_balance()
    rehearsal.say("On my savings account.", "accounts")
    rehearsal.front_gives(call("accounts", "Savings balance."))

    [job] = rehearsal.events("job_started")
    assert "savings" in rehearsal.runs[job.job].conversation[-1].text
    assert len(rehearsal.did(actions.CancelRun)) == len(rehearsal.did(actions.StartRun)) - 1


def test_a_tool_can_go_without():
    rehearsal = asked_for_the_balance(tool("accounts", "Balances.", head_start=False))
    assert not rehearsal.did(actions.StartRun)


def test_a_first_sentence_is_made_ready_but_not_spoken_while_the_rest_is_written():
    rehearsal = Rehearsal()
    rehearsal.delegate()
    rehearsal.run_gives("accounts", Drafted("You saw Dr. Lee "))
    assert rehearsal.core.upcoming() == []

    rehearsal.run_gives("accounts", Drafted("You saw Dr. Lee today. It cost "))
    assert [cue.text for cue in rehearsal.core.upcoming()] == ["You saw Dr. Lee today."]
    assert rehearsal.sounding is None


def test_a_turn_of_the_minute_discards_nothing():
    rehearsal = asked_for_the_balance()
    rehearsal.send(events.ClockTurned({"now": None}, {"now": "2027-03-02T09:31+00:00"}))
    rehearsal.front_gives(call("accounts", BALANCE))
    assert rehearsal.did(actions.AdoptRun)
