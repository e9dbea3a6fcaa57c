import pytest

from holdless.language.acceptance import accepts
from holdless.language.phrases import phrases_for


@pytest.mark.parametrize(
    ("language", "reply", "accepted"),
    [
        ("en", "Go ahead.", True),
        ("en", "Yes, put her through, please.", True),
        ("en", "Yes, I'll take it.", True),
        ("en", "No, I'm with a patient.", False),
        ("en", "Okay, take a message.", None),
        ("en", "Yes, in five minutes.", None),
        ("en", "Yes, but not now.", None),
        ("en", "Yes, hello?", None),
        ("de", "Ja, stellen Sie durch.", True),
        ("es", "No, ahora no puedo.", False),
        ("fr", "Oui, passez-le-moi.", True),
        ("it", "Sì, me lo passi.", True),
        ("pt", "Sim, pode passar.", True),
    ],
)
def test_a_call_is_taken_only_on_a_yes_with_no_reservation(language, reply, accepted):
    assert accepts(reply, phrases_for(language).briefing_question[0], language) is accepted
