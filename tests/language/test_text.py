import pytest

from holdless.language import language_for, words_of
from holdless.language.linear import Example, LinearModel, ngrams


@pytest.mark.parametrize(
    ("tag", "text", "words"),
    [
        ("en-GB", "I DON’T think it's been paid", "i do not think it has been paid"),
        ("en", "dont, thats Ana's", "do not that is ana s"),
        ("fr", "Qu'est-ce que j'ai reçu ?", "qu est ce que j ai recu"),
        ("de", "Größe, geht's?", "grosse geht es"),
        ("hi", "हाँ, ठीक है।", "हाँ ठीक है"),
    ],
)
def test_words_match_however_they_were_written(tag, text, words):
    assert language_for(tag).words(text) == words.split()


def test_the_subject_is_the_stems_that_carry_meaning():
    english = language_for("en")
    assert english.subject("Please replace my cards") == english.subject("a replacement card")


def test_a_fitted_model_reads_new_text_and_survives_being_stored(tmp_path):
    labelled = {"yes please": "yes", "yes do": "yes", "no thanks": "no", "no do not": "no"}
    examples = [Example(ngrams(words_of(text)), label) for text, label in labelled.items()]
    LinearModel.fit(examples).save(tmp_path / "weights.npz")
    model = LinearModel.load(tmp_path / "weights.npz")
    assert model.probabilities(ngrams(["yes", "indeed"]))["yes"] > 0.8
    assert model.probabilities(ngrams(["no", "way"]))["no"] > 0.8
