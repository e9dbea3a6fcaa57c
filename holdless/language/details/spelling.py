"""Dictation piece by piece: words, letters however they are named, digits and marks."""

import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal

from holdless.language.conventions import (
    SHARED,
    Conventions,
    conventions_for,
    either,
    entries,
    unaccented,
)
from holdless.language.details.wording import is_ordinary, pattern
from holdless.language.numbers import number_words
from holdless.language.text import fold

_LETTER = r"[^\W\d_]"
_WORD = rf"{_LETTER}+(?:'{_LETTER}+)*"


@dataclass(frozen=True, slots=True)
class Piece:
    kind: Literal["word", "letters", "digits", "mark"]
    text: str
    start: int
    end: int
    otherwise: str = ""
    """For a word, the letter, digits or mark that it may name: "bravo", "twelve", "dot"."""


def pieces_of(text: str, language: str) -> list[Piece]:
    conventions, plain = conventions_for(language), unaccented(text)
    names, marks = _names(conventions), _marks(conventions)
    shape = (
        rf"(?P<named>{_WORD}),? (?:(?P<as_in>{{as_in}})|{{letter_for}}) (?P<example>{_WORD})"
        rf"|(?P<times>{{repeats}})[ -](?P<repeated>{_LETTER}+|[0-9])\b"
    )
    compound, single = (
        pattern(shape, language),
        pattern(rf"{either(marks)}\b|{_WORD}|[0-9]+|\S", language),
    )
    numbers = {each.start: each for each in number_words(text, conventions) if not each.ordinal}
    found: list[Piece] = []
    position = 0
    while match := single.search(plain, position):
        start, position = match.span()
        word = fold(match[0])
        if (long := compound.match(plain, start)) and (piece := _compound(long, conventions)):
            found.append(piece)
            position = piece.end
        elif word.isdecimal():
            found.append(Piece("digits", word, start, position))
        elif not word[:1].isalpha():
            found.append(Piece("mark", word, start, position))
        elif len(word) == 1 and (text[start].isascii() or not is_ordinary(word, conventions)):
            found.append(Piece("letters", text[start:position], start, position))
        elif (number := numbers.get(start)) and number.digits.isdecimal():
            position = max(position, number.end)
            found.append(Piece("word", text[start:position], start, position, number.digits))
        else:
            otherwise = marks.get(word) or names.get(word, "")
            found.append(Piece("word", text[start:position], start, position, otherwise))
    return found


def spelled(pieces: list[Piece], language: str) -> list[Piece]:
    """With each stretch of letters as one piece. "A-N-A R-U-I-Z" is two."""
    conventions, joined, index = conventions_for(language), [], 0
    while index < len(pieces):
        run = _run(pieces, index, conventions)
        if len(run) < 2:
            joined.append(pieces[index])
            index += 1
            continue
        letters = "".join(_letters(pieces[at]) for at in run)
        joined.append(replace(pieces[index], kind="letters", text=letters, end=pieces[run[-1]].end))
        index = run[-1] + 1
    return joined


def misheard_letters(language: str) -> dict[str, str]:
    """Ordinary words that a recogniser writes for a letter, each with that letter."""
    table = conventions_for(language).details.get("misheard_letters", {})
    return {word: letter for letter in table for word in entries(table[letter])}


def with_misheard_letters(text: str, language: str) -> str:
    """ "L as 6" is "L S 6", in an answer that can only be letters and digits. Places stay."""
    letters = misheard_letters(language)
    pieces = [each for each in pieces_of(text, language) if each.kind != "mark"]

    def is_dictated(piece: Piece) -> bool:
        return piece.kind != "word" or piece.text.isupper() or piece.otherwise in (".", "@")

    for before, piece, after in zip([None, *pieces], pieces, pieces[1:], strict=False):
        letter = letters.get(fold(piece.text))
        around = [before, after] if before else [after]
        is_among = all(map(is_dictated, around)) and any(e.kind == "letters" for e in around)
        if letter and is_among and (before or piece.text.istitle()):
            text = text[: piece.start] + letter.upper().ljust(len(piece.text)) + text[piece.end :]
    return text


def likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, fold(first)[:64], fold(second)[:64]).ratio()


def _run(pieces: list[Piece], start: int, conventions: Conventions) -> list[int]:
    def is_hyphen(at: int) -> bool:
        return 0 <= at < len(pieces) and pieces[at].text == "-"

    run: list[int] = []
    for at in range(start, min(len(pieces), start + 128)):
        piece = pieces[at]
        if run and piece.text in (",", ".", "-") and at == run[-1] + 1:
            is_in_address = at + 1 < len(pieces) and pieces[at + 1].start == piece.end
            if piece.text == "." and is_in_address and len(pieces[at + 1].text) > 1:
                break
            continue
        is_capitals = (
            piece.text.isupper()
            and len(piece.text) < 4
            and (is_hyphen(at - 1) or is_hyphen(at + 1))
        )
        if not (piece.kind == "letters" or piece.otherwise.isalpha() or is_capitals):
            break
        if run and is_hyphen(run[-1] - 1) and not is_hyphen(at - 1) and is_hyphen(at + 1):
            break
        run.append(at)

    # A word at either end is only a word: "oh, R-U-I-Z, I think".
    def is_word(at: int) -> bool:
        piece = pieces[at]
        after = pieces[at + 1] if at + 1 < len(pieces) else None
        leads_on = after and after.kind == "word" and after.text.islower() and not after.otherwise
        is_lone = len(piece.text) == piece.end - piece.start == 1 and not is_hyphen(at - 1)
        is_plain = piece.kind == "word" and not piece.text.isupper()
        return bool(is_plain or (is_lone and leads_on)) and is_ordinary(piece.text, conventions)

    if run and is_word(run[0]):
        return []
    if len(run) > 2 and is_word(run[-1]) and pieces[run[-2]].end + 1 != pieces[run[-1]].start:
        run.pop()
    sure = sum(pieces[at].kind == "letters" for at in run)
    if run and sure and pieces[run[0]].kind == "word" and sure == len(run) - 1 > 1:
        return []  # "Mike, M-I-K-E"
    return run if sure > 1 or len(run) > 2 else []


def _letters(piece: Piece) -> str:
    return piece.otherwise if piece.otherwise.isalpha() and not piece.text.isupper() else piece.text


def _compound(match: re.Match[str], conventions: Conventions) -> Piece | None:
    names = _names(conventions)
    if match["times"]:
        word, times = fold(match["repeated"]), conventions.named("repeats")[fold(match["times"])]
        numbers = number_words(word, conventions)
        one = word if len(word) == 1 else numbers[0].digits if numbers else names.get(word, "")
        kind: Literal["digits", "letters"] = "digits" if one.isdecimal() else "letters"
        return Piece(kind, one * times, *match.span()) if len(one) == 1 else None
    named, example = fold(match["named"]), fold(match["example"])
    letter = named if len(named) == 1 else names.get(named, "")
    # The example is heard better than the letter.
    if letter == example[0] or (letter and (match["as_in"] or example in SHARED["alphabet"])):
        is_phrase = not match["as_in"] and is_ordinary(example, conventions)
        return None if is_phrase else Piece("letters", example[0], *match.span())
    return None


@lru_cache(maxsize=64)
def _names(conventions: Conventions) -> dict[str, str]:
    own = conventions.details.get("letters", {})
    named = {fold(name): letter for letter in own for name in entries(own[letter])}
    return {word: word[0] for word in SHARED["alphabet"]} | named


@lru_cache(maxsize=64)
def _marks(conventions: Conventions) -> dict[str, str]:
    own = conventions.details.get("marks", {})
    return {fold(name): mark for mark in own for name in entries(own[mark])}
