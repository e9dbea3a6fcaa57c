import json

import pytest

from gateway.records.redaction import MASK, Redactor, mask_card_numbers


def said(redactor, text, kind="caller"):
    return redactor.event({"t": 1, "type": kind, "text": text})["text"]


@pytest.mark.parametrize(
    "number",
    [
        "4111111111111111",
        "4111 1111 1111 1111",
        "4111-1111-1111-1112",
        "3782 822463 10005",
        "4, 1, 1, 1. 1, 1, 1, 1... um, 1111 and then 1111",
        "4,111,111,111,111,111",
        "four one one one, double one double one, one one one one, oh one two three",
        "Forty-one eleven, twenty two thirty three, fifty five sixteen, ninety nine ten",
        "quatre un un un, quarante-deux douze et puis vingt et un zéro neuf",
        "vier eins eins eins, einundzwanzig zwölf, fünf fünf null acht",
        "cuatro uno uno uno, treinta y dos doce, cero cero siete ocho",
        "４１１１ １１１１ １１１１ １１１１",
    ],
)
def test_a_card_number_is_masked_however_it_is_written(number):
    assert mask_card_numbers(f"It is {number}, thanks.") == f"It is {MASK}, thanks."


@pytest.mark.parametrize(
    "text",
    [
        "Your balance is $1,204.37.",
        "The card ending 4421 was sent on 2026-12-25.",
        "Oh, someone often phones at five, one second.",
        "Call +1 555 555 0100.",
    ],
)
def test_ordinary_figures_are_kept(text):
    assert said(Redactor(), text, "result") == text


def test_a_number_dictated_over_several_turns_leaves_no_group():
    redactor = Redactor()
    turns = ["The number on my card is 4539 1488", "0343.", "and six four six seven"]
    assert [said(redactor, turn) for turn in turns] == [
        f"The number on my card is {MASK}",
        f"{MASK}.",
        f"and {MASK}",
    ]


@pytest.mark.parametrize(
    "text",
    ["Please move 250 to my savings.", "Pay 250 dollars.", "$1,250", "250 reais", "Grazie mille."],
)
def test_a_callers_amount_is_kept(text):
    assert said(Redactor(), text) == text


def test_keyed_digits_are_masked_wherever_they_come_back():
    redactor = Redactor()
    assert said(redactor, "7291#", "keys") == "••••#"
    arguments = {"request": "PIN 7 2 9 1", "pin": 7291, "cards": [4111111111111111], "amount": 12.5}
    event = redactor.event({"t": 7291, "type": "tool_started", "arguments": arguments})
    assert event["t"] == 7291
    assert json.dumps(event["arguments"]) == json.dumps(
        {"request": f"PIN {MASK}", "pin": MASK, "cards": [MASK], "amount": 12.5}
    )


def test_an_id_among_the_parameters_is_kept_whatever_digits_it_holds():
    sid = "CA9f123456789012ab" + "c" * 16
    parameters = {"call_sid": sid, "card": "4111111111111111"}
    assert Redactor().parameters(parameters) == {"call_sid": sid, "card": "[redacted]"}


@pytest.mark.parametrize(("kind", "said"), [("caller", "two four six eight"), ("keys", "24")])
def test_an_intervention_that_quotes_the_caller_is_masked_as_their_turn_was(kind, said):
    redactor = Redactor()
    masked = redactor.event({"type": kind, "text": said})["text"]
    assert masked != said
    assert redactor.event({"type": "intervention", "text": said})["text"] == masked
