import pytest

from audio.hearing.phantoms import first_of_repeats, without_phantoms

HINTS = ["balance", "debit card", "PIN", "transfer"]


@pytest.mark.parametrize(
    "text, said",
    [
        ("[BLANK_AUDIO]", ""),
        ("(music) ♪ la la ♪", ""),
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


@pytest.mark.parametrize(
    "text",
    [
        " you",
        "Thank you.",
        "Thanks for watching, please subscribe!",
        "Sottotitoli creati dalla comunità Amara.org",
        "Sous-titres réalisés par la communauté d’Amara.org",
        "Vielen Dank fürs Zuschauen.",
        "PIN.",
        "Balance, debit card, PIN, transfer.",
    ],
)
def test_a_whole_phantom_or_the_hints_are_erased_only_if_the_voice_was_doubtful(text):
    assert without_phantoms(text, faint=True, hints=HINTS) == ""
    assert without_phantoms(text, faint=False, hints=HINTS) == text.strip()


@pytest.mark.parametrize(
    "text",
    [
        "Yes.",
        "Please subscribe me to the newsletter.",
        "Please subscribe me.",
        "I want subtitles by default.",
        "Thanks for watching my dog.",
        "Gracias por ver mi caso.",
        "I need my balance, debit card, PIN.",
    ],
)
@pytest.mark.parametrize("faint", [True, False])
def test_a_sentence_that_only_holds_a_phantom_or_the_hints_is_a_turn(text, faint):
    assert without_phantoms(text, faint=faint, hints=HINTS) == text


@pytest.mark.parametrize(
    "text, first",
    [("Yes. Yes.", "Yes."), ("Freeze it, freeze it.", "Freeze it"), ("Yes. Yes please.", None)],
)
def test_a_text_that_only_repeats_itself_is_noticed(text, first):
    assert first_of_repeats(text) == first


@pytest.mark.parametrize("text, seconds", [("Thank you.", 0.3), ("Thanks for watching!", 1.0)])
def test_a_phantom_is_erased_if_the_voice_was_too_short_to_have_said_it(text, seconds):
    assert without_phantoms(text, faint=False, seconds=seconds) == text
    assert without_phantoms(text, faint=False, seconds=seconds / 2) == ""
