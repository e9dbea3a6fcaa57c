"""A tool's settings, the caller's say, and the ways in which a call ends."""

import pytest

from gateway.delegation import actions, events
from subagents.chat.types import ToolCall
from subagents.runs.types import Asked, Finished, Write
from tests.gateway.delegation.rehearsal import Rehearsal, call, cancel, role, tool

PAID = Write("pay", "Tuesday's payment went through.", fingerprint="a")


def with_accounts(**manners):
    line = Rehearsal(role(tool("accounts", "Balances.", **manners), tool("cards", "Cards.")))
    line.delegate()
    return line


@pytest.mark.parametrize(("when", "story_heard"), [("pause", True), ("interrupt", False)])
def test_a_result_waits_for_small_talk_or_interrupts_it(when, story_heard):
    line = with_accounts(when=when)
    line.say("Where are you?")
    line.front_gives("We are on the High Street.")
    line.run_gives("accounts", "You have forty dollars.")
    line.wait(5)
    assert ("We are on the High Street." in line.heard) == story_heard
    assert line.heard[-1] == "You have forty dollars."


def test_a_silent_result_is_only_in_the_context():
    line = with_accounts(when="silent")
    line.run_gives("accounts", "They have forty dollars.")
    line.say("So how much is it?")
    assert line.heard == ["One second."]
    assert "They have forty dollars." in str(line.asked.request.messages)


def test_a_synchronous_tool_answers_before_the_front_goes_on():
    line = with_accounts(background=False)
    line.say("When do you close?")
    assert line.asked is None
    line.run_gives("accounts", "You have forty dollars.")
    line.wait(4)
    line.front_gives("We close at five.")
    line.wait(2)
    assert line.heard[-2:] == ["You have forty dollars.", "We close at five."]


def test_the_front_may_follow_one_function_with_another_before_it_speaks():
    plain = {"plans": False, "background": False, "deliver": "summarize"}
    line = Rehearsal(role(tool("find", "", **plain), tool("track", "", **plain)))
    line.delegate("Where is my parcel?", "find")
    line.run_gives("find", Finished("done", '{"order": 17}', structured=True))
    line.front_gives(call("track", "17"))
    line.run_gives("track", Finished("done", '{"days": 2}', structured=True))
    line.front_gives("It comes in 2 days.")
    line.wait(2)
    assert line.heard == ["One second.", "It comes in 2 days."]


def test_a_correction_that_comes_too_late_discloses_the_write_and_runs_again():
    line = with_accounts()
    line.send(events.VoiceBegan())
    line.run_gives("accounts", Finished("done", "Paid for Tuesday.", writes=(PAID,)))
    line.say("No, Friday.")
    line.front_gives(call("accounts", "Friday"))
    line.wait(5)
    assert line.heard[1:] == ["One moment.", PAID.summary]
    [again] = line.runs.values()
    assert line.did(actions.CorrectRun) == [actions.CorrectRun(again.id, "No, Friday.")]
    assert PAID in again.already_written


def test_a_write_that_may_have_happened_is_not_made_again_by_the_next_job():
    line, unsure = with_accounts(), Write("pay", "I could not confirm it.", certain=False)
    line.run_gives("accounts", Finished("done", unsure.summary, writes=(unsure,)))
    line.wait(3)
    line.delegate("Try that payment again.")
    assert [run.already_written for run in line.runs.values()] == [(unsure,)]


def test_the_front_cancels_the_job_that_the_caller_names():
    line = with_accounts()
    line.delegate("I lost my card.", "cards")
    line.say("Never mind the balance.")
    assert line.asked.facts.meant == ("accounts",)
    line.front_gives(cancel("accounts"))
    assert [each.job for each in line.did(actions.CancelRun)] == [line.job("accounts")]


def test_cancel_my_card_is_a_request_and_cancels_no_job():
    line = with_accounts()
    line.say("Cancel my card.", "cards")
    assert not line.did(actions.CancelRun)
    assert line.asked is not None


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("pt", "Deixa pra lá."),
        ("it", "Lasci stare."),
        ("es-MX", "No, déjelo."),
        ("fr", "Laissez tomber."),
        ("de", "Vergessen Sie es."),
    ],
)
def test_each_language_has_its_own_words_and_phrases(language, words):
    line = Rehearsal(role(language=language))
    line.delegate("saldo")
    line.say(words)
    line.run_gives("accounts", Finished("cancelled"))
    line.wait(2)
    phrases = line.front.phrases
    assert line.heard == [phrases.acknowledge[0], phrases.cancelled[0]]
    assert "One second." not in line.heard


def test_a_yes_over_the_last_word_of_a_confirmation_approves_it():
    line = with_accounts()
    line.run_gives("accounts", Asked("Shall I pay 40 to Gas?", confirmation=True))
    line.wait(1.2)
    line.say("Yes.", seconds=0.2)
    assert line.did(actions.AnswerRun)[0].answer.approved


def test_a_yes_that_cuts_a_confirmation_short_has_it_read_again():
    line = with_accounts()
    line.run_gives("accounts", Asked("Shall I pay 40 to Gas?", confirmation=True))
    line.say("Yes, go ahead.")
    line.wait(2)
    assert not line.did(actions.AnswerRun)
    assert line.heard[-1] == "Shall I pay 40 to Gas?"


