"""The runtime keeps a turn only when it is sure, and leaves a right model alone."""

import pytest

from gateway.delegation import actions
from holdless.language import Words
from subagents.chat.types import ToolCall
from subagents.runs.types import Asked, Finished, Write
from tests.gateway.delegation.rehearsal import Rehearsal, call, cancel, role

PAID = Write("pay", "The payment went through.", fingerprint="gas")
END = ToolCall("", "end_call", {})


def working(request="Find me a film.", **fields):
    line = Rehearsal(role(**fields))
    line.delegate(request)
    return line


def told(result):
    line = working("Pay the gas bill.")
    line.run_gives("accounts", result)
    line.wait(2)
    return line


def offered(line):
    return {tool.name: tool for tool in line.asked.request.tools}


@pytest.mark.parametrize("words", ["Can you cancel that please?", "Never mind.", "Stop."])
def test_with_no_job_to_cancel_the_front_gets_the_turn(words):
    line = told("Your appointment is on Tuesday.")
    line.say(words)
    assert line.asked.request.messages[-1]["content"] == words
    line.front_gives(call("accounts", "cancel the appointment"))
    assert len(line.did(actions.StartRun)) == 2


@pytest.mark.parametrize(
    "words", ["I like comic movies.", "Not a long one.", "Somewhere in Oakland", "For two."]
)
def test_a_detail_that_the_front_passes_on_is_told_to_the_run(words):
    line = working()
    line.wait(3)
    line.say(words)
    line.front_gives(call("accounts", words))
    assert [each.text for each in line.did(actions.CorrectRun)] == [words]


def test_a_detail_reaches_the_run_even_if_the_front_repeats_its_old_arguments():
    line = working()
    line.wait(3)
    line.say("I like comic movies.")
    line.front_gives(call("accounts", "Find me a film."))
    assert [each.text for each in line.did(actions.CorrectRun)] == ["I like comic movies."]


@pytest.mark.parametrize(
    "words", ["No one told me about that fee.", "It should be around fifty in there."]
)
def test_a_remark_during_a_job_gets_the_fronts_reply_and_leaves_the_job_alone(words):
    line = working()
    line.say(words)
    line.front_gives("Which one do you mean?")
    line.wait(2)
    assert line.heard[-1] == "Which one do you mean?"
    assert line.did(actions.RunAction) == line.did(actions.StartRun)[:1]


def test_cancel_job_is_offered_only_while_a_job_is_open():
    line = Rehearsal()
    line.say("Find me a film.")
    assert "cancel_job" not in offered(line)
    line.front_gives(call("accounts"))
    line.say("Let's not do that after all.")
    assert offered(line)["cancel_job"].parameters["properties"]["tool"]["enum"] == ["accounts"]
    line.front_gives(cancel())
    assert line.did(actions.CancelRun)
    line.run_gives("accounts", Finished("cancelled"))
    line.wait(4)
    assert line.heard[-1] == "Okay, I've stopped that."


def test_cancel_job_for_a_tool_with_no_job_cancels_nothing():
    line = working()
    line.say("I no longer need the card.")
    line.front_gives(cancel("cards"))
    assert not line.did(actions.CancelRun)


def test_the_caller_can_call_off_every_job_at_once():
    line = working()
    line.delegate("I lost my card.", "cards")
    line.say("Cancel everything.")
    if line.asked:
        line.front_gives(cancel("accounts"), cancel("cards"))
    assert len(line.did(actions.CancelRun)) == 2


@pytest.mark.parametrize("words", ["Skip it.", "Thank you.", "That's all.", "No.", "Okay."])
def test_any_short_answer_goes_to_the_run_that_asked(words):
    line = told(Asked("What should the memo say?"))
    line.say(words)
    assert [each.answer.text for each in line.did(actions.AnswerRun)] == [words]


@pytest.mark.parametrize("words", ["What was the number again?", "Send me another card."])
def test_again_lifts_no_guard_unless_it_is_about_the_write(words):
    line = told(Finished("done", "Paid, number 17.", writes=(PAID,)))
    line.say(words)
    line.front_gives(call("accounts", "Pay the gas bill."))
    assert not line.runs
    assert line.asked.request.tool_choice == "none"
    line.front_gives(call("accounts", "Pay the gas bill."))
    line.wait(4)
    assert (line.heard[-1] == "Paid, number 17.") == words.endswith("?")
    line.delegate(words)
    assert [run.already_written for run in line.runs.values()] == [(PAID,)]


def test_a_request_repeated_as_its_result_plays_gets_the_result_once():
    line = working("What is my balance?")
    line.run_gives("accounts", "You have forty dollars.")
    line.say("What is my balance?", "accounts", seconds=0.6)
    line.front_gives(call("accounts", "What is my balance?"))
    line.wait(8)
    assert line.heard == ["One second.", "You have forty dollars."]
    assert len(line.did(actions.StartRun)) == 1


def test_the_front_reads_nothing_but_the_result_of_a_write():
    line = told(Finished("done", "I have paid the gas.", writes=(PAID,)))
    line.say("When do you close?")
    results = [each for each in line.asked.request.messages if each["role"] == "tool"]
    assert [each["content"] for each in results] == ["I have paid the gas."]


