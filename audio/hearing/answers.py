"""Judges whether a detail that is being dictated is whole."""

import re

from audio.hearing.ending import Ending
from holdless.language.awaited import Awaited
from holdless.language.details import Detail, Setting, is_complete, read_answer
from holdless.language.hearing import WordLists
from holdless.language.turns import read_turn

_LAST_CHARACTERS = 300
_SHORTEST_QUESTION = 3
_LETTERS = re.compile(r"(?<![\w'’])[^\W\d_][\s,.-]+[^\W\d_]\W*$")
_INITIAL = re.compile(r"[,.]\s+[A-HJ-Z]\W*$")
_CLOCK = re.compile(r"\b[ap]\.?\s?m\W*$", re.IGNORECASE)
_YEAR = re.compile(r"\d{4}\W*$")


def judge_answer(
    text: str, awaited: Awaited, lists: WordLists, language: str, usual: Ending
) -> Ending:
    """`usual` is how the words would be judged if nothing were known of what they are."""
    text = text[-_LAST_CHARACTERS:]
    words = lists.words(text)
    asked = [] if awaited.confirmation else lists.words(awaited.question or "")
    detail = awaited.likely_detail(language)
    is_noun = lists.determiners.end(words[:-1])  # "On the dot."
    if detail is None and not is_noun and (lists.within_email.occur_in(words) or "@" in text):
        detail = Detail("email")
    spelling = lists.asks_for_spelling.occur_in(asked) or lists.within_spelling.occur_in(words)
    address = lists.asks_for_address.occur_in(asked) or lists.within_address.occur_in(words)
    address |= lists.streets.end(words) and any(map(lists.is_number_anywhere, words[-5:]))
    if text.endswith("?") and len(words) >= _SHORTEST_QUESTION:
        return usual
    if detail is None and not (spelling or address):
        is_letter = len(words) == 1 == len(words[0]) and words[0].isascii() and words[0].isalpha()
        spells = _ends_in_letters(text) or (is_letter and words[0] not in asked)
        return Ending.UNFINISHED if spells else usual
    if spelling and (len(words) == 1 or _ends_in_letters(text)):  # "Why" may be the letter.
        return Ending.UNFINISHED
    if not any(map(lists.is_number_anywhere, words)) and read_turn(text, language).act.bare:
        return usual
    if detail is not None and not is_complete(text, detail, language):
        return Ending.PARTIAL
    if detail is None or detail.kind in ("name", "text"):
        return _without_known_end(text, detail, usual, dictated=spelling or address)
    return _of_known_shape(text, detail, Setting(language, said=awaited.preamble), lists, usual)


def _without_known_end(
    text: str, detail: Detail | None, usual: Ending, *, dictated: bool
) -> Ending:
    if dictated or _ends_in_letters(text):
        return Ending.UNFINISHED
    may_go_on = detail is not None and (detail.kind == "text" or len(text.split()) == 1)
    return Ending.DOUBTFUL if may_go_on and usual is Ending.FINISHED else usual


def _of_known_shape(
    text: str, detail: Detail, setting: Setting, lists: WordLists, usual: Ending
) -> Ending:
    last = lists.words(text)[-1]
    ends_in_value = lists.is_number_anywhere(last) or detail.kind in ("email", "postcode")
    goes_on = text.endswith((",", "...", "…", "-")) and not detail.length
    if usual is Ending.FINISHED or not ends_in_value or goes_on or last in lists.dangling:
        return usual
    if read_answer(text, detail, setting).value is None:
        return usual
    if detail.kind in ("amount", "date", "time"):  # "Ten" may yet be "ten thirty".
        return Ending.DOUBTFUL
    if detail.kind == "birth_date":
        return Ending.FINISHED if _YEAR.search(text) else usual
    return usual if detail.kind == "digits" and not detail.length else Ending.FINISHED


def _ends_in_letters(text: str) -> bool:
    return bool(_LETTERS.search(text) or _INITIAL.search(text)) and not _CLOCK.search(text)
