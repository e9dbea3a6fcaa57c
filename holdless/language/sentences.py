"""Reads what an agent's sentence does, with a model fitted on examples of each act."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import combinations, pairwise
from random import Random

from holdless.language.examples import Labelled, model_for
from holdless.language.folders import Language, language_for
from holdless.language.linear import Example, LinearModel, ngrams
from holdless.language.text import fold

ACTS = (
    "done",  # "Your card is blocked."
    "failed",  # "The payment was declined."
    "fact",  # "Your order is still pending."
    "promise",  # "Let me check."
    "stall",  # "Sure."
    "pending",  # "I'm waiting for the result."
    "reasoning",  # "The user wants a refund."
    "machinery",  # "I'll call the booking function."
    "ask",  # "Please confirm the date."
    "talk",  # "We open at nine."
)
LONGEST = 600
"""Characters of a sentence that are read."""

_CLAUSE_END = re.compile(r"[,;:](?!\d)|[—–…!?()]|\.(?!\w)|\s-\s|(?<=[a-z])\.(?=[A-Z])")


@lru_cache(maxsize=4096)
def acts_of(sentence: str, language: Language) -> Mapping[str, float]:
    """How likely each act is. In a language with no examples, none is."""
    model, acts = sentence_model(language), dict.fromkeys(ACTS, 0.0)
    return acts | model.probabilities(features(sentence, language)) if model else acts


def sentence_model(language: Language) -> LinearModel | None:
    """The first call reads the weights or fits them, so make it before any call is answered."""
    return model_for(language, "sentences", ACTS, fit)


def language_of(sentence: str, expected: Language) -> Language:
    """Small models slip into English, so English is read as such in any call."""
    english = language_for("en")

    def familiar(language: Language) -> float:
        model = sentence_model(language)
        words = language.words(sentence[:LONGEST], accents=True)
        return sum(word in model for word in words) / len(words) if model and words else 0

    slipped = expected.code != "en" and familiar(english) > max(0.7, familiar(expected) + 0.3)
    return english if slipped else expected


def named_in(text: str, group: str, language: Language) -> set[str]:
    """Which of the `actions` or `classes` a text names, such as `book` for "reservation"."""
    names = _names(group, language)
    return {names[stem] for stem in map(language.stem, language.words(text)) if stem in names}


def features(sentence: str, language: Language) -> set[str]:
    """The words and their frame, in which "it has been booked" is like "it has been paid"."""
    keys = ("grammar", "adverbs", "conditions", "contrasts")
    grammar, adverbs, conditions, contrasts = (
        language.listed("sentences", key, accents=True) for key in keys
    )
    words: list[str] = []
    frame = ["^"]
    for clause in _CLAUSE_END.split(sentence[:LONGEST]):
        scope = ""
        for word in language.words(clause, accents=True):
            word = "0" if any(map(str.isdigit, word)) else word
            words.append(scope + word)
            if word not in adverbs:
                frame.append(scope + (word if word in grammar else _shape(word, language)))
            if word in conditions or word in contrasts:
                scope = "if>" if word in conditions else ""
            elif word in language.listed("words", "negation"):
                scope = scope or "not>"
        if frame[-1] not in ("^", ","):
            frame.append(",")
    frame[-1:] = ["$"]
    classes = sorted({each for each in frame if re.search(r"\w:", each)})[:12]
    return {f"~{each}" for each in frame}.union(
        ngrams(words),
        ("~" + " ".join(pair) for pair in pairwise(frame)),
        ("~" + " ".join(frame[start : start + 3]) for start in range(len(frame) - 2)),
        map("&".join, combinations(classes, 2)),
        (f"^{frame[1]}&{each}" for each in classes),
        (f"/{word[:5]}" for word in words if len(word) > 4 and ">" not in word),
        [f"length {len(words).bit_length()}", f"classes {min(len(classes), 3)}"],
    )


def fit(language: Language, examples: list[Labelled]) -> LinearModel:
    """Fits on a sample of each template's sentences, alone and beside a clause that says little."""
    random = Random(0)
    kept = [each for each in examples if random.random() < 2 * each.weight]
    stalls, talk = ([e.text for e in kept if e.label == act] for act in ("stall", "talk"))
    rows = []
    for each in kept:
        # A short sentence has few features to share the penalty, so it needs more weight.
        shortness = (12 if each.label in ("stall", "promise") else 3) / (each.text.count(" ") + 1)
        weight = max(0.5, each.weight, shortness if each.text.count(" ") < 4 else 0)
        rows.append(Example(features(each.text, language), each.label, weight))
        company = stalls if each.label in ("stall", "fact") else random.choice((stalls, talk))
        if company and random.random() < 0.5:
            shape = random.choice(("{1}, {0}", "{1}, {0}", "{0}, {1}"))
            text = shape.format(each.text, random.choice(company))
            rows.append(Example(features(text, language), each.label, 0.25))
    return LinearModel.fit(
        rows, least=1 + len(rows) // 6000, penalty=min(3, len(rows) / 5000), steps=60
    )


def _shape(word: str, language: Language) -> str:
    stem = language.stem(fold(word))
    name = "action" if stem in _names("actions", language) else ""
    return f"{_names('classes', language).get(stem, name)}:{word[len(stem) :][-3:]}"


@cache
def _names(group: str, language: Language) -> dict[str, str]:
    lists = language.table("sentences").get(group, {}).items()
    return {language.stem(word): name for name, text in lists for word in language.words(text)}
