"""The figures in a text, whether written in digits or in words."""

import re
from collections.abc import Iterator
from functools import cache

from num2words import num2words

from gateway.gate.wording.types import fold

_TOKEN = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]+|[,.;]")
_JOINERS = frozenset({"and", "e", "y"})
_ENDINGS = {"first": "one", "second": "two"}
_IRREGULAR = {
    "en": {"dozen": 12},
    "pt": {"duas": 2, "uma": 1, "cento": 100, "milhoes": 10**6, "quatorze": 14, "dezesseis": 16},
    "it": {"mila": 1000, "milioni": 10**6, "un": 1, "una": 1},
    "es": {"un": 1, "una": 1, "ciento": 100, "millones": 10**6, "veintiun": 21},
}
_ALSO_A_WORD = {"it": {"sei"}}
_UNIT = re.compile(
    r"dollars?|dolar(es)?|dollar[oi]|euros?|pounds?|cents?|real|peso|percent|am|pm|o|business"
)


def stated(text: str, language: str) -> set[str]:
    """The figures that a sentence commits to. "A new one" states none."""
    return {figure for figure, _ in _figures(text, language)}


def allowed(text: str, language: str) -> set[str]:
    """Every figure that may be said on the strength of a text, in any way of reading it."""
    found: set[str] = set()
    for figure, variants in _figures(text, language):
        found.update((figure, *variants))
        if figure.isdigit() and len(figure) > 4:
            found.add(_trim(figure[-4:]))
        elif figure.isdigit() and 0 < int(figure) < 24:
            found.add(str((int(figure) + 12) % 24 or 12))
    return found


def is_figure(word: str, language: str) -> bool:
    return word[0].isdigit() or bool(_values(word, language))


def _figures(text: str, language: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    tokens = _TOKEN.findall(fold(text))
    run: list[str] = []
    for token, following in zip([*tokens, ""], [*tokens[1:], "", ""], strict=False):
        if token and is_figure(token, language):
            run.append(token)
        elif run and token in _ENDINGS and _values(run[-1], language) in ([20], [30]):
            run.append(_ENDINGS[token])
        elif run and token in _JOINERS and following and _values(following, language):
            continue
        elif run:
            if not _is_ordinary_word(run, language) or _UNIT.fullmatch(token):
                yield from _read_run(run, language)
            run = []


def _is_ordinary_word(run: list[str], language: str) -> bool:
    alone = len(run) == 1 and not run[0][0].isdigit()
    return alone and (_values(run[0], language) == [1] or run[0] in _ALSO_A_WORD.get(language, ()))


def _read_run(run: list[str], language: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Read neighbouring numbers. Three or more single digits are one dictated figure."""
    parts: list[str] = []
    words: list[int] = []
    for token in run:
        if token[0].isdigit():
            parts += [*map(str, _add_up(words)), token]
            words = []
        else:
            words += _values(token, language)
    parts += map(str, _add_up(words))
    joined = _trim(re.sub(r"\D", "", "".join(parts)))
    if len(parts) > 2 and all(len(part) == 1 for part in parts):
        yield joined, tuple(parts)
        return
    for part in parts:
        for figure in _read_digits(part):
            yield figure, (joined,)


def _read_digits(token: str) -> list[str]:
    """`1,204.37` and `1.204,37` are both 1204 and 37, as they are spoken. `5:00` is 5."""
    whole = re.sub(r"[.,](?=\d{3}(?!\d))", "", token)
    first, *rest = re.split(r"[.,:]", whole)
    return [_trim(first), *(_trim(part) for part in rest if part.strip("0"))]


def _trim(digits: str) -> str:
    return digits.lstrip("0") or "0"


def _add_up(values: list[int]) -> list[int]:
    """Two hundred and five is one number; nine thirty is two."""
    numbers: list[int] = []
    for value in values:
        last = numbers[-1] if numbers else 0
        if value in (100, 1000, 10**6, 10**9) and last % value:
            numbers[-1] += last % value * (value - 1)
        elif last >= 20 and value and last % 10 ** len(str(value)) == 0:
            numbers[-1] += value
        else:
            numbers.append(value)
    return numbers


def _values(word: str, language: str) -> list[int]:
    vocabulary, compound = _vocabulary(language)
    if word in vocabulary:
        return [vocabulary[word]]
    if language != "it" or len(word) > 80:
        return []
    parts = compound.findall(word)  # Italian writes a whole number as one word.
    return [vocabulary[part] for part in parts] if "".join(parts) == word else []


@cache
def _vocabulary(language: str) -> tuple[dict[str, int], re.Pattern[str]]:
    words: dict[str, int] = {}
    try:
        for value in (*range(100), *range(100, 1000, 100), 1000, 10**6):
            spelled = re.split(r"[\s-]", fold(num2words(value, lang=language)))
            if len(spelled) == 1 or value in (100, 1000, 10**6):
                words.setdefault(spelled[-1], value)
    except NotImplementedError:
        return _vocabulary("en")
    if language == "en":
        days = (*range(3, 21), 30)
        words |= {num2words(day, to="ordinal"): day for day in days}
    words |= {word[:-2] + "as": value for word, value in words.items() if word.endswith("ntos")}
    words |= _IRREGULAR.get(language, {})
    return words, re.compile("|".join(sorted(map(re.escape, words), key=len, reverse=True)))
