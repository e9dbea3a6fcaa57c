from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from num2words import num2words

from holdless.language.cues import cues_for
from holdless.language.details import Detail, Setting, find, meant, numbers
from holdless.language.numbers import with_digits
from subagents.grounding import choices, records
from subagents.grounding.leftovers import unframed
from subagents.grounding.references import addresses, references

FRIDAY = datetime(2026, 12, 25)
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
    found = find(text, Detail("date"), Setting("en", FRIDAY))
    assert [each.value for each in found] == days


@pytest.mark.parametrize(
    ("language", "text", "day", "time"),
    [
        ("fr", "mardi premier juin à quinze heures trente", "2027-06-01", "15:30"),
        ("fr", "après-demain à 8 h du soir", "2026-12-27", "20:00"),
        ("de", "am dritten März um 15:30 Uhr", "2027-03-03", "15:30"),
        ("de", "Guten Morgen, Montag um halb acht abends", "2026-12-28", "19:30"),
        ("es", "el lunes a las nueve y media de la mañana", "2026-12-28", "09:30"),
        ("it", "domani alle quindici e trenta", "2026-12-26", "15:30"),
        ("pt", "segunda-feira às duas da tarde", "2026-12-28", "14:00"),
    ],
)
def test_other_languages_have_dates_and_times_too(language, text, day, time):
    setting = Setting(language, FRIDAY)
    assert [each.value for each in find(text, Detail("date"), setting)] == [day]
    assert [each.value for each in find(text, Detail("time"), setting)] == [time]


def test_a_record_is_singled_out_only_by_words_of_its_own():
    data = {"orders": [{"id": 7, "item": "desk lamp"}, {"id": 8, "item": "desk chair"}]}
    found = records.records_in(data, ["order_id", "id"])
    assert records.picked(found, "the lamp", Setting()).key == 7
    assert records.picked(found, "the last one", Setting()).key == 8
    assert records.picked(found, "the desk thing", Setting()) is None


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("It's AB12 CDE, I think.", "AB12CDE"),
        ("H X four four seven one", "HX4471"),
        ("I have a number, 88 41 22", "884122"),
        ("mia_li_3668", "mia_li_3668"),
    ],
)
def test_a_reference_is_put_together_from_its_letters_and_digits(text, code):
    assert [each.value for each in references(text, "en")] == [code]


def test_an_address_is_a_number_and_a_street():
    found = addresses("Take 3 boxes to 9 Old Mill Lane on the way", cues_for("en"))
    assert [each.value for each in found] == ["9 Old Mill Lane"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Oh, it's for Lisbon, please.", "Lisbon"),
        ("The Hague.", "The Hague"),
        ("The mushroom risotto, thanks", "mushroom risotto"),
    ],
)
def test_an_answer_loses_the_words_around_its_value(text, value):
    assert unframed(text, cues_for("en")) == value


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("0123456789 .,$€-ko٣²é", max_size=30), st.sampled_from(["en", "pt", "xx"]))
def test_every_quantity_in_odd_text_is_a_plain_number(text, language):
    numbers.codes(text, language)
    assert all(value >= 0 for value in quantities(text, language))
