import pytest

from fitting.turns.scores import on_hard_cases, rates, unpunctuated
from holdless.language.consent import Consent, Verdict, has_yes, read_consent
from holdless.language.folders import CODES

CARD = "Shall I cancel your debit card and send you a new one?"
MOVE = "Shall I move $200 from checking to savings on March 3rd?"


def verdicts(reply, read_back, tag="en"):
    return {read_consent(text, read_back, tag).verdict for text in (reply, unpunctuated(reply))}


@pytest.mark.parametrize(
    ("reply", "read_back"),
    [
        ("Yes, that is fine.", CARD),
        ("Yeah, that would be great.", CARD),
        ("Okay.", CARD),
        ("y", CARD),
        ("Sure, why not?", CARD),
        ("Yes, cancel it.", CARD),
        ("Okay, cancel my card.", CARD),
        ("Yes, move it.", MOVE),
        ("Yes, two hundred dollars.", MOVE),
        ("Yes, to savings.", MOVE),
    ],
)
def test_a_yes_may_repeat_the_read_back(reply, read_back):
    assert verdicts(reply, read_back) == {Verdict.YES}
    assert read_consent(reply, read_back, "en").question == ""


@pytest.mark.parametrize(
    ("reply", "question"),
    [
        ("Yes. What's their address?", "What's their address?"),
        ("yes that's right when will it arrive", "when will it arrive"),
        ("Fine.Can I have the phone number?", "Can I have the phone number?"),
        ("Yes, that's fine. How much is it?", "How much is it?"),
        ("Yes, and also check my balance.", "and also check my balance."),
    ],
)
def test_what_comes_with_a_yes_is_kept(reply, question):
    assert read_consent(reply, CARD, "en") == Consent(Verdict.YES, question)


@pytest.mark.parametrize(
    ("reply", "read_back"),
    [
        ("Okay, how much would that cost?", CARD),
        ("Yeah, is it free?", CARD),
        ("Yes, if it's free.", CARD),
        ("Yes, but only next month.", CARD),
        ("Yes, I have it right here.", CARD),
        ("Yes, the credit card.", CARD),
        ("Yes, can you send it to my mother?", CARD),
        ("No, Friday.", MOVE),
        ("Yes, Friday.", MOVE),
        ("Yes, 300.", MOVE),
        ("Yes, 200 euros.", MOVE),
        ("Yes. What about April 3rd?", MOVE),
        ("yes " * 200 + "but no", MOVE),
    ],
)
def test_a_reply_with_content_is_passed_on(reply, read_back):
    assert verdicts(reply, read_back) == {Verdict.OTHER}


@pytest.mark.parametrize(
    ("reply", "read_back"),
    [
        ("Okay, cancel my request.", CARD),
        ("Okay, cancel that.", CARD),
        ("Yes, cancel the order.", CARD),
        ("Yes, cancel it.", MOVE),
        ("Yes, from savings.", MOVE),
        ("Yes, no.", MOVE),
        ("Okay, wait.", MOVE),
        ("I'm good.", CARD),
        ("You tell me.", CARD),
        ("That's okay.", CARD),
    ],
)
def test_backing_out_or_turning_round_is_no_yes(reply, read_back):
    assert Verdict.YES not in verdicts(reply, read_back)


@pytest.mark.parametrize("reply", ["No.", "No thanks.", "No, don't.", "Never mind.", "n"])
def test_a_plain_refusal_is_a_no(reply):
    assert verdicts(reply, CARD) == {Verdict.NO}


@pytest.mark.parametrize("reply", ["Hmm.", "Maybe.", "I guess.", "Yes?", "Yes...", "Mm-hm.", ""])
def test_a_reply_with_neither_is_unclear(reply):
    assert read_consent(reply, CARD, "en").verdict is Verdict.UNCLEAR


@pytest.mark.parametrize(
    ("tag", "offer"),
    [
        ("en", "Press 1 to confirm, or 2 to stop."),
        ("es", "Pulse 1 para confirmar, o 2 para salir."),
        ("it", "Prema 1 per confermare, o 2 per uscire."),
        ("pt", "Digite 1 para confirmar, ou 2 para sair."),
        ("fr", "Tapez 1 pour confirmer, ou 2 pour quitter."),
        ("de", "Drücken Sie die 1 zum Bestätigen, sonst die 2."),
    ],
)
def test_a_key_is_a_yes_only_if_the_read_back_offers_it(tag, offer):
    assert read_consent("1#", offer, tag).verdict is Verdict.YES
    assert read_consent("2", offer, tag).verdict is not Verdict.YES
    assert read_consent("1", "1?", tag).verdict is not Verdict.YES


@pytest.mark.parametrize(
    ("reply", "agrees"),
    [("si", True), ("si por favor", True), ("Sí, págala.", True), ("Sí, si hay saldo.", False)],
)
def test_the_spanish_if_is_not_its_yes(reply, agrees):
    assert (read_consent(reply, "¿Pago la factura?", "es-MX").verdict is Verdict.YES) is agrees


@pytest.mark.parametrize("code", CODES)
def test_the_rates_on_hard_cases_hold(code):
    found = rates(on_hard_cases(code))
    assert has_yes(code)
    for measure in ("refusals and changes kept from writing", "plain yeses taken"):
        count, wrong = found[measure]
        assert len(wrong) <= count * 0.04, wrong


def test_an_unknown_language_has_no_yes():
    assert not has_yes("tlh")
    assert read_consent("Yes.", CARD, "tlh") == Consent(Verdict.OTHER)


@pytest.mark.parametrize(
    "reply", ["Yes, sorry about that.", "Perfect, see you then.", "Yes, if you wouldn't mind."]
)
def test_a_courtesy_after_a_yes_changes_nothing(reply):
    assert verdicts(reply, MOVE) == {Verdict.YES}
    assert read_consent(reply, MOVE, "en").question == ""


@pytest.mark.parametrize(
    "reply",
    [
        "Yes, sorry about that, the other one.",
        "Yes, sorry to cancel.",
        "Yes, I'm afraid I'm away.",
        "Yes, if you could use the joint account.",
        "Okay, sorry about that.",
        "Fine, have a nice day.",
    ],
)
def test_a_courtesy_hides_no_change_and_makes_no_yes(reply):
    assert Verdict.YES not in verdicts(reply, MOVE)


def test_leaving_things_as_they_are_is_a_no():
    assert verdicts("No, leave it as it is.", CARD) == {Verdict.NO}
