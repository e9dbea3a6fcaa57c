"""Judges from the words, and how the voice stopped, whether a turn is over."""

import re
from enum import Enum
from itertools import takewhile

from audio.hearing.stops import Stop
from audio.hearing.words import Entries, WordLists, words_of

_LONGEST_PHRASE = 4
_CARD_DIGITS = 16
_TRAILS_OFF = ("...", "…", "-", "–", "—", ",", ":", ";")
_SENTENCE_END = re.compile(r"[.?!]\s+")
_AMOUNT_OR_TIME = re.compile(r"([$€£]\s?[\d.,]+|\d\s?[$€£%]|\d:\d\d)\W*$")
_FOUR_DIGITS = re.compile(
    r"\b(end(s|ing)? (in|with)|(last|últimos|ultime) (four|4|quatro|cuatro|quattro)"
    r"|(four|4) digit"
    r"|final|termina(d[oa])? (em|en|con)|finisce (con|in))\b"
)


class Ending(Enum):
    FINISHED = "finished"
    DOUBTFUL = "doubtful"
    UNFINISHED = "unfinished"


def narrow_question(question: str | None, lists: WordLists) -> list[str]:
    """The words of a question that a fragment can answer, which "How can I help?" is not."""
    asked = words_of(question or "")
    return [] if _contains(asked, lists.open_questions) else asked


def judge_ending(text: str, lists: WordLists, asked: list[str], stop: Stop) -> Ending:
    ending = _by_words(text, lists, asked)
    words = words_of(text)
    leads_in = not asked and "?" not in text and _made_of(words, lists.openers)
    if len(words) <= 2 and _made_of(words, lists.whole) and not leads_in:
        outweighs = Stop.CHOPPED
    else:
        outweighs = Stop.ABRUPT if ending is Ending.DOUBTFUL else Stop.BROKEN
    return Ending.UNFINISHED if stop >= outweighs else ending


def _by_words(text: str, lists: WordLists, asked: list[str]) -> Ending:
    words = words_of(text)
    if _made_of(words, lists.whole):
        return Ending.FINISHED
    if _made_of(words, lists.greetings | lists.whole):
        return Ending.FINISHED if "?" in text else Ending.DOUBTFUL
    if text.endswith(_TRAILS_OFF):
        return Ending.UNFINISHED
    if _ends_with(words, lists.closers):
        return Ending.FINISHED
    if _is_number(words[-1], lists):
        return _after_number(text, words, asked, lists)
    sentence = words_of(_SENTENCE_END.split(text)[-1]) or words
    if _needs_more(sentence, asked, lists):
        return Ending.UNFINISHED
    return Ending.FINISHED if asked or text.endswith("?") else _unprompted(words, lists)


def _needs_more(sentence: list[str], asked: list[str], lists: WordLists) -> bool:
    *before, last = sentence
    if last in lists.determiners or _ends_with(sentence, lists.dangling):
        return True
    in_question = _asks_about_something(before, lists)
    if last in lists.stranded:
        return not in_question
    if last in lists.auxiliaries:
        short_answer = len(sentence) <= 4 and (bool(asked) or sentence[0] in lists.whole)
        begins_question = sentence[0] in lists.question_words
        return not (in_question or (short_answer and len(before) > 0 and not begins_question))
    if last in lists.verbs:
        as_noun_or_passive = _ends_with(before, lists.determiners | lists.copulas)
        in_question |= sentence[0] in lists.copulas
        return not (as_noun_or_passive or in_question or last in asked)
    return last in lists.modifiers and last not in asked and not (asked and len(sentence) <= 2)


def _asks_about_something(words: list[str], lists: WordLists) -> bool:
    """ "What my balance" may end with "is", and "how much money" may not."""
    has_subject = not lists.subjects or _contains(words[1:], lists.subjects | lists.determiners)
    return has_subject and _contains(words[:-1], lists.question_words)


def _unprompted(words: list[str], lists: WordLists) -> Ending:
    """With no question to answer, a name or a noun alone is only the start of a request."""
    if any(_ends_with(words[:-length], lists.introductions) for length in (1, 2, 3)):
        return Ending.UNFINISHED
    if len(words) == 2 and words[0] in lists.determiners:
        return Ending.UNFINISHED
    return Ending.DOUBTFUL if len(words) == 1 else Ending.FINISHED


def _after_number(text: str, words: list[str], asked: list[str], lists: WordLists) -> Ending:
    """A number may be dictated in groups, so it is finished only if something says how long."""
    number = list(takewhile(lambda word: _is_number(word, lists), reversed(words)))
    before = words[: -len(number)]
    digits = sum(sum(map(str.isdigit, word)) or 1 for word in number)
    if _AMOUNT_OR_TIME.search(text) or digits >= _CARD_DIGITS or (before and text.endswith("?")):
        return Ending.FINISHED
    if _FOUR_DIGITS.search(" ".join([*asked, *before[-5:]])):
        return Ending.FINISHED if digits == 4 else Ending.UNFINISHED
    if _ends_with(before, lists.before_whole_number) and len(number) == 1 and digits <= 2:
        return Ending.DOUBTFUL
    if asked and not before and digits <= 2 and not _contains(asked, lists.asks_for_digits):
        return Ending.DOUBTFUL
    return Ending.UNFINISHED


def _is_number(word: str, lists: WordLists) -> bool:
    return word[-1].isdigit() or word in lists.numbers


def _ends_with(words: list[str], entries: Entries) -> bool:
    return any(" ".join(words[-size:]) in entries for size in range(1, _LONGEST_PHRASE + 1))


def _contains(words: list[str], entries: Entries) -> bool:
    return any(_ends_with(words[: end + 1], entries) for end in range(len(words)))


def _made_of(words: list[str], entries: Entries) -> bool:
    while words:
        sizes = range(_LONGEST_PHRASE, 0, -1)
        size = next((size for size in sizes if " ".join(words[:size]) in entries), 0)
        if not size:
            return False
        words = words[size:]
    return True
