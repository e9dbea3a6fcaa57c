"""A reply is spoken as written, or the model is told why not. Guards are the developer's to set."""

import pytest

from gateway.delegation import actions, events
from gateway.delegation.events import Configured
from subagents.runs.types import Finished, Write
from tests.gateway.delegation.rehearsal import Rehearsal, call, role

CLAIM = "Your tickets have been booked."


def asked(words="Book two tickets.", *sure, **guards):
    line = Rehearsal(role(guards=guards))
    line.say(words, *sure)
    return line


def during_a_job(words="Is there a fee?", **guards):
    line = Rehearsal(role(guards=guards))
    line.delegate("Send $10 to Ana and freeze my card.")
    line.say(words)
    return line


@pytest.mark.parametrize("sure", [(), ("accounts",)])
@pytest.mark.parametrize(
    "reply",
    [
        ["I will book one room for six days.", "Is that correct?"],
        ["I'll need to look that up.", "What is the name?"],
        ["What is the name?", "Then I'll look it up."],
    ],
)
def test_a_reply_that_asks_leaves_nobody_waiting_and_is_spoken_whole(reply, sure):
    line = asked("Book a room.", *sure)
    line.front_gives(" ".join(reply))
    line.wait(8)
    assert [each.text for each in line.events("reply")] == reply
    assert not line.events("apology") and len(line.did(actions.AskFront)) == 1


def test_a_claim_with_no_tool_call_is_not_spoken_and_the_call_is_required():
    line = asked()
    line.front_gives(f"{CLAIM} Enjoy the show!")
    assert line.asked.request.tool_choice == "required"
    line.front_gives(call("accounts"))
    line.run_gives("accounts", "They are yours.")
    line.wait(4)
    assert line.heard == ["One second.", "They are yours."]


def test_a_claim_that_a_tool_has_made_true_is_spoken():
    line = asked()
    line.front_gives(call("accounts", "book two tickets"))
    booked = Write("book", "The booking went through.")
    line.run_gives("accounts", Finished("done", "I booked two tickets.", writes=(booked,)))
    line.wait(4)
    line.say("So are we all set?")
    line.front_gives(CLAIM)
    line.wait(2)
    assert line.heard[-1] == CLAIM


@pytest.mark.parametrize("guess", ["The fee is $22.", "Your debit card's frozen."])
def test_the_model_is_told_what_was_not_spoken_and_no_question_is_heard_without_it(guess):
    line = during_a_job()
    line.front_gives(f"{guess} Is that all right?")
    assert guess in line.asked.request.messages[0]["content"]
    line.front_gives("I don't know the fee.")
    line.wait(3)
    assert line.heard[1:] == ["I don't know the fee."]


def test_a_repair_says_nothing_twice_and_adds_no_apology():
    line = during_a_job()
    for _ in range(2):
        line.front_gives("The branch closes at five. The fee is $22.")
    line.wait(4)
    assert line.heard[1:] == ["The branch closes at five."]


def test_configured_words_are_never_judged():
    line = asked()
    line.front_gives(Configured(f"**{CLAIM}**"))
    line.wait(4)
    assert line.heard == [CLAIM]


def test_a_result_is_never_judged():
    line = asked()
    line.front_gives(call("accounts"))
    line.run_gives("accounts", "The customer asked for a refund on Monday.")
    line.wait(4)
    assert line.heard[-1] == "The customer asked for a refund on Monday."


def test_a_slow_models_own_acknowledgement_does_not_wait_for_its_tool_call():
    line = asked()
    line.front_gives("Let me check. ", ends=False)
    line.wait(0.2)
    assert [each.text for each in line.events("acknowledgement")] == ["Let me check."]


def claims(line):
    line.front_gives(CLAIM)
    return line.asked is not None


def promises(line):
    line.front_gives("Let me check that.")
    return line.asked is not None


def acknowledges(line):
    line.front_gives(call("accounts"))
    return bool(line.speech)


def lingers(line):
    line.front_gives("Goodbye.")
    line.wait(6)
    return bool(line.ended)


