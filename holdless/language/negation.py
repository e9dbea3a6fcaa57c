"""What a clause denies. Sentence embeddings hardly tell "I can breathe" from "I can't"."""

from holdless.language.folders import Language
from holdless.language.turns import Act, read_turn


def denied_in(clause: str, language: Language) -> set[str]:
    """For each negation, the stem of the next word that says what the clause is about."""
    negation, common = language.listed("words", "negation"), language.listed("words", "common")
    words, denied, denying = language.words(clause), set(), False
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word in negation:
            # In "no I have chest pain", the first word answers something else.
            answers = following in common and read_turn(word, language.code).act is Act.NO
            denying |= not (answers and word == words[0])
        elif denying and word not in common:
            denied.add(language.stem(word))
            denying = False
    return denied


def affirmed(sentence: str, language: Language) -> str:
    """The sentence without its negations."""
    negation = language.listed("words", "negation")
    kept = (
        " ".join(negation.removed_from(language.words(token))) if language.negates(token) else token
        for token in sentence.split()
    )
    return " ".join(filter(None, kept))
