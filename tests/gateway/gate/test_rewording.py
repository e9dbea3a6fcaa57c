import pytest

from gateway.gate.rewording import fault_in
from gateway.gate.stream import result_sentences
from gateway.gate.types import Situation

SLOTS = '{"slots": [{"day": "tomorrow", "time": "15:00"}, {"day": "tomorrow", "time": "09:30"}]}'


def fault(text, *results, language="en", **situation):
    return fault_in(result_sentences(text, language), results, language, Situation(**situation))


@pytest.mark.parametrize(
    ("result", "text"),
    [
        (SLOTS, "I'm afraid there are no evening times. Would tomorrow at 3 work?"),
        (SLOTS, "There is some room tomorrow."),
        ('{"balance": 1204.37}', "You have $1,204.37."),
        ('{"status": "confirmed", "error": null}', "Your table is booked."),
        ('{"status": "declined"}', "Sorry, the payment didn't go through."),
        ('{"status": "unavailable", "next": "16:00"}', "How about 4 pm instead?"),
        ("I booked the room, but there is no parking.", "There are no parking spaces."),
        ("I could not get 7 pm. I booked 8 pm.", "You're booked for 8 pm."),
        ("[]", "I couldn't find any orders."),
    ],
)
def test_a_right_rewording_passes(result, text):
    assert fault(text, result) is None


def test_a_figure_that_nobody_gave_is_named():
    assert "$22" in fault("The fee is $22.", '{"fee": 10}')
    assert fault("The fee is $22.", '{"fee": 10}', turn="Is the fee $22?") is None


@pytest.mark.parametrize(
    "result",
    [
        '{"status": "declined"}',
        '{"success": false}',
        '{"error": "no funds"}',
        '{"status": "not_paid"}',
        "The payment was declined.",
        "[timed out]",
    ],
)
@pytest.mark.parametrize(
    "text", ["Your bill has been paid.", "Your bill looks fine.", "Anything else?"]
)
def test_a_failure_must_be_told_as_one(result, text):
    assert "result says that it failed" in fault(text, result)


@pytest.mark.parametrize("result", ['{"status": "done"}', '{"ok": true}', "I have paid the bill."])
def test_a_success_must_not_be_told_as_a_failure(result):
    assert "it succeeded" in fault("Sorry, the payment failed.", result)


def test_a_status_in_english_counts_in_any_language():
    assert fault("Votre facture a été payée.", '{"status": "declined"}', language="fr")
    assert fault("Le paiement a été refusé.", '{"status": "declined"}', language="fr") is None


def test_of_a_success_and_a_failure_either_may_be_told():
    assert fault("Your bill has been paid.", '{"ok": true}', '{"ok": false}') is None


def test_a_rewording_must_have_something_of_a_result_in_prose():
    result = "Your balance is forty dollars."
    assert fault("You have $40.", result) is None
    assert fault("Your balance is low.", result) is None
    assert "does not tell" in fault("We open early.", result)
