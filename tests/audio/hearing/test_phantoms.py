import pytest

from audio.hearing.phantoms import first_of_repeats, without_phantoms

HINTS = ["balance", "debit card", "PIN", "transfer"]


@pytest.mark.parametrize(
    "text, said",
    [
        ("[BLANK_AUDIO]", ""),
        ("(music) ♪ la la ♪", ""),
        (" you", ""),
        ("Sottotitoli creati dalla comunità Amara.org", ""),
        ("Balance, debit card, PIN, transfer.", ""),
        ("[cough] I lost my card.", "I lost my card."),
        ("I lost it. " * 9, "I lost it."),
    ],
)
def test_what_nobody_said_is_removed(text, said):
    assert without_phantoms(text, faint=False, hints=HINTS) == said


@pytest.mark.parametrize(
    "text",
    [
        "Thank you.",
        "Balance.",
        "No, no, no.",
        "(415) 555 0100",
        "four one one one one one one one",
        "0 0 0 0 0 0",
        "Thanks for watching my account for fraud, but that payment was mine.",
    ],
)
def test_what_a_caller_may_well_say_is_kept(text):
    assert without_phantoms(text, faint=False, hints=HINTS) == text


@pytest.mark.parametrize("text, said", [("Thank you.", ""), ("PIN.", ""), ("Yes.", "Yes.")])
def test_a_doubtful_voice_gives_no_courtesy_or_hint(text, said):
    assert without_phantoms(text, faint=True, hints=HINTS) == said


@pytest.mark.parametrize(
    "text, first",
    [("Yes. Yes.", "Yes."), ("Freeze it, freeze it.", "Freeze it"), ("Yes. Yes please.", None)],
)
def test_a_text_that_only_repeats_itself_is_noticed(text, first):
    assert first_of_repeats(text) == first
