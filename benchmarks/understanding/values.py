"""How a caller says a value, and knows it again in a read-back or a tool's arguments.

Nothing here uses the gateway's own reading of details, which is what is being scored.

On speech, a name counts as right if eSpeak, which Piper speaks from, gives it the same sounds:
no caller can hear "Steven" from "Stephen". Once it is spelt out, its letters must be right too.
"""

import re
from datetime import date, time
from functools import cache
from typing import Any

from num2words import num2words

from benchmarks.understanding.conversations import Kind, Value

_DIGITS = {num2words(digit): str(digit) for digit in range(10)} | {"oh": "0"}
_MARKS = {"at": "@", "dot": ".", "underscore": "_", "dash": "-", "hyphen": "-"}
_SPELT = re.compile(r"\b[A-Z](?:(?:-|,? )[A-Z]\b)+")
_NATIONAL_DIGITS = 10


def plainly(kind: Kind, value: str) -> str:
    """As a caller puts it who was not understood."""
    match kind:
        case "date" | "birth_date":
            day = date.fromisoformat(value)
            year = f", {day.year}" if kind == "birth_date" else ""
            return f"{day:%B} {num2words(day.day, to='ordinal_num')}{year}"
        case "time":
            return f"{time.fromisoformat(value):%I:%M %p}".removeprefix("0").replace(":00", "")
        case "phone" | "digits":
            words = [num2words(digit) for digit in value]
            return ", ".join(map(" ".join, filter(None, (words[:3], words[3:6], words[6:]))))
    return value


def spelt(kind: Kind, value: str) -> str:
    if kind == "email":
        user, _, host = value.partition("@")
        return f"{' dot '.join(map(_letters, user.split('.')))}, at {host.replace('.', ' dot ')}"
    letters = ". ".join(map(_letters, value.split()))
    return f"{value}. That's {letters}" if kind == "name" else letters


def is_same(kind: Kind, wanted: Value, found: Any, *, today: date, by_ear: bool) -> bool:
    text = str(found)
    if isinstance(wanted, list):
        return all(word.casefold() in text.casefold() for word in wanted)
    match kind:
        case "date" | "birth_date":
            return _bare(text) in map(_bare, _dates(date.fromisoformat(wanted), kind, today))
        case "time":
            return _bare(text) in map(_bare, _times(time.fromisoformat(wanted)))
        case "phone":
            return _code(text)[-_NATIONAL_DIGITS:] == wanted[-_NATIONAL_DIGITS:]
        case "digits" | "postcode":
            return _code(text) == _code(wanted)
        case "email":
            return any(
                _address(part) == wanted for part in re.split(r",? (?:spel+[edt]+|that's) ", text)
            )
        case "number":
            figure = re.sub(r"^[$£€]|,", "", text)
            is_figure = re.fullmatch(r"\d+(\.\d+)?", figure)
            return float(figure) == float(wanted) if is_figure else text == num2words(wanted)
        case "name":
            return _is_same_name(wanted, text, by_ear)
    return _words(text) == _words(wanted)


def _is_same_name(wanted: str, text: str, by_ear: bool) -> bool:
    letters = "".join(_words(wanted))
    spellings = ["".join(_words(run)) for run in _SPELT.findall(text)]
    name = re.sub(r"\b(spelt|spelled|that's)\b", "", _SPELT.sub("", text))
    if not all(spelling in letters for spelling in spellings):
        return False
    if _words(name) == _words(wanted) or "".join(spellings) == letters:
        return True
    return by_ear and _sounds(" ".join(_words(name))) == _sounds(wanted.casefold())


def _sounds(name: str) -> str:
    phonemes = "".join(map("".join, _phonemizer().phonemize("en-us", name)))
    return re.sub(r"[ˈˌ\s]", "", phonemes)


@cache
def _phonemizer() -> Any:
    from piper.phonemize_espeak import EspeakPhonemizer

    return EspeakPhonemizer()


def _dates(day: date, kind: Kind, today: date) -> list[str]:
    numbers = (str(day.day), num2words(day.day, to="ordinal"))
    days = [form for n in numbers for form in (f"{day:%B} {n}", f"{n} {day:%B}")]
    years = [str(day.year), num2words(day.year, to="year"), num2words(day.year)]
    names = ["", f"{day:%A}"]
    if kind == "date":
        years.append("")
        near = {0: "today", 1: "tomorrow"}.get((day - today).days)
        names += [near, f"{near} {day:%A}"] if near else []
    whole = [f"{name} {form} {year}" for name in names for form in days for year in years]
    return [day.isoformat(), *whole, *names[2:]]


def _times(at: time) -> list[str]:
    hour = at.hour % 12 or 12
    clocks = [f"{hour}:{at:%M}", f"{num2words(hour)} {num2words(at.minute)}"]
    clocks += [] if at.minute else [str(hour), num2words(hour), f"{hour} o'clock"]
    halves = ("am", "in the morning") if at.hour < 12 else ("pm", "in the afternoon")
    twelve = [f"{clock} {half}" for clock in clocks for half in halves]
    return [f"{at:%H:%M}", at.isoformat(), *twelve, *(["noon", "midday"] * (at == time(12)))]


def _bare(text: str) -> str:
    words = _words(re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    return "".join(word.lstrip("0") or "0" for word in words if word not in ("the", "of", "and"))


def _code(text: str) -> str:
    return "".join(_DIGITS.get(word, word) for word in _words(text))


def _address(text: str) -> str:
    parts = re.split(r"[\s,]+", re.sub(r"(?<=\b\w)-(?=\w\b)", " ", text.casefold()))
    return "".join((_MARKS | _DIGITS).get(part, part) for part in parts)


def _letters(word: str) -> str:
    return ", ".join(word.upper())


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
