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


def started(redactor, **arguments):
    return redactor.event({"type": "tool_started", "arguments": arguments})["arguments"]


@pytest.mark.parametrize(
    ("asked", "frame", "spelling"),
    [
        ("", "Yes of course, my PIN number is {}", "5921"),
        ("", "{}", "five nine two one"),
        ("What is your PIN?", "Let me think, I believe that it is {} these days", "59 21"),
        ("", "Sí, claro que sí, mi clave es {}.", "cinco nueve dos uno"),
        ("", "Ja, natürlich, meine Geheimzahl ist {}.", "fünf neun zwei eins"),
        ("Votre code secret ?", "Alors je crois bien que c'est {}", "cinquante-neuf vingt et un"),
        ("", "Certo, il mio codice segreto è {}", "cinque nove due uno"),
        ("", "Claro que sim, a minha senha é {}", "cinco nove dois um"),
    ],
)
def test_a_code_is_remembered_by_its_value(asked, frame, spelling):
    redactor = Redactor()
    said(redactor, asked, "question")
    assert said(redactor, frame.format(spelling)) == frame.format(MASK)
    assert started(redactor, a="5921", b=5921, c="It is five nine twenty-one.") == {
        "a": MASK,
        "b": MASK,
        "c": f"It is {MASK}.",
    }


def test_a_card_given_in_four_ordinary_sentences_leaves_no_group():
    redactor = Redactor()
    turns = {
        "Sure, I have the card here and it opens with {}": "4539",
        "and after that I am seeing {} on it": "one four eight eight",
        "Okay so the third lot would be {} I think": "0343",
        "and the whole thing ends with {}, thank you": "6467",
    }
    for frame, group in turns.items():
        assert said(redactor, frame.format(group)) == frame.format(MASK)
        said(redactor, "Go on.", "reply")
    assert started(redactor, card="4539148803436467", half="45391488", last=6467) == dict.fromkeys(
        ("card", "half", "last"), MASK
    )


@pytest.mark.parametrize(
    ("asked", "answer", "kind", "argument", "result"),
    [
        ("", "2 November 1972", "caller", "1972-11-02", "Born on 2 November 1972."),
        ("Which year?", "1972", "caller", "1972-11-02", "That was 1972."),
        ("How much would you like to pay?", "250", "caller", 250, "I paid 250."),
        ("How much would you like to pay?", "250", "keys", 250, "I paid 250."),
        ("", "Put 250 dollars on my card", "caller", 250, "$1,250.00, 2026-12-25, 2027-01-25."),
        ("", "Freeze the card ending in 4421", "caller", "4421", "I froze 4421."),
    ],
)
def test_amounts_and_dates_stay_whole(asked, answer, kind, argument, result):
    redactor = Redactor()
    said(redactor, asked, "question")
    assert said(redactor, answer, kind) == (answer if kind == "caller" else "•••")
    assert started(redactor, given=argument) == {"given": argument}
    assert said(redactor, result, "result") == result


def test_a_masked_value_leaves_an_equal_amount_or_year_alone():
    redactor = Redactor()
    said(redactor, "My PIN is 1972.")
    whole = {"amount": 1972, "born": "1972-11-02", "paid": "I paid $1,972."}
    assert started(redactor, **whole) == whole


def exchange(*messages, **more):
    roles = ("assistant", "user")
    listed = [{"role": roles[at % 2], "content": text} for at, text in enumerate(messages)]
    return {"t": 1, "type": "model_exchange", "request": {"messages": listed}, **more}


@pytest.mark.parametrize(
    "event",
    [
        exchange("What is your PIN?", "7391", reply={"tool_calls": [{"pin": "7391"}]}),
        exchange("Hello.", "The caller said: my PIN is 7391", job="1", reply={"text": "7391?"}),
        {"t": 1, "type": "match", "text": "my PIN is 7391"},
    ],
)
def test_a_secret_in_a_draft_that_never_became_a_turn_is_masked(event):
    redactor = Redactor()
    redactor.event({"t": 0, "type": "caller_started"})
    assert "7391" not in json.dumps(redactor.event(event))


def test_a_secret_is_masked_wherever_a_later_event_repeats_it():
    redactor = Redactor()
    history = exchange("Hello.", "It is 7391, I think, or near it.", "And?", "That is all.")
    redactor.event(history)
    said(redactor, "My PIN is 7391.")
    for event in (
        history,
        {"t": 1, "type": "tool_ended", "result": {"rows": [{"pin": 7391}]}},
        {"t": 1, "type": "intervention", "instead": "You said seven three nine one."},
        {"t": 1, "type": "job_ended", "writes": [{"summary": "Set the PIN to 7391"}]},
    ):
        assert MASK in json.dumps(redactor.event(event))
        assert "7391" not in json.dumps(redactor.event(event))
    links = {"t": 1, "type": "reply", "id": 7391, "because": [7391]}
    assert redactor.event(links) == links


def test_variables_keep_their_ids_and_lose_their_credentials():
    kept = {"id": "12345678-1234-1234-1234-123456789012", "pin_ok": True, "shopping": "list"}
    hidden = {"api_key": "k", "sessionToken": "t", "PIN": 1234}
    masked = Redactor().variables(kept | {"backends": [hidden]})
    assert masked == kept | {"backends": [dict.fromkeys(hidden, MASK)]}


def test_a_tool_s_credentials_are_masked_in_what_it_sets_and_returns():
    redactor, result = Redactor(), '{"name": "Ann", "accessToken": "opensesame", "pin_ok": true}'
    sets = {"session_token": "opensesame", "customer": "12345678-1234-1234-1234-123456789012"}
    ended = redactor.event({"t": 1, "type": "tool_ended", "result": result, "sets": sets})
    assert json.loads(ended["result"]) == {"name": "Ann", "accessToken": MASK, "pin_ok": True}
    assert ended["sets"] == sets | {"session_token": MASK}
    told = {"messages": [{"role": "tool", "content": result}]}
    for event in ({"type": "job_ended", "text": result}, exchange() | {"request": told}):
        assert "opensesame" not in json.dumps(redactor.event({"t": 1} | event))


@pytest.mark.parametrize("what", ["turn_replaced", "guardrail_failed"])
def test_a_turn_that_a_hook_had_ignored_is_masked_like_any_other(what):
    redactor = Redactor()
    redactor.event({"t": 0, "type": "question", "text": "What is your PIN?"})
    event = {"t": 1, "type": "intervention", "what": what, "text": "It is 7391."}
    masked = redactor.event(event | {"reason": "check raised KeyError ('7391')"})
    assert masked["text"] == f"It is {MASK}." and "7391" not in masked["reason"]
