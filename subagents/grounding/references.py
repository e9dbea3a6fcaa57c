"""Codes of letters and digits, such as an order's number or a car's plate."""

import re

from holdless.language import language_for
from holdless.language.conventions import conventions_for
from holdless.language.cues import Cues
from holdless.language.details import Mention
from holdless.language.details.wording import pattern
from holdless.language.numbers import number_words

_SHORTEST_UNASKED = 4
_LONGEST = 32
_TOKEN = re.compile(r"[^\W_]+(?:[-_'][^\W_]+)*")
_SPELLED = re.compile(r"\w(-\w)+")
_NUMBERED = re.compile(r"\b\d{1,5}[A-Za-z]?(?=((?: [^\W\d_][\w'-]*){2,4}))")
_CAPITALISED = re.compile(r"(?<=[a-z] )[A-Z][a-z]+(?: [A-Z][a-z]+){1,3}")
_BETWEEN = re.compile(r"[ ,.]*")


def references(text: str, language: str, *, asked: bool = False) -> list[Mention]:
    """Runs of digits, spelled letters and capitals that hold a digit: "A B one two" is `AB12`."""
    text = _without_clues(text, language)
    numbers = [each for each in number_words(text, conventions_for(language)) if not each.ordinal]
    pieces = [(each.start, each.end, each.digits) for each in numbers]
    pieces += [
        (*token.span(), token[0].replace("-", "") if _SPELLED.fullmatch(token[0]) else token[0])
        for token in _TOKEN.finditer(text)
        if _is_piece(token[0], language, asked=asked)
        and not any(each.start < token.end() and token.start() < each.end for each in numbers)
    ]
    runs: list[list[tuple[int, int, str]]] = []
    for piece in sorted(pieces):
        if runs and _BETWEEN.fullmatch(text[runs[-1][-1][1] : piece[0]]):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    found = []
    for run in runs:
        while run and _is_word(run[0][2], language) and not _leads_a_code(run):
            run.pop(0)
        while run and run[-1][2] in ("I", "a", "i"):
            run.pop()
        code = "".join(piece[2] for piece in run)
        code = code if "_" in code else code.upper()
        shortest = 1 if asked else _SHORTEST_UNASKED - any(map(str.isalpha, code))
        has_digit = any(map(str.isdigit, code))
        if (has_digit or (asked and len(code) > 3)) and shortest <= len(code) <= _LONGEST:
            found.append(Mention(code, run[0][0], run[-1][1]))
    return found


def addresses(text: str, cues: Cues) -> list[Mention]:
    """A house's number, a few words and the kind of street: "9 Mill Lane"."""
    language, found = cues.language, []
    for match in _NUMBERED.finditer(text):
        words = list(_TOKEN.finditer(text, match.start(), match.end(1)))[1:]
        ends = [w.end() for w in words[1:] if cues.words(w[0]) in cues.streets]
        if ends and language.subject(words[0][0]):
            found.append(Mention(text[match.start() : ends[-1]], match.start(), ends[-1]))
    return found


def streets(text: str, cues: Cues) -> list[Mention]:
    """A street with no house, known by its capitals: "Mill Lane"."""
    names = _CAPITALISED.finditer(text)
    return [Mention(m[0], *m.span()) for m in names if cues.words(m[0].split()[-1]) in cues.streets]


def bare(code: object) -> str:
    """As it is compared: a caller says no hyphen."""
    return "".join(filter(str.isalnum, str(code))).upper()


def _without_clues(text: str, language: str) -> str:
    """Less the "as in boy" after a B, at its old length."""
    clue = pattern(r"(?<=\b(\w)) (?:{as_in}|{letter_for}) (?:an? )?\1[\w-]+", language)
    return clue.sub(lambda words: " " * len(words[0]), text)


def _is_piece(token: str, language: str, *, asked: bool) -> bool:
    if any(map(str.isdigit, token)):
        return not re.fullmatch(r"\d+(st|nd|rd|th|[ap]m)", token)
    if len(token) == 1 or _SPELLED.fullmatch(token):
        return True
    return (token.isupper() and len(token) <= 8) or (
        asked and len(token) <= 3 and token.isalpha() and not _is_word(token, language)
    )


def _is_word(token: str, language: str) -> bool:
    return token.lower() in language_for(language).listed("words", "common")


def _leads_a_code(run: list[tuple[int, int, str]]) -> bool:
    """The "A" of "A 17" does, and the "a" of "a 17" is an article."""
    return len(run) > 1 and run[0][2] != "I" and (run[0][2].isupper() or run[1][2].isalpha())
