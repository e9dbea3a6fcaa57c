import pytest

from holdless.language.clauses import split_clauses
from holdless.language.cues import cues_for
from holdless.language.text import related


@pytest.mark.parametrize(
    ("language", "text", "gists"),
    [
        ("en", "Hi, pay Mr. Lee and check my balance", ["pay Mr. Lee", "check my balance"]),
        ("en", "Move it between savings and checking", ["Move it between savings and checking"]),
        ("it", "La carta è rubata e voglio il saldo", ["La carta è rubata", "voglio il saldo"]),
        ("pt", "Qual é o saldo e pague a luz", ["Qual é o saldo", "pague a luz"]),
        ("fr", "Je m'appelle Anne Roy et j'ai perdu ma carte", ["j'ai perdu ma carte"]),
        ("fr", "Bonjour, bloquez ma carte et payez EDF", ["bloquez ma carte", "payez EDF"]),
        ("de", "Guten Tag, Karte sperren und Miete zahlen", ["Karte sperren", "Miete zahlen"]),
        ("nl", "Hallo, blokkeer en betaal", ["Hallo,", "blokkeer en betaal"]),
    ],
)
def test_a_turn_is_taken_apart_into_what_it_asks(language, text, gists):
    assert [each.gist for each in split_clauses(text, cues_for(language)) if each.gist] == gists


@pytest.mark.parametrize(
    ("language", "refusal", "complaint"),
    [
        ("en", "I don't want a new card.", "My card doesn't work."),
        ("fr", "Je ne veux pas de nouvelle carte.", "Ma carte ne marche pas."),
        ("fr", "Ne bloquez pas ma carte.", "Je ne trouve pas ma carte."),
        ("de", "Ich möchte keine neue Karte.", "Meine Karte funktioniert nicht."),
        ("de", "Bitte sperren Sie die Karte nicht.", "Ich finde meine Karte nicht."),
    ],
)
def test_a_refusal_is_told_from_a_complaint(language, refusal, complaint):
    cues = cues_for(language)
    assert cues.refusal.search(cues.words(refusal))
    assert not cues.refusal.search(cues.words(complaint))


def test_a_derived_word_is_related_and_a_longer_one_is_not():
    assert related(["pay", "car", "verif", "i"], ["payment", "card", "verifi", "item"]) == {
        "pay",
        "verif",
    }
