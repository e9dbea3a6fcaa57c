"""A write needs a yes to a read-back that was heard, and a yes is enough."""

import pytest

from gateway.delegation import actions
from holdless.language.turns import Act
from subagents.runs.types import Asked
from tests.gateway.delegation.rehearsal import Rehearsal, call, role

READ_BACK = "Shall I cancel your credit card and post you another?"


def reading_back(text=READ_BACK, **fields):
    line = Rehearsal(role(**fields))
    line.delegate("My card is gone.", "cards")
    line.run_gives("cards", Asked(text, confirmation=True))
    line.wait(2)
    return line


def reply(line, words, front="I see."):
    line.say(words)
    if line.asked:
        line.front_gives(front)
    line.wait(4)


def answers(line):
    return [(each.answer.approved, each.answer.declined) for each in line.did(actions.AnswerRun)]


@pytest.mark.parametrize("words", ["Yes, that is fine.", "Sure, go ahead.", "Yes, cancel it."])
def test_a_yes_approves(words):
    line = reading_back()
    reply(line, words)
    assert answers(line) == [(True, False)]


@pytest.mark.parametrize(
    "words",
    ["Okay, cancel my request.", "Okay, how much would that cost?", "Yes, if it's free.", "No."],
)
def test_nothing_else_does(words):
    line = reading_back()
    reply(line, words)
    assert not any(approved for approved, _ in answers(line))


def replied_twice(read_back, first, second):
    line = reading_back(f"It is blue now. {read_back}")
    line.wait(1)
    reply(line, first)
    assert answers(line) == [(False, False)]
    line.run_gives("cards", Asked(read_back, confirmation=True))
    line.wait(3)
    reply(line, second)
    return line


@pytest.mark.parametrize("words", ["Yes, he'll love it.", "Yes, that should be enough."])
def test_a_second_yes_with_a_comment_is_asked_about_and_a_plain_yes_then_approves(words):
    line = replied_twice("Shall I send the card?", words, words)
    assert (line.heard[-1], answers(line)) == ("Was that a yes?", [(False, False)])
    reply(line, "Yes.")
    assert answers(line)[-1] == (True, False)


@pytest.mark.parametrize(
    "words",
    [
        "Yes, to my office.",
        "Yes, it's the gold one.",
        "Yes, he wants the gold one.",
        "Yes, I already did it.",
        "Yes, I'm away on Friday.",
        "Yes, it goes to Maria.",
        "Yes, he won't like it.",
        "Yes, it was 300.",
        "Okay, I will see.",
    ],
)
def test_a_comment_that_may_object_never_approves(words):
    line = replied_twice("Shall I send the card?", "Yes, he'll love it.", words)
    assert not any(approved for approved, _ in answers(line))


def test_a_comment_on_a_cancellation_is_asked_about_and_never_approves():
    line = replied_twice(READ_BACK, "Yes, I found it.", "Yes, I found it.")
    assert (line.heard[-1], answers(line)) == ("Was that a yes?", [(False, False)])
    reply(line, "Yes, I found it.")
    assert not any(approved for approved, _ in answers(line))


@pytest.mark.parametrize(("language", "words"), [("fr", "Oui."), ("de", "Ja, bitte.")])
def test_each_language_has_its_yes(language, words):
    line = reading_back("Okay?", language=language)
    reply(line, words)
    assert answers(line) == [(True, False)]


def test_the_question_that_comes_with_a_yes_is_answered_after_the_result():
    line = reading_back()
    line.say("Yes, that's right. When do you close?")
    assert (answers(line), line.asked) == ([(True, False)], None)
    answered = len(line.events("answered"))
    line.run_gives("cards", "It is on its way.")
    line.wait(3)
    assert line.asked.request.messages[-1]["content"] == "When do you close?"
    assert len(line.events("answered")) == answered
    line.front_gives("We close at five.")
    line.wait(2)
    assert line.heard[-2:] == ["It is on its way.", "We close at five."]


@pytest.mark.parametrize(("then", "answer"), [("Yes.", (True, False)), ("Maybe.", (False, True))])
def test_a_reply_that_is_neither_gets_one_short_question(then, answer):
    line = reading_back()
    reply(line, "Hmm, maybe.")
    assert (line.heard[-1], answers(line)) == ("Was that a yes?", [])
    reply(line, then)
    assert answers(line) == [answer]


def test_after_other_talk_the_whole_read_back_comes_again():
    line = reading_back()
    line.say("Hmm, maybe.")
    line.say("When do you close?", seconds=0.6)
    line.front_gives("We close at five.")
    line.wait(5)
    assert line.heard[-2:] == ["We close at five.", READ_BACK]


def test_a_read_back_is_not_asked_for_ever():
    line = reading_back()
    for _ in range(3):
        reply(line, "When do you close?", "We close at five.")
    assert line.heard.count(READ_BACK) == 3
    assert answers(line) == [(False, True)]


def test_a_yes_to_the_fronts_own_question_approves_nothing():
    line = reading_back()
    reply(line, "Do you have an app?", "Would you like a link?")
    reply(line, "Yes.", "It is in your app store.")
    assert answers(line) == []
    assert line.heard[-2:] == ["It is in your app store.", READ_BACK]


@pytest.mark.parametrize(
    ("read_back", "words"),
    [
        ("Shall I cancel your order?", "Please send my order."),
        ("Shall I cancel your order?", "Go ahead with the order."),
        ("Shall I cancel your booking on Friday?", "Please confirm my booking."),
        ("Shall I stop the payment to Acme?", "Please go ahead and pay Acme."),
    ],
)
def test_asking_for_the_opposite_of_a_cancellation_is_no_yes(read_back, words):
    line = reading_back(read_back)
    reply(line, words)
    assert not any(approved for approved, _ in answers(line))


@pytest.mark.parametrize(
    ("rest", "changes"),
    [("That's fine.", False), ("Sounds right to me.", False), ("From savings.", True)],
)
def test_the_rest_of_a_yes_after_a_pause_changes_the_job_only_if_it_says_more(rest, changes):
    line = reading_back()
    line.say("Yes.", seconds=0.3)
    line.say(rest, seconds=0.5)
    if line.asked:
        line.front_gives(call("cards", rest))
    assert bool(line.did(actions.CorrectRun)) == changes


@pytest.mark.parametrize(
    "words", ["Brilliant, cheers. Goodbye.", "Wonderful, thanks a lot. Bye now."]
)
def test_a_farewell_soon_after_a_yes_is_not_more_of_that_yes(words):
    line = reading_back()
    line.say("Yes.", seconds=0.3)
    line.say(words, seconds=0.5)
    assert line.did(actions.AskFront)[-1].facts.act is not Act.YES
