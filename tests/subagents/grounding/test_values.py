from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from num2words import num2words

from holdless.language.numbers import with_digits
from subagents.grounding import calendar, choices, numbers, records
from subagents.grounding.mentions import meant

FRIDAY = date(2026, 12, 25)
ACCOUNTS = {"checking": ["checking"], "savings": ["savings"], "card": ["credit card"]}


def quantities(text, language="en"):
    heard = with_digits(text, language)
    return [each.value for each in meant(numbers.quantities(heard, language), heard, language)]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Pay $1,204.37.", [1204.37]),
        ("a hundred and fifty dollars and twenty cents", [150.2]),
        ("$84 and 20 cents", [84.2]),
        ("forty one dollars fifty", [41.5]),
        ("ninety nine cents", [0.99]),
        ("twelve hundred bucks", [1200]),
        ("two grand", [2000]),
        ("$1.5 million", [1_500_000]),
        ("one dollar", [1]),
        ("fifty, no, sixty", [60]),
        ("not fifty, fifteen", [15]),
        ("a new one on the fifth at 3 pm", []),
        ("the card ending in 4821", []),
        ("pay the bills", []),
    ],
)
def test_spoken_quantities_become_values(text, values):
    assert quantities(text) == values


@pytest.mark.parametrize(
    ("language", "text", "value"),
    [
        ("pt-BR", "cento e vinte reais e cinquenta centavos", 120.5),
        ("it", "duecentocinquanta euro", 250),
        ("es", "1.204,37 €", 1204.37),
        ("fr", "pas cinquante, quatre-vingt-dix euros cinquante", 90.5),
        ("fr", "1 204,37 € le 3 mars à 15 h 30", 1204.37),
        ("de", "zwanzig, nein, einundzwanzig Euro am dritten März", 21),
        ("es-MX", "$2,000 pesos", 2000),
    ],
)
def test_other_languages_have_numbers_too(language, text, value):
    assert quantities(text, language) == [value]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(2, 999_999))
def test_any_whole_amount_comes_back_from_its_words(amount):
    assert quantities(f"pay {num2words(amount).replace(',', '')} dollars") == [amount]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Two four six eight.", "2468"),
        ("It's 2, 4, 6-8", "2468"),
        ("twenty-four sixty-eight", "2468"),
        ("to four six ate", "2468"),
        ("oh double seven one", "0771"),
    ],
)
def test_dictated_digits_become_one_code(text, code):
    heard = with_digits(text, "en", lone_one=True)
    assert code in [each.value for each in numbers.codes(heard, "en")]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("from chequing to my saving account", ["checking", "savings"]),
        ("my check-in account", ["checking"]),
        ("savings, not the checking one", ["savings"]),
        ("checking, sorry, the credit card", ["card"]),
        ("check my card balance", []),
    ],
)
def test_a_choice_is_found_however_it_was_spelled(text, values):
    assert [each.value for each in meant(choices.named(text, ACCOUNTS), text, "en")] == values


def test_a_near_miss_counts_only_as_the_answer_to_which():
    assert not choices.named("chicken", ACCOUNTS)
    assert [each.value for each in choices.named("chicken", ACCOUNTS, asked=True)] == ["checking"]


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("tomorrow", ["2026-12-26"]),
        ("on Friday", ["2027-01-01"]),
        ("last Monday", ["2026-12-21"]),
        ("Tuesday the twenty-ninth of December", ["2026-12-29"]),
        ("March first", ["2027-03-01"]),
        ("February 30th", []),
    ],
)
def test_spoken_dates_are_the_next_such_day(text, days):
    found = calendar.dates(with_digits(text, "en"), FRIDAY, "en")
    assert [each.value for each in found] == days


@pytest.mark.parametrize(
    ("text", "times"),
    [("six thirty p.m.", ["18:30:00"]), ("12 am", ["00:00:00"]), ("at seven", [])],
)
def test_a_time_needs_its_half_of_the_day(text, times):
    assert [each.value for each in calendar.times(with_digits(text, "en"), "en")] == times


@pytest.mark.parametrize(
    ("language", "text", "day", "time"),
    [
        ("fr", "mardi premier juin à quinze heures trente", "2027-06-01", "15:30:00"),
        ("fr", "après-demain à 8 h du soir", "2026-12-27", "20:00:00"),
        ("de", "am dritten März um 15:30 Uhr", "2027-03-03", "15:30:00"),
        ("de", "Guten Morgen, Montag um halb acht abends", "2026-12-28", "19:30:00"),
        ("es", "el lunes a las nueve y media de la mañana", "2026-12-28", "09:30:00"),
        ("it", "domani alle quindici e trenta", "2026-12-26", "15:30:00"),
        ("pt", "segunda-feira às duas da tarde", "2026-12-28", "14:00:00"),
    ],
)
def test_other_languages_have_dates_and_times_too(language, text, day, time):
    heard = with_digits(text, language)
    assert [each.value for each in calendar.dates(heard, FRIDAY, language)] == [day]
    assert [each.value for each in calendar.times(heard, language)] == [time]


def test_a_record_is_singled_out_only_by_words_of_its_own():
    data = {"orders": [{"id": 7, "item": "desk lamp"}, {"id": 8, "item": "desk chair"}]}
    values = records.values_in(data, ["order_id", "id"])
    assert records.singled_out(values, "the lamp", "en") == 7
    assert records.singled_out(values, "the desk thing", "en") is None


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("0123456789 .,$€-ko٣²é", max_size=30), st.sampled_from(["en", "pt", "xx"]))
def test_every_quantity_in_odd_text_is_a_plain_number(text, language):
    numbers.codes(text, language)
    assert all(value >= 0 for value in quantities(text, language))
