"""English abbreviations, units and addresses."""

import re

from audio.voice.speakable.locales import Locale

_BEFORE_A_NAME = {
    "Mr": "Mister",
    "Mrs": "Missus",
    "Ms": "Miz",
    "Dr": "Doctor",
    "Prof": "Professor",
    "Mt": "Mount",
    "St": "Saint",
}
_AFTER_A_NAME = {
    "St": "Street",
    "Dr": "Drive",
    "Ave": "Avenue",
    "Rd": "Road",
    "Blvd": "Boulevard",
    "Inc": "Incorporated",
    "Ltd": "Limited",
    "Corp": "Corporation",
    "Co": "Company",
    "Jr": "Junior",
    "Sr": "Senior",
}
_ANYWHERE = {
    "e.g": "for example",
    "i.e": "that is",
    "etc": "et cetera",
    "vs": "versus",
    "approx": "approximately",
    "acct": "account",
    "Apt": "Apartment",
    "dept": "department",
    "ext": "extension",
    "ref": "reference",
}
_DAYS = {
    "Mon": "Monday",
    "Tue": "Tuesday",
    "Tues": "Tuesday",
    "Wed": "Wednesday",
    "Thu": "Thursday",
    "Thurs": "Thursday",
    "Fri": "Friday",
    "Sat": "Saturday",
    "Sun": "Sunday",
}
_UNITS = {
    "min": "minute",
    "mins": "minute",
    "hr": "hour",
    "hrs": "hour",
    "sec": "second",
    "km": "kilometer",
    "kg": "kilogram",
    "lb": "pound",
    "lbs": "pound",
    "GB": "gigabyte",
    "MB": "megabyte",
}
_SYMBOLS = {
    r"\s?°C\b": " degrees Celsius",
    r"\s?°F\b": " degrees Fahrenheit",
    r"(?<=\w) ?& ?(?=\w)": " and ",
    r"(?:\b[Nn]o\. ?|#)(?=[0-9])": "number ",
    r"\b24/7\b": "twenty-four seven",
    r"(?<=[0-9]) [*×] (?=[0-9])": " times ",
    r"(?<=[0-9])/(?=(?:hour|day|week|month|year)\b)": " per ",
}
_NAME = r"(?<!^)(?<![.!?] )\b([A-Z][a-z]+|[0-9]+(?:st|nd|rd|th))"
_INITIALISMS = r"\b(?:ATM|APR|APY|ACH|ID|IRA|FAQ|ETA|CVV|SMS|USA)\b"
_EMAIL = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+"
_EMAIL_MARKS = {"@": "at", ".": "dot", "_": "underscore", "-": "dash", "+": "plus"}
# An abbreviation's full stop stays when it also ends the text.
_STOP = r"(?:\.(?!$)|\b)"


def expand_abbreviations(text: str, locale: Locale) -> str:
    if locale.language != "en":
        return text
    text = re.sub(_EMAIL, lambda match: _email(match[0]), text)
    for pattern, words in _SYMBOLS.items():
        text = re.sub(pattern, words, text)
    text = re.sub(
        rf"{_NAME},? ({'|'.join(_AFTER_A_NAME)}){_STOP}",
        lambda match: f"{match[1]} {_AFTER_A_NAME[match[2]]}",
        text,
    )
    text = _expand(text, _BEFORE_A_NAME, r"\.?(?= [A-Z])")
    text = _expand(text, _ANYWHERE, _STOP)
    days = "|".join(_DAYS)
    text = re.sub(rf"\b({days})\.? ?(?:[-–]|to) ?({days}){_STOP}", _day_range, text)
    text = _expand(text, _DAYS, r"\.?(?=,? (?:[0-9]|[A-Z][a-z]+\.? [0-9]))")
    text = re.sub(rf"(?<![0-9.,])([0-9.,]*[0-9]) ?({'|'.join(_UNITS)})\b", _unit, text)
    return re.sub(_INITIALISMS, lambda match: "-".join(match[0]), text)


def _expand(text: str, table: dict[str, str], after: str) -> str:
    names = "|".join(map(re.escape, table))
    return re.sub(rf"\b({names}){after}", lambda match: table[match[1]], text)


def _day_range(match: re.Match[str]) -> str:
    return f"{_DAYS[match[1]]} to {_DAYS[match[2]]}"


def _unit(match: re.Match[str]) -> str:
    return f"{match[1]} {_UNITS[match[2]]}{'' if match[1] == '1' else 's'}"


def _email(address: str) -> str:
    return re.sub(r"[@._+-]", lambda match: f" {_EMAIL_MARKS[match[0]]} ", address)
