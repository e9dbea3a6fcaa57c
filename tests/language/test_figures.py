from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from holdless.language.figures import Date, NamedDay, Time, figures_in, unsupported
from holdless.language.figures.support import NEWEST


@pytest.mark.parametrize(
    ("tag", "written", "kind", "value"),
    [
        ("en", "$1,204.37", "money", Decimal("1204.37")),
        ("en", "forty-one dollars and five cents", "money", Decimal("41.05")),
        ("en", "$1.5 million", "money", 1_500_000),
        ("en", "six thirty p.m", "time", Time(18, 30, True)),
        ("en", "quarter to 1", "time", Time(12, 45, False)),
        ("en", "midnight", "time", Time(0, 0, True)),
        ("en", "March twenty-first", "date", Date(None, 3, 21)),
        ("en", "3/5/2026", "date", Date(2026, 3, 5)),
        ("en-GB", "3/5/2026", "date", Date(2026, 5, 3)),
        ("en", "Friday", "day", NamedDay(4, None)),
        ("en", "four two four two", "code", "4 2 4 2"),
        ("en", "ZFA04Y", "code", "ZFA 04 Y"),
        ("en", "2.5%", "percent", Decimal("2.5")),
        ("es-MX", "$2,000 pesos", "money", 2000),
        ("es", "veintiún euros con cinco céntimos", "money", Decimal("21.05")),
        ("it", "duecentocinquanta euro", "money", 250),
        ("pt", "14h30", "time", Time(14, 30, True)),
        ("fr", "1 204,37 €", "money", Decimal("1204.37")),
        ("fr", "15 h 30", "time", Time(15, 30, True)),
        ("fr", "quinze heures trente", "time", Time(15, 30, True)),
        ("fr", "premier août", "date", Date(None, 8, 1)),
        ("de", "15:30 Uhr", "time", Time(15, 30, True)),
        ("de", "halb vier", "time", Time(3, 30, False)),
        ("de", "dritten März", "date", Date(None, 3, 3)),
        ("de", "zwölf Euro und fünfzig Cent", "money", Decimal("12.5")),
        ("tr", "€40", "money", 40),
        ("tr", "2026-03-04", "date", Date(2026, 3, 4)),
    ],
)
def test_a_figure_has_a_kind_a_value_and_a_place(tag, written, kind, value):
    text = f"Ähm ({written})!"
    found = [(f.kind, f.value, text[f.start : f.end]) for f in figures_in(text, tag)]
    assert found == [(kind, value, written)]


@pytest.mark.parametrize(
    ("tag", "text"),
    [
        ("en", "One moment, is that one the first or the second one?"),
        ("en", "You may first want a one-way ticket. Oh, this one may do."),
        ("en", "1. Your name\n2. Your address"),
        ("it", "Sei sicuro? Un attimo, grazie mille."),
        ("fr", "Un instant, une carte est à neuf."),
        ("de", "Einen Moment, achten Sie auf eine Nachricht."),
    ],
)
def test_ordinary_words_are_no_figures(tag, text):
    assert figures_in(text, tag) == []


@pytest.mark.parametrize(
    ("tag", "known", "same", "other"),
    [
        ("en", "$10", "ten dollars", "$22"),
        ("en", "$10", "ten", "10 pm"),
        ("en", "$10", "10 dollars", "at 10"),
        ("fr", "15 €", "quinze euros", "15 h"),
        ("en", "$10", "$10.00", "€10"),
        ("en", "10 pm", "22:00", "$10"),
        ("en", "We close at five.", "17:00", "five dollars"),
        ("en", "15:00", "3 pm", "3 am"),
        ("en", "6 days", "six days", "$6"),
        ("en", '{"nights": 6}', "six days", "seven days"),
        ("en", "2026-03-04T15:00:00+01:00", "March 4th at 3 pm", "April 4th"),
        ("en", "2026-03-04T15:00:00Z", "tomorrow at 3", "3 people"),
        ("en", "2026-03-04", "the 4th, 2026", "March 4, 2027"),
        ("en", "the 11th, evening 6:30", "March 11th at 6:30 pm", "6:30 am"),
        ("en", '{"balance":1204.37}', "$1,204.37", "$1,204.73"),
        ("en", "$1,204.37", "one thousand two hundred and four dollars and 37 cents", "1,204.38"),
        ("en", "$1,204.37", "about $1,204", "$37"),
        ("en", "twelve hundred", "1200", "twelve"),
        ("en", "twelve fifty", "$12.50", "$50"),
        ("en", "four two four two", "4242", "4224"),
        ("en", "4000 1234 1234 9876", "ending in 9876", "$9876"),
        ("en", "4000123412349876", "9 8 7 6", "nine eight seven five"),
        ("en", "credit_card_7815826", "ending in 5826", "ending in 7815"),
        ("en", "555-010-0199", "+1 (555) 010-0199", "555-010-0198"),
        ("en", "hat069", "flight HAT069", "flight HAT096"),
        ("en", "nine thirty", "9:30", "9:45"),
        ("en", "the 21st", "the twenty-first", "the fifteenth"),
        ("en", "$20.00", "twenty dollars", "one dollar"),
        ("en", '{"rate": 0.045}', "4.5%", "45%"),
        ("en", '{"slots": ["a", "b", "c"]}', "three slots", "four slots"),
        ("pt", "R$ 1.250,00", "mil duzentos e cinquenta reais", "trezentos reais"),
        ("es", "treinta y dos", "32", "treinta y tres"),
        ("it", "duemila", "2000", "sei euro"),
        ("fr", '{"at": "15:30", "due": 1204.37}', "1 204,37 € à 15 h 30", "15 €"),
        ("de", "2026-03-04T15:30:00", "am 4. März um halb vier", "um 16 Uhr"),
        ("tr", "15:00, 40", "€40", "€15"),
    ],
)
def test_a_figure_is_supported_by_its_own_kind_however_written(tag, known, same, other):
    assert figures_in(same, tag)
    assert unsupported(f"{same}?", [known], tag) == []
    assert unsupported(f"{other}?", [known], tag)


def test_a_date_may_be_worked_out_from_today_and_the_day_that_the_caller_named():
    known = ["Today is 2026-12-25.", "Next Tuesday, please."]
    assert not unsupported("December 29th?", known, "en")
    assert unsupported("December 30th?", known, "en")


def test_a_long_call_is_judged_on_its_first_and_its_latest_texts():
    known = ["It was 777.", *(f"Then {1000 + index}." for index in range(10 * NEWEST))]
    known.insert(NEWEST, "It was 888.")
    assert [f.value for f in unsupported("777, 888 or 1950?", known, "en")] == [888]


PIECES = [*"0123456789" * 2, *" .,:/-+$€%ºhkİß٣\ud800", " one ", " mai ", " March ", " pm", "un "]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
    st.sampled_from(["en", "es", "it", "pt", "fr", "de", "xx"]),
)
def test_any_text_supports_its_own_figures(text, tag):
    assert all(0 <= f.start < f.end <= len(text) for f in figures_in(text, tag))
    assert not unsupported(text, [text], tag)