def test_two_questions_are_asked_one_at_a_time():
    line = with_accounts()
    line.delegate("I lost my card.", "cards")
    line.run_gives("accounts", Asked("Which account?"))
    line.run_gives("cards", Asked("Which card?"))
    line.wait(8)
    line.say("Savings.")
    line.wait(4)
    line.say("The debit one.")
    answers = [(each.job, each.answer.text) for each in line.did(actions.AnswerRun)]
    assert answers == [(line.job("accounts"), "Savings."), (line.job("cards"), "The debit one.")]


@pytest.mark.parametrize(
    ("policy", "action"), [("cancel", actions.CancelRun), ("finish", actions.DetachRun)]
)
def test_on_hang_up_a_job_follows_its_policy_and_cannot_touch_the_call(policy, action):
    line = with_accounts(on_hangup=policy)
    job = line.job("accounts")
    line.send(events.HungUp("gone"))
    assert line.did(action) == [action(job)]
    (ended,) = line.core.handle(events.FromRun(job, Finished("done", "Late.")), line.now)
    assert (ended.type, ended.text, ended.data["status"]) == ("job_ended", "Late.", "done")
    assert line.core.deadline() is None


def test_a_goodbye_waits_for_an_open_job():
    line = with_accounts()
    line.say("That's all, thanks.")
    line.front_gives(ToolCall("", "end_call", {}))
    line.wait(3)
    line.run_gives("accounts", "You have forty dollars.")
    line.wait(5)
    assert line.heard[-2:] == ["You have forty dollars.", "Goodbye."]
    assert line.ended == "goodbye"


def test_a_goodbye_can_be_interrupted_and_said_again():
    line = Rehearsal()
    line.say("Bye.")
    line.front_gives("Have a good day.")
    line.say("Wait, when do you close?")
    line.front_gives("We close at five.")
    line.wait(5)
    assert not line.ended
    line.say("Thanks, bye.")
    line.front_gives("Have a good day.")
    line.wait(5)
    assert line.heard == ["We close at five.", "Have a good day."]
    assert line.ended == "goodbye"


def test_a_transfer_goes_only_to_a_configured_person_and_a_busy_one_comes_back():
    line = Rehearsal(role(destinations={"operator": "+15550100"}))
    line.say("Get me a person.")
    anywhere, operator = {"destination": "+1900555"}, {"destination": "operator"}
    line.front_gives(*(ToolCall("", "transfer_call", each) for each in (anywhere, operator)))
    line.wait(2)
    assert line.did(actions.Transfer) == [actions.Transfer("+15550100")]
    line.send(events.TransferEnded("busy"))
    line.wait(2)
    assert "couldn't put you through" in line.heard[-1]


def test_a_job_survives_a_transfer_to_another_agent():
    sales = role(tool("quotes", ""), key="desk/sales")
    line = Rehearsal(role(colleagues={"sales": (sales.key, "Sells.")}), colleagues=(sales,))
    line.delegate()
    line.say("I would like to buy something.")
    line.front_gives(ToolCall("", "transfer_to_agent", {"agent": "sales"}))
    assert line.asked.speaker == sales.key
    line.front_gives("What would you like?")
    line.run_gives("accounts", "You have forty dollars.")
    line.wait(4)
    assert line.heard[-2:] == ["What would you like?", "You have forty dollars."]


def test_a_result_waits_while_the_call_is_on_hold():
    line = with_accounts()
    line.send(events.Held(True))
    line.run_gives("accounts", "You have forty dollars.")
    line.wait(120)
    assert not line.events("result")
    line.send(events.Held(False))
    line.wait(2)
    assert line.heard[-1] == "You have forty dollars."


def test_a_placed_call_that_starts_on_hold_is_greeted_when_the_hold_ends():
    line = Rehearsal(role(greeting="Hello."))
    for event in (events.Screening(True), events.Held(True), events.Screening(False)):
        line.send(event)
    line.send(events.Greet())
    line.wait(5)
    assert not line.speech
    line.send(events.Held(False))
    line.wait(2)
    assert line.heard == ["Hello."]


def test_the_end_of_a_hold_does_not_set_the_agent_talking_to_a_machine():
    line = Rehearsal()
    for event in (events.Screening(True), events.Held(True), events.Held(False)):
        line.send(event)
    line.wait(40)
    assert not line.speech


def test_a_long_call_asks_the_front_no_more_than_a_short_one():
    line, sizes = Rehearsal(), []
    for _ in range(150):
        line.say("When do you close?")
        sizes.append(len(line.asked.request.messages))
        line.front_gives("We close at five.")
        line.wait(2)
    assert sizes[-1] == sizes[80]


def test_never_mind_before_the_front_has_answered_spares_the_older_job():
    line = with_accounts()
    line.say("I lost my card.", "cards")
    line.say("Oh, never mind.")
    line.wait(2)
    assert [run.tool for run in line.runs.values()] == ["accounts"]
    assert not line.did(actions.CancelRun)
    assert line.heard[-1] == "All right."


def test_the_front_cannot_hang_up_on_a_caller_who_has_just_made_a_request():
    line = Rehearsal()
    line.say("What is my balance?")
    line.front_gives(call("accounts"), ToolCall("", "end_call", {}))
    line.run_gives("accounts", "You have forty dollars.")
    line.wait(8)
    assert not line.ended
