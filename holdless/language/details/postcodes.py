"""Postcodes, in capitals and with their usual space or dash."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from holdless.language.conventions import SHARED, conventions_for, entries
from holdless.language.details.spelling import Piece, pieces_of, with_misheard_letters
from holdless.language.details.types import Mention
from holdless.language.details.wording import has, is_ordinary, listed, without_idioms
from holdless.language.text import fold

_LONGEST = 10
_ANY = ["9999", "99999", "999999"]
_Part = tuple[str, bool, Piece]
"""Its characters, and whether it may be an ordinary word instead."""


def postcodes(text: str, language: str, *, asked: bool) -> list[Mention]:
    found = _postcodes(text, language, asked=asked)
    if found or not (asked or has("postcode_cues", text, language)):
        return found
    return _postcodes(with_misheard_letters(text, language), language, asked=asked)


def _postcodes(text: str, language: str, *, asked: bool) -> list[Mention]:
    found = []
    for run in _runs(text, language):
        for parts in _trimmed(run):
            code = "".join(characters for characters, _, _ in parts)
            start, end = parts[0][2].start, parts[-1][2].end
            value = next(filter(None, (_fitted(code, each) for each in _shapes(language))), None)
            is_cued = asked or has("postcode_cues", text[max(0, start - 32) : start], language)
            if value and (is_cued or re.search("[A-Z].*[0-9].*[A-Z]", value)):
                is_written = value in text.upper()
                found.append(Mention(value if is_written else _in_an_area(value), start, end))
                break
    return found


def is_begun(text: str, language: str) -> bool:
    """Whether the text ends in the first characters of a postcode."""
    runs = [run for run in _runs(text, language) if not re.search(r"\w", text[run[-1][2].end :])]
    codes = ["".join(part[0] for part in parts) for run in runs for parts in _trimmed(run)]
    bare = [re.sub("[ -]", "", shape) for shape in _shapes(language)]
    return any(_fitted(code, shape[: len(code)]) for code in codes for shape in bare)


def _in_an_area(code: str) -> str:
    """No British postcode begins with "CS", which is what a recogniser makes of "CF"."""
    areas = entries(SHARED["postcode_areas"])
    area = re.match(r"[A-Z]+(?=[0-9]\w? [0-9][A-Z]{2}$)", code)
    if not area or area[0] in areas:
        return code
    likes = [
        [
            letter,
            *(
                group.upper().replace(letter, "")
                for group in SHARED["alike_letters"]
                if letter.lower() in group
            ),
        ]
        for letter in area[0]
    ]
    real = [each for each in map("".join, product(*likes)) if each in areas]
    return real[0] + code[area.end() :] if len(real) == 1 else code


def _shapes(language: str) -> list[str]:
    conventions, known = conventions_for(language), SHARED["postcodes"]
    own = entries(conventions.details.get("postcode_regions", ""))
    regions = [conventions.region] if conventions.region in known else own
    shapes = [shape for region in regions for shape in entries(known.get(region, ""))]
    return shapes if shapes and conventions.region in ("", *known) else shapes + _ANY


def _runs(text: str, language: str) -> Iterator[list[_Part]]:
    conventions = conventions_for(language)
    alike = conventions.named("sounds_like")
    run: list[_Part] = []
    pieces = pieces_of(without_idioms(text, language), language)
    for index, piece in enumerate(pieces):
        word = fold(piece.text)
        if (
            word in (",", ".", "-", "space")
            or piece.otherwise == "-"
            or word in listed(conventions, "hesitations")
        ):
            continue
        is_plain = piece.kind != "digits" and is_ordinary(word, conventions)
        neighbours = pieces[max(0, index - 1) : index + 2]
        is_glued = any(
            each.end == piece.start or each.start == piece.end
            for each in neighbours
            if each.kind == "digits"
        )
        if piece.kind in ("letters", "digits"):
            run.append((word, is_plain and not is_glued, piece))
        elif piece.kind == "word" and len(word) < 3 and (is_glued or piece.text.isupper()):
            run.append((word, not is_glued, piece))
        elif piece.otherwise.isalnum() or word in alike:
            run.append(
                (piece.otherwise or str(alike[word]), not piece.otherwise.isdecimal(), piece)
            )
        elif piece.kind == "word" and len(word) < 3 and not is_plain:
            run.append((word, True, piece))
        elif run:
            yield run
            run = []
    if run:
        yield run


def _trimmed(run: Sequence[_Part]) -> Iterator[Sequence[_Part]]:
    """The run, and then the run less the words at its ends that may be no part of it."""
    for first in range(min(3, len(run))):
        for last in range(len(run), max(first, len(run) - 3), -1):
            if last - first <= _LONGEST and all(part[1] for part in (*run[:first], *run[last:])):
                yield run[first:last]


def _fitted(code: str, shape: str) -> str | None:
    """In a shape, `A` is a letter and `9` a digit. The place tells "O" from zero."""
    if len(code) != len(re.sub("[ -]", "", shape)):
        return None
    characters, value = iter(code.upper()), ""
    for place in shape:
        if place in " -":
            value += place
            continue
        character = next(characters).replace(*("0O" if place == "A" else "O0"))
        if not character.isascii() or character.isdigit() != (place == "9"):
            return None
        value += character
    return value