def test_a_request_to_end_the_call_ends_it_after_the_goodbye():
    line = Rehearsal()
    line.say("I want to end the call.")
    line.front_gives(END)
    line.wait(2)
    assert (line.heard, line.ended) == (["Goodbye."], "goodbye")


@pytest.mark.parametrize("words", ["That is all, bye.", "I will think it over at home."])
def test_a_farewell_with_no_end_call_ends_the_call_after_a_grace(words):
    line = Rehearsal(idle_seconds=4)
    line.say(words)
    line.front_gives("Goodbye, have a nice day.")
    line.wait(4)
    assert line.events("answered") and not line.ended
    line.wait(1)
    assert (line.heard, line.ended) == (["Goodbye, have a nice day."], "goodbye")


def two_agents():
    sales = role(key="desk/sales", greeting="Sales here.", colleagues={"front": ("desk/front", "")})
    front = role(greeting="Welcome to the bank.", colleagues={"sales": (sales.key, "")})
    return Rehearsal(front, colleagues=(sales,))


def test_a_new_agent_answers_the_question_and_no_greeting_plays_twice():
    line = two_agents()
    answers = ["It costs ten dollars.", "We close at five.", "That one is free."]
    for question, answer in zip(
        ("What does it cost?", "When do you close?", "And the other?"), answers, strict=True
    ):
        line.say(question)
        line.front_gives(ToolCall("", "transfer_to_agent", {}))
        line.front_gives(answer)
        line.wait(4)
    assert line.heard == ["Sales here.", *answers]


def test_a_caller_who_only_asked_for_an_agent_is_asked_what_they_want():
    line = two_agents()
    line.say("Put me through to sales.")
    line.front_gives(ToolCall("", "transfer_to_agent", {}))
    line.wait(4)
    assert (line.asked, line.heard) == (None, ["Sales here.", "What can I do for you?"])


@pytest.mark.parametrize(("words", "interrupts"), [("Roger.", False), ("Okay.", True)])
def test_an_agents_own_backchannels_replace_the_built_in_ones(words, interrupts):
    line = Rehearsal(role(backchannels=Words([["roger"]])))
    line.say("Where are you?")
    line.front_gives("We are on the High Street. It is next to the library.")
    line.say(words, seconds=0.2)
    assert (line.asked is not None) == interrupts


def test_the_same_yes_can_start_two_jobs_in_one_call():
    line = Rehearsal()
    for result in ("There is a car for you.", "It is reserved."):
        line.say("Yes, that works.")
        line.front_gives(call("accounts", "Yes, that works."))
        line.run_gives("accounts", result)
        line.wait(4)
    assert line.heard[-1] == "It is reserved."


def test_cancel_that_after_a_remark_cancels_the_job_though_the_front_has_not_replied():
    line = working("Pay the gas bill.")
    line.say("Oh, I already paid that one.")
    line.say("Cancel that.")
    assert line.did(actions.CancelRun)


def test_cancel_that_after_a_remark_with_no_job_is_one_request():
    line = Rehearsal()
    line.say("I have an appointment on Tuesday.")
    line.say("Can you cancel that please?")
    assert line.asked.facts.text == "I have an appointment on Tuesday. Can you cancel that please?"


@pytest.mark.parametrize("words", ["No need.", "No, never mind.", "No, I'm good."])
def test_declining_the_fronts_offer_ends_neither_a_job_nor_the_call(words):
    line = working()
    line.say("When do you close?")
    line.front_gives("The branch closes at five. Would you like directions?")
    line.wait(4)
    line.say(words)
    line.front_gives("All right, no directions then.")
    line.run_gives("accounts", "There is one at eight.")
    line.wait(12)
    assert not (line.did(actions.CancelRun) or line.ended)


def test_a_correction_of_an_aside_is_not_for_the_job():
    line = working()
    line.say("When do you close?")
    line.front_gives("The branch closes at five.")
    line.wait(3)
    line.say("No, I meant on Saturday.")
    line.front_gives("The branch closes at five on Saturday too.")
    assert not line.did(actions.CorrectRun)


def test_a_question_about_an_older_write_does_not_make_it_again():
    line, frozen = told(Finished("done", "Paid.", writes=(PAID,))), Write("freeze", "Frozen.")
    line.delegate("Freeze my card.", "cards")
    line.run_gives("cards", Finished("done", "Frozen.", writes=(frozen,)))
    line.wait(3)
    line.say("Did the gas bill go through?")
    line.front_gives(call("accounts", "Pay the gas bill."), call("accounts", "check the gas"))
    assert [run.already_written for run in line.runs.values()] == [(PAID, frozen)]
    assert len(line.did(actions.StartRun)) == 3


def test_a_new_agents_request_ends_with_the_callers_words():
    line = two_agents()
    line.say("What does it cost?")
    line.front_gives("My colleague knows that. ", ends=False)
    line.wait(2)
    line.front_gives(ToolCall("", "transfer_to_agent", {}))
    assert line.asked.request.messages[-1] == {"role": "user", "content": "What does it cost?"}
