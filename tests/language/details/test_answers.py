from datetime import date, datetime
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.details.cases import NOW, cases_in
from holdless.language.details import (
    Detail,
    Kind,
    Reading,
    Setting,
    find,
    hints,
    is_complete,
    normalise,
    read_answer,
    settle,
    spoken,
)
from holdless.language.folders import CODES
from holdless.language.speakable import speakable

CASES = [case for file in sorted(Path(__file__).parent.glob("*.txt")) for case in cases_in(file)]
SETTING = Setting("en", NOW)
ODD = [*"Aé0٣²-.,@/+? ", "31", "1948", "oh", "at", "dot", "double", "May", "the", "1st", "with"]
BORN = Detail("birth_date")


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.detail.kind}: {case.text}")
def test_an_answer_has_its_value(case):
    assert case.read() == case.wanted


def test_one_sentence_gives_several_details():
    text = "Hello, this is Ana Ruiz, born 2 May 1980, can I book a cleaning on Friday at 9?"
    found = {
        kind: [(m.value, text[m.start : m.end]) for m in find(text, Detail(kind), SETTING)]
        for kind in get_args(Kind)
    }
    assert {kind: mentions for kind, mentions in found.items() if mentions} == {
        "name": [("Ana Ruiz", "Ana Ruiz")],
        "birth_date": [("1980-05-02", "2 May 1980")],
        "date": [("2027-03-12", "Friday")],
        "time": [("09:00", "9")],
    }


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("name", "I'm calling about my bill"),
        ("name", "this is ridiculous"),
        ("email", "I looked at it at example.com"),
        ("postcode", "order 90210"),
        ("time", "a table for 4"),
        ("date", "the first one"),
        ("date", "I live on the 12th floor"),
        ("date", "the 2nd letter never came"),
    ],
)
def test_a_sentence_must_mark_a_detail(kind, text):
    assert find(text, Detail(kind), SETTING) == []


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("the 2nd instead", [2]),
        ("the 26th suits me", [26]),
        ("the 12th through the 15th", [12, 15]),
    ],
)
def test_an_ordinal_is_a_day_though_words_follow_it(text, days):
    assert [int(each.value[-2:]) for each in find(text, Detail("date"), SETTING)] == days


@pytest.mark.parametrize(
    ("reply", "value"),
    [
        ("the first", "1948-09-01"),
        ("the second one", "1948-01-09"),
        ("January", "1948-01-09"),
        ("not January, September", "1948-09-01"),
        ("the ninth of January", "1948-01-09"),
        ("the first of September", "1948-09-01"),
        ("neither, it's 9 February 1948", "1948-02-09"),
        ("yes", None),
    ],
)
def test_a_doubt_names_both_readings_and_is_settled(reply, value):
    doubt = read_answer("09/01/1948", BORN, SETTING).doubt
    assert doubt.question == "Do you mean September 1, 1948 or January 9, 1948?"
    assert settle(reply, doubt, BORN, SETTING).value == value


@pytest.mark.parametrize(
    ("kind", "text", "reply", "value"),
    [
        ("birth_date", "the third of May", "oh, nineteen fifty-two", "1952-05-03"),
        ("name", "Tom Reed with a Q", "R-E-Q-D", "Tom Reqd"),
        ("amount", "twelve fifty", "the first", 12.5),
        ("date", "Tuesday the 17th", "Tuesday", "2027-03-16"),
    ],
)
def test_other_doubts_are_settled(kind, text, reply, value):
    doubt = read_answer(text, Detail(kind), SETTING).doubt
    assert settle(reply, doubt, Detail(kind), SETTING) == Reading(value)


def test_no_question_repeats_a_secret():
    assert read_answer("1234 or 5678", Detail("digits", 4, secret=True), SETTING) == Reading()


@pytest.mark.parametrize(
    ("kind", "passed", "value"),
    [
        ("email", "jo dot lee at example dot com", "jo.lee@example.com"),
        ("digits", "five nine two one", "5921"),
        ("birth_date", "2 May 1980", "1980-05-02"),
        ("time", "3:30 PM", "15:30"),
        ("name", "Ana Ruis, R-U-I-Z", "Ana Ruiz"),
        ("name", "will i. am", "will i. am"),
        ("time", "03:30:00", "03:30:00"),
        ("amount", 12.5, 12.5),
        ("date", "soon", None),
    ],
)
def test_a_models_argument_is_normalised_once(kind, passed, value):
    assert normalise(passed, Detail(kind), SETTING) == Reading(value)
    assert normalise(value, Detail(kind), SETTING) == Reading(value)


@pytest.mark.parametrize(
    ("detail", "half", "rest"),
    [
        (Detail("digits", 4), "two four", "six eight"),
        (Detail("email"), "It's jo", "at example dot com"),
        (Detail("email"), "jo dot lee at example dot", "com"),
        (Detail("name"), "Ruiz, R-U", "I-Z"),
        (Detail("postcode"), "M one, four", "B T"),
        (Detail("phone"), "415 555 01", "99"),
        (BORN, "the third of May", "fifty-two"),
    ],
)
def test_half_a_detail_is_not_complete(detail, half, rest):
    assert not is_complete(half, detail, "en")
    assert is_complete(f"{half} {rest}", detail, "en")
    assert is_complete("Why do you need that?", detail, "en")
    assert is_complete("I don't know.", detail, "en")


@pytest.mark.parametrize(
    ("kind", "value", "language", "words"),
    [
        ("date", "2027-03-12", "en", "Friday, March twelfth"),
        ("time", "15:30", "en", "three thirty PM"),
        ("postcode", "M1 4BT", "en", "M one, four B T"),
        ("birth_date", "1980-05-02", "es", "dos de mayo de mil novecientos ochenta"),
        ("email", "jo@gmail.com", "en", "jo at gmail dot com, spelled J-O"),
    ],
)
def test_a_value_is_read_back_for_the_ear(kind, value, language, words):
    assert speakable(spoken(value, Detail(kind), language, NOW.date()), language) == words


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.datetimes(datetime(1920, 1, 1), datetime(2026, 1, 1)), st.sampled_from([*CODES, "en-GB"]))
def test_a_birth_date_comes_back_from_its_read_back(born, language):
    value = born.date().isoformat()
    words = spoken(value, BORN, language, date(2027, 3, 10))
    assert read_answer(words, BORN, Setting(language, NOW)).value == value


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    st.lists(
        st.sampled_from(ODD),
        max_size=14,
    ),
    st.sampled_from(["", " "]),
)
def test_odd_text_raises_nothing_and_mentions_lie_within_it(pieces, gap):
    text = gap.join(pieces)
    for detail in map(Detail, get_args(Kind)):
        read_answer(text, detail, Setting("en", NOW, text))
        is_complete(text, detail, "en")
        assert all(0 <= m.start <= m.end <= len(text) for m in find(text, detail, SETTING))


def test_only_free_text_is_taken_from_far_into_a_turn():
    text = "Well. " * 5000 + "2468"
    assert read_answer(text, Detail("digits", 4), SETTING) == Reading()
    assert read_answer(text, Detail("text"), SETTING) == Reading(text)


@pytest.mark.parametrize("language", CODES)
def test_the_recogniser_is_told_of_addresses(language):
    assert "gmail.com" in hints(Detail("email"), language)
