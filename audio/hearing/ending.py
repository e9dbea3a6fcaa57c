"""Judges from the words, and how the voice stopped, whether a turn is over."""

import re
from enum import Enum
from itertools import takewhile

from audio.hearing.stops import Stop
from holdless.language import Words, fold, words_of
from holdless.language.hearing import WordLists

_CARD_DIGITS = 16
_TRAILS_OFF = ("...", "…", "-", "–", "—", ",", ":", ";")
_SENTENCE_END = re.compile(r"[.?!]\s+")
_AMOUNT_OR_TIME = re.compile(r"([$€£]\s?[\d.,]+|\d\s?[$€£%]|\d:\d\d)\W*$")


class Ending(Enum):
    FINISHED = "finished"
    DOUBTFUL = "doubtful"
    UNFINISHED = "unfinished"
    PARTIAL = "partial"
    """A detail is known to lack its end."""


def narrow_question(question: str | None, lists: WordLists) -> list[str]:
    """The words of a question that a fragment can answer, which "How can I help?" is not."""
    asked = lists.words(question or "")
    return [] if lists.open_questions.occur_in(asked) else asked


def judge_ending(text: str, lists: WordLists, asked: list[str], stop: Stop) -> Ending:
    ending = _by_words(text, lists, asked)
    words = lists.words(text)
    leads_in = not asked and "?" not in text and _made_of(words, lists.openers)
    if len(words) <= 2 and _made_of(words, lists.whole) and not leads_in:
        outweighs = Stop.CHOPPED
    else:
        outweighs = Stop.ABRUPT if ending is Ending.DOUBTFUL else Stop.BROKEN
    return Ending.UNFINISHED if stop >= outweighs else ending


def _by_words(text: str, lists: WordLists, asked: list[str]) -> Ending:
    words = lists.words(text)
    if _made_of(words, lists.whole):
        return Ending.FINISHED
    if _made_of(words, lists.greetings, lists.whole):
        return Ending.FINISHED if "?" in text else Ending.DOUBTFUL
    if text.endswith(_TRAILS_OFF):
        return Ending.UNFINISHED
    if lists.closers.end(words):
        return Ending.FINISHED
    if _is_number(words[-1], lists):
        return _after_number(text, words, asked, lists)
    sentence = lists.words(_SENTENCE_END.split(text)[-1]) or words
    if _needs_more(sentence, asked, lists) or _ends_contracted(text, words, lists):
        return Ending.UNFINISHED
    return Ending.FINISHED if asked or text.endswith("?") else _unprompted(words, lists)


def _needs_more(sentence: list[str], asked: list[str], lists: WordLists) -> bool:
    *before, last = sentence
    if last in lists.determiners or lists.dangling.end(sentence):
        return True
    in_question = _asks_about_something(before, lists)
    if last in lists.stranded:
        return not in_question
    if last in lists.auxiliaries:
        short_answer = len(sentence) <= 4 and (bool(asked) or sentence[0] in lists.whole)
        begins_question = sentence[0] in lists.question_words
        return not (in_question or (short_answer and len(before) > 0 and not begins_question))
    if last in lists.verbs:
        as_noun_or_passive = lists.determiners.end(before) or lists.copulas.end(before)
        in_question |= sentence[0] in lists.copulas
        return not (as_noun_or_passive or in_question or last in asked)
    return last in lists.modifiers and last not in asked and not (asked and len(sentence) <= 2)


def _asks_about_something(words: list[str], lists: WordLists) -> bool:
    """ "What my balance" may end with "is", and "how much money" may not."""
    has_subject = not lists.subjects or any(
        each.occur_in(words[1:]) for each in (lists.subjects, lists.determiners)
    )
    return has_subject and lists.question_words.occur_in(words[:-1])


def _unprompted(words: list[str], lists: WordLists) -> Ending:
    """With no question to answer, a name or a noun alone is only the start of a request."""
    if any(lists.introductions.end(words[:-length]) for length in (1, 2, 3)):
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
    if lists.four_digits.occur_in([*asked, *before[-5:]]):
        return Ending.FINISHED if digits == 4 else Ending.UNFINISHED
    if lists.before_whole_number.end(before) and len(number) == 1 and digits <= 2:
        return Ending.DOUBTFUL
    if asked and not before and digits <= 2 and not lists.asks_for_digits.occur_in(asked):
        return Ending.DOUBTFUL
    return Ending.UNFINISHED


def _is_number(word: str, lists: WordLists) -> bool:
    return word[-1].isdigit() or word in lists.numbers


def _ends_contracted(text: str, words: list[str], lists: WordLists) -> bool:
    """ "Yes I am" is a sentence, and "yes I'm" is not."""
    last = words[-1]
    spelled_out = last in lists.auxiliaries and [fold(last)] != words_of(text)[-1:]
    return spelled_out and not lists.language.negates(last)


def _made_of(words: list[str], *lists: Words) -> bool:
    start = 0
    while length := max(each.length_at(words, start) for each in lists):
        start += length
    return start == len(words)
