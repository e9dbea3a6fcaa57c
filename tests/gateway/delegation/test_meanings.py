"""The same few words mean different things at different moments."""

import pytest

from gateway.delegation import actions, events
from subagents.chat.types import ToolCall
from subagents.runs.types import Asked, Finished, Write
from tests.gateway.delegation.rehearsal import Rehearsal, call, role, tool

BALANCE = "You have forty dollars."


def working(**fields):
    line = Rehearsal(role(**fields))
    line.delegate()
    return line


def asking(question, **options):
    line = working()
    line.run_gives("accounts", Asked(question, **options))
    line.wait(2)
    return line


def test_a_write_that_a_later_one_undid_can_be_asked_for_again():
    line = Rehearsal()
    for verb in ("Freeze", "Unfreeze", "Freeze"):
        line.delegate(f"{verb} my card.", "cards")
        done = Write(verb, f"{verb} went through.", fingerprint=verb)
        line.run_gives("cards", Finished("done", done.summary, writes=(done,)))
        line.wait(3)
    line.delegate("Freeze my card.", "cards")
    assert len(line.did(actions.StartRun)) == 3
    assert line.interventions.count("duplicate_refused") == 1


@pytest.mark.parametrize(("confirmation", "answers"), [(False, 1), (True, 0)])
def test_no_need_answers_a_question_and_calls_off_a_confirmation(confirmation, answers):
    line = asking("Would you like that by post?", confirmation=confirmation)
    line.say("No need.")
    assert len(line.did(actions.AnswerRun)) == answers
    assert ("job_cancelled" in line.interventions) == confirmation


def test_a_question_that_comes_after_a_goodbye_keeps_the_call_open():
    line = working()
    line.say("That's all, bye.")
    line.front_gives("Goodbye.")
    line.wait(2)
    line.run_gives("accounts", Asked("Which account?"))
    line.wait(4)
    assert line.ended is None
    line.say("Checking.")
    line.run_gives("accounts", BALANCE)
    line.wait(4)
    assert line.heard[-1] == BALANCE


def test_stop_over_the_end_of_small_talk_leaves_the_job_alone():
    line = working()
    line.say("Where are you?")
    line.front_gives("We are on the High Street.")
    line.wait(1.3)
    line.say("Stop.", seconds=0.3)
    assert "job_cancelled" not in line.interventions
    line.say("Stop.", seconds=0.3)
    assert "job_cancelled" in line.interventions


@pytest.mark.parametrize(
    ("question", "answer", "passed_on"),
    [
        ("Which branch?", "Downtown.", False),
        ("Which branch?", "The checking account.", True),
        ("Can I help with anything else?", "Checking.", True),
    ],
)
def test_an_answer_goes_to_whoever_asked(question, answer, passed_on):
    line = asking("Which account?")
    line.say("When do you close?")
    line.front_gives(question)
    line.wait(2)
    line.say(answer)
    if passed_on and line.asked:
        line.front_gives(call("accounts", answer))
    elif not passed_on:
        line.front_gives("That one closes at five.")
        line.wait(4)
        assert line.heard[-1] == "Which account?"
    assert bool(line.did(actions.AnswerRun)) == passed_on


def test_a_bare_no_calls_off_a_request_that_is_not_yet_taken_up():
    line = Rehearsal()
    line.say("Pay my gas bill.")
    line.say("No!", seconds=0.3)
    line.wait(5)
    assert (line.asked, line.runs, line.heard) == (None, {}, ["All right."])


def test_wait_in_the_middle_of_a_new_request_corrects_no_earlier_job():
    line = working()
    for words in ("Has my rent gone out?", "Wait.", "Has my May rent gone out?"):
        line.say(words, "accounts", seconds=0.4)
    line.front_gives(call("accounts", "Has the May rent gone out?"))
    line.run_gives("accounts", BALANCE)
    line.wait(5)
    assert BALANCE in line.heard
    assert len(line.did(actions.StartRun)) == 2


def test_a_bare_no_calls_off_a_transfer():
    line = Rehearsal(role(destinations={"desk": "+15550177"}))
    line.say("Get me a person.")
    line.front_gives(ToolCall("", "transfer_call", {}))
    line.say("No, no!", seconds=0.6)
    line.wait(5)
    assert not line.did(actions.Transfer)
    assert line.heard[-1] == "What can I do for you?"


def test_what_over_the_last_word_of_a_result_has_it_said_again():
    line = working()
    line.run_gives("accounts", BALANCE)
    line.wait(1.3)
    line.send(events.TurnTaken("What?"))
    line.wait(3)
    assert line.heard.count(BALANCE) == 2


def test_hold_on_is_no_part_of_the_next_turn():
    line = Rehearsal()
    line.say("Hold on.")
    line.front_gives()
    line.wait(3)
    line.say("Pay my gas bill.")
    assert (line.heard, line.asked.facts.text) == ([], "Pay my gas bill.")


def test_a_request_that_wait_held_back_is_joined_by_what_follows():
    line = Rehearsal()
    line.say("Pay my bill.")
    line.say("Wait.", seconds=0.3)
    line.wait(8)
    assert line.asked is None
    line.say("The gas one.")
    assert line.asked.facts.text == "Pay my bill. The gas one."


def test_a_notice_plays_once_even_if_the_caller_speaks_first():
    line = Rehearsal(role(notice="This call is recorded."))
    for _ in range(2):
        line.say("When do you close?")
        line.front_gives("At five.")
        line.wait(4)
    assert line.heard == ["This call is recorded.", "At five.", "At five."]


def looked_up(result, **options):
    find = tool("find", "", plans=False, background=False, deliver="summarize")
    colleagues = {each.key: (each.key, "") for each in options.get("colleagues", ())}
    line = Rehearsal(role(find, colleagues=colleagues), **options)
    line.delegate("Where is my parcel?", "find")
    line.run_gives("find", Finished("done", result, structured=True))
    return line


@pytest.mark.parametrize(
    "rewording", [(), ("Your parcel is on its way.",), ("It comes in 9 days.",)]
)
@pytest.mark.parametrize("mended", [True, False])
def test_an_unfaithful_rewording_is_asked_for_again_and_data_is_never_read_out(rewording, mended):
    line = looked_up('{"order": 17, "status": "not_found"}')
    line.front_gives(*rewording)
    assert "was not spoken" in line.asked.request.messages[0]["content"]
    line.front_gives(*(["I could not find order 17."] if mended else rewording))
    line.wait(4)
    expected = "I could not find order 17." if mended else line.front.phrases.cannot_say[0]
    assert line.heard[1:] == [expected]


def test_a_rewording_may_say_that_the_result_has_nothing_suitable():
    line = looked_up('{"free": ["2027-03-04T09:00", "2027-03-04T15:00"]}')
    reply = ["I'm afraid there are no evening times.", "Would tomorrow at 3 work?"]
    line.front_gives(" ".join(reply))
    line.wait(4)
    assert line.heard[1:] == reply


def test_the_front_may_hand_over_after_a_function_and_the_colleague_gives_notice():
    colleague = role(key="desk/claims", notice="Claims are recorded.", greeting="Claims here.")
    line = looked_up('{"lost": true}', colleagues=(colleague,))
    line.front_gives(ToolCall("", "transfer_to_agent", {}))
    line.front_gives("Shall I open a claim?")
    line.wait(5)
    assert line.core.speaker == "desk/claims"
    assert line.heard[1:] == ["Claims are recorded.", "Claims here.", "Shall I open a claim?"]
