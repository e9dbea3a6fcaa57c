"""Email addresses, typed or dictated, in lower case."""

import re
from collections.abc import Sequence

from holdless.language.conventions import Conventions, conventions_for, unaccented
from holdless.language.details.spelling import Piece, likeness, pieces_of, spelled
from holdless.language.details.types import Mention
from holdless.language.details.wording import is_ordinary, listed, pattern
from holdless.language.text import fold

ADDRESS = re.compile(r"[\w'+-]+(?:\.[\w'+-]+)*@(?:[^\W_]+(?:-+[^\W_]+)*\.)+[^\W\d_]{2,}")
_JOINING = (".", "_", "-", "+")
_MOST_WORDS = 3


def emails(text: str, language: str, *, asked: bool) -> list[Mention]:
    conventions, pieces, found = conventions_for(language), _pieces(text, language), []
    for index, piece in enumerate(pieces):
        if _mark(piece) != "@":
            continue
        name = _name(pieces[max(0, index - 40) : index], piece, conventions, asked=asked)
        domain = _domain(pieces[index + 1 : index + 24], conventions)
        address = f"{_joined(name, text)}@{_joined(domain, text)}"
        if ADDRESS.fullmatch(address):
            found.append(Mention(address, name[0].start, domain[-1].end))
    return found


def is_begun(text: str, language: str) -> bool:
    """Whether the text ends in what may be a part of an address."""
    pieces = [each for each in _pieces(text, language) if each.text not in (".", ",", "…")]
    if not pieces or pieces[-1].text == "?":
        return False
    conventions = conventions_for(language)
    if any(_mark(each) in ("@", ".", "_") for each in pieces):
        return True
    lead = pieces[: -len(_name(pieces, pieces[-1], conventions, asked=True)) or None]
    is_refusal = conventions.language.negates(text) or _is_outside(pieces[-1], conventions)
    return not is_refusal and all(_is_outside(each, conventions) for each in lead)


def _pieces(text: str, language: str) -> list[Piece]:
    asides = pattern(
        r"(?:, ?)?(?<![\w.@])(?:{email_asides}|{hesitations})\b(?![.@_-]\w),?", language
    )
    for aside in asides.finditer(unaccented(text)):
        text = text[: aside.start()] + " " * len(aside[0]) + text[aside.end() :]
    if "@" not in text:
        glued = pattern(r"(?<=\w){glued_at}(?={providers}\.\w)", language)
        text = glued.sub(lambda at: "@".rjust(len(at[0])), text)
    pieces = pieces_of(text, language)
    # What was typed as an address is not dictation: "j.r.hartley@", "at.home@".
    for typed in re.finditer(r"(?<!\S)\S+@\S+", text):
        if (whole := ADDRESS.search(typed[0][:320])) and not re.search("[A-Z]-[A-Z]", whole[0]):
            start, end = typed.start() + whole.start(), typed.start() + whole.end()
            within = [
                Piece(
                    "word" if m[0][0].isalnum() else "mark",
                    m[0],
                    start + m.start(),
                    start + m.end(),
                )
                for m in re.finditer(r"[^\W_][^._+@-]*|.", whole[0])
            ]
            pieces = (
                [p for p in pieces if p.end <= start]
                + within
                + [p for p in pieces if p.start >= end]
            )
    return spelled(pieces, language)


def _mark(piece: Piece) -> str:
    if piece.kind == "mark":
        return piece.text
    return piece.otherwise if piece.otherwise in ("@", *_JOINING) else ""


def _is_outside(piece: Piece, conventions: Conventions) -> bool:
    if piece.kind != "word":
        return piece.kind == "mark" or fold(piece.text) == "i"
    return not piece.otherwise.isdecimal() and is_ordinary(piece.text, conventions)


def _name(
    before: Sequence[Piece], at: Piece, conventions: Conventions, *, asked: bool
) -> list[Piece]:
    """Back from the "at", for as long as the pieces hang together."""
    name: list[Piece] = []
    words = 0
    for index in reversed(range(len(before))):
        piece, after = before[index], name[0] if name else at
        is_glued = piece.end == after.start
        is_joined = is_glued or _mark(after) in _JOINING
        if piece.kind == "mark" and not (is_glued and piece.text in _JOINING):
            is_pause = not name or _mark(after) or after.kind != "word"
            earlier = before[index - 1] if index else piece
            if piece.text in (",", ".") and (is_pause or _mark(earlier) or earlier.kind != "word"):
                continue
            break
        if _mark(piece) == "@":
            break
        if not is_joined and not _mark(piece):
            is_typed = at.kind == "mark" and name and name[-1].end == at.start
            is_article = len(piece.text) == 1 and is_ordinary(piece.text, conventions) and is_typed
            if is_article or (_is_outside(piece, conventions) and (name or not asked)):
                break
            if piece.kind == "word" and not piece.otherwise.isdecimal():
                if after.kind == "letters" and likeness(piece.text, after.text) > 0.5:
                    name[0] = after  # The word before its own spelling adds nothing.
                    continue
                follows_word = name and after.kind == "word" and not after.otherwise.isdecimal()
                words += bool(follows_word)
                if follows_word and (is_typed or not asked or words >= _MOST_WORDS):
                    break
        name.insert(0, piece)
    return name


def _domain(after: Sequence[Piece], conventions: Conventions) -> list[Piece]:
    domain: list[Piece] = []
    providers = listed(conventions, "providers")
    for index, piece in enumerate(after):
        following = after[index + 1] if index + 1 < len(after) else None
        has_dot = any(_mark(each) == "." for each in domain)
        is_whole = has_dot and not _mark(domain[-1])
        if piece.text == "," or (piece.text == "." and following and _mark(following) == "."):
            continue
        if piece.text == "." and not (following and following.start == piece.end):
            is_ending = following and fold(following.text) in listed(conventions, "endings")
            if not is_ending or (
                following and is_whole and is_ordinary(following.text, conventions)
            ):
                break
        elif _mark(piece) not in (".", "-"):
            is_apart = domain and domain[-1].end != piece.start
            if _mark(piece) or (is_whole and is_apart) or (not has_dot and len(domain) > 5):
                break
            is_provider = domain and fold(domain[-1].text + piece.text) in providers
            if (
                is_apart
                and not is_provider
                and not has_dot
                and not _mark(domain[-1])
                and piece.kind == "word"
                and _is_outside(piece, conventions)
            ):
                break
        elif is_whole and piece.text == "-" and domain[-1].end != piece.start:
            break
        domain.append(piece)
    return domain


def _joined(pieces: Sequence[Piece], text: str) -> str:
    def written(piece: Piece) -> str:
        is_glued = (
            text[piece.end : piece.end + 1] == "@"
            or text[piece.start - 1 : piece.start] in _JOINING
        )
        is_number = piece.otherwise.isdecimal() and not is_glued
        return _mark(piece) or (piece.otherwise if is_number else fold(piece.text))

    return "".join(map(written, pieces))