def drops(text):
    def happens(line):
        line.front_gives(text)
        line.wait(2)
        return text not in line.heard

    return happens


def refuses_a_double(line):
    line.front_gives(call("accounts", "Send $10 to Ana and freeze my card."))
    line.run_gives("accounts", "Sent.")
    return not line.runs


def keeps_the_turn(line):
    return line.asked is None


GUARDS = [
    ("claims", asked, claims, "Book two tickets."),
    ("promises", asked, promises, "Book two tickets."),
    ("acknowledgement", asked, acknowledges, "Book two tickets."),
    ("hang_up", asked, lingers, "Bye."),
    ("figures", during_a_job, drops("Would $22 suit you?"), "Is there a fee?"),
    ("outcomes", during_a_job, drops("Your card is frozen."), "Is it done?"),
    ("pending", during_a_job, drops("The result is still pending."), "Is it done?"),
    ("machinery", asked, drops("I will call the transfer_call tool."), "Get me a person."),
    ("duplicates", during_a_job, refuses_a_double, "Hello?"),
    ("steering", during_a_job, keeps_the_turn, "Never mind."),
    ("backchannels", during_a_job, keeps_the_turn, "Mm-hm."),
]


@pytest.mark.parametrize("mode", ["enforce", "observe", "off"])
@pytest.mark.parametrize(("name", "setting", "steps_in", "words"), GUARDS)
def test_a_guard_steps_in_only_if_enforced_and_is_reported_unless_off(
    name, setting, steps_in, words, mode
):
    line = setting(words, **{name: mode})
    assert steps_in(line) == (mode == "enforce")
    reports = [each for each in line.events("intervention") if each.data.get("guard") == name]
    assert bool(reports) == (mode != "off")
    assert all(
        each.text and each.data.get("observed", False) == (mode == "observe") for each in reports
    )


def test_a_front_that_fails_after_asking_something_gets_no_apology():
    line = asked()
    line.front_gives("For which day? ", "Or", ends=False)
    line.send(events.FromFront(line.asked.reply, events.FrontEnded("it broke")))
    line.wait(4)
    assert line.heard == ["For which day?"]


@pytest.mark.parametrize("claim", ["Your water bill has been paid.", "Done!"])
def test_one_write_is_no_ground_for_claiming_the_next(claim):
    line = asked("Pay my gas bill.")
    line.front_gives(call("accounts", "pay the gas bill"))
    paid = Write("pay", "The payment went through.")
    line.run_gives("accounts", Finished("done", "Your gas bill is paid.", writes=(paid,)))
    line.wait(4)
    line.say("Now pay the water bill.")
    line.front_gives(claim)
    assert line.asked.request.tool_choice == "required"


@pytest.mark.parametrize("words", ["Let me get my card.", "It is upstairs in my other coat."])
def test_an_offer_to_wait_for_the_caller_is_no_promise_of_work(words):
    line = asked(words)
    line.front_gives("That's fine, I'll wait.")
    line.wait(4)
    assert (line.asked, line.heard) == (None, ["That's fine, I'll wait."])


def test_a_front_that_goes_round_in_circles_is_heard_once_and_stopped():
    line = asked("When do you close?")
    for _ in range(3):
        line.front_gives("We close at five. Is that all? ", ends=False)
    assert line.asked is None
    line.wait(8)
    assert line.heard == ["We close at five.", "Is that all?"]


@pytest.mark.parametrize(
    ("result", "spoken"), [("You can renew it online.", False), ("It was renewed in May.", True)]
)
def test_a_result_that_only_names_an_action_is_no_ground_for_claiming_it(result, spoken):
    line = asked("What about my loan?")
    line.front_gives(call("accounts", "the loan"))
    line.run_gives("accounts", result)
    line.wait(4)
    line.say("Is that sorted?")
    line.front_gives("Your loan has been renewed.")
    line.wait(1.8)
    assert ("Your loan has been renewed." in line.heard) == spoken
