"""The scored conversations agree with their services, and their caller is strict but fair."""

import importlib
import inspect
from datetime import date, time
from pathlib import Path

import pytest
import time_machine

from benchmarks.understanding.caller import Caller, Keys
from benchmarks.understanding.calls import SETS, reset
from benchmarks.understanding.conversations import Conversations
from benchmarks.understanding.values import is_same
from gateway import load_service
from subagents import ToolError

ROOT = Path(__file__).resolve().parents[2]
TYPES = {"date": date.fromisoformat, "birth_date": date.fromisoformat, "time": time.fromisoformat}
TYPES |= {"number": int, "text": " ".join}


def _modules(book):
    files = (file.relative_to(ROOT).with_suffix("") for file in sorted(book.service.rglob("*.py")))
    return [importlib.import_module(".".join(file.parts)) for file in files]


def _call(book, tool, facts):
    function = next(getattr(module, tool) for module in _modules(book) if hasattr(module, tool))
    arguments = {key: TYPES.get(book.fields[key].kind, str)(value) for key, value in facts.items()}
    if "today" in inspect.signature(function).parameters:
        arguments["today"] = book.now.date()
    return function(**arguments)


@pytest.mark.parametrize("name", SETS)
def test_the_tools_give_what_each_conversation_expects(name):
    book = Conversations.load(SETS[name])
    assert not load_service(book.service).warnings
    assert len(book.conversations) == 40
    for steps in book.conversations.values():
        with time_machine.travel(book.now.timestamp()):
            reset(book.service)
            for step in (step for step in steps if step.tool and not step.is_given_up()):
                if "refusal" in step.twists:
                    with pytest.raises(ToolError, match=book.refusal):
                        _call(book, step.tool, {k: f.value for k, f in step.facts.items()})
                try:
                    result = _call(book, step.tool, step.final_facts())
                except ToolError as error:
                    result = str(error)
                    assert step.hears
                assert all(words in result for words in step.hears)


@pytest.mark.parametrize(
    ("kind", "wanted", "right", "wrong"),
    [
        ("date", "2027-03-12", "Friday, March 12", "Thursday, March 12"),
        ("date", "2027-03-10", "tomorrow", "2028-03-10"),
        ("birth_date", "1980-05-02", "the second of May, 1980", "May 2"),
        ("time", "09:00", "9 AM", "9:00 PM"),
        ("time", "15:30", "15:30:00", "3:30"),
        ("phone", "4155550132", "+1 (415) 555-0132", "415 555 0123"),
        ("email", "jo.lee@example.com", "j-o dot l-e-e at example dot com", "joe.lee@example.com"),
        ("name", "Ana Ruiz", "Ana Ruiz, R-U-I-Z", "Ana Ruiz born"),
        ("name", "Ana Ruiz", "ana ruiz", "Ana Ruiz, R-U-I-S"),
        ("number", "45", "45.00", "450"),
        ("text", ["crown", "loose"], "My crown is loose", "My crown"),
    ],
)
def test_a_value_is_known_in_any_wording_and_a_near_one_is_not(kind, wanted, right, wrong):
    today = date(2027, 3, 9)
    assert is_same(kind, wanted, right, today=today, by_ear=False)
    assert not is_same(kind, wanted, wrong, today=today, by_ear=False)


def _replies(name, said, spoken=False):
    book = Conversations.load(SETS["tuning"])
    caller = Caller(book, book.conversations[name], spoken=spoken)
    turns = caller.turns()
    next(turns)
    return caller, [turns.send(words) for words in said]


def test_the_caller_corrects_a_wrong_read_back_and_agrees_to_a_right_one():
    question = "Shall I book a cleaning for Ana Ruiz, born May 2, 1980, on Friday, March 12 at {}?"
    said = [question.format("9 PM"), "I've changed it from 9 PM. " + question.format("9 AM")]
    assert _replies("book-all-at-once", said)[1] == ["No, the time is 9 AM.", "Yes."]


def test_a_doubt_is_answered_but_a_given_fact_is_not_given_twice():
    said = ["Is that 9 in the morning or in the evening?", "Which day would you like?"]
    caller, replies = _replies("book-all-at-once", said)
    assert replies[0] == "9 AM."
    assert caller.faults == ["was asked for the day, which it had given"]


def test_the_caller_takes_its_choice_from_a_list_that_asks_nothing():
    assert _replies("book-terse", ["We have 9 AM, 2 PM or 4 PM."])[1] == ["Two."]
    with pytest.raises(StopIteration):
        _replies("book-terse", ["We have 9 AM or 4 PM."])


def test_the_caller_names_its_task_when_asked_which():
    question = "Would you like me to list the times that are free, or book an appointment?"
    assert _replies("book-terse", [question])[1] == ["Book an appointment."]


def test_on_speech_a_number_that_was_missed_is_keyed():
    question = "What is the best phone number to reach you on?"
    replies = _replies("message", [question, f"Sorry, I didn't get that. {question}"], True)[1]
    assert replies == ["415-555-0132", Keys("4155550132#")]


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("How do you spell Anna Ruiz?", "Ana Ruiz. That's A, N, A. R, U, I, Z."),
        ("Do you mean May 2, 1980 or February 5, 1980?", "May 2nd, 1980."),
        ("Do you mean Friday, March 12 or Friday, March 19?", "March 12th."),
    ],
)
def test_the_caller_knows_which_detail_a_doubt_is_about(question, reply):
    assert _replies("book-all-at-once", [question])[1] == [reply]
