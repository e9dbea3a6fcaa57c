"""Dates and times of day."""

import re

from audio.voice.speakable.locales import Locale

_YEAR = r"(?P<year>(?:19|20)[0-9]{2})\b"
_DAY = r"(?P<day>[0-9]{1,2})"
_MERIDIEM = r"(?:\s?(?P<half>[ap])(?:\.m\b(?:\.(?!$|\s+(?-i:[A-Z])))?|m\b))"
_CLOCK = r"(?<![\w:.,$])(?P<hour>[01]?[0-9]|2[0-4])"
_MINUTE = r"(?P<minute>[0-5][0-9])"


def read_dates(text: str, locale: Locale) -> str:
    month = r"(?P<month>[0-9]{1,2})"
    first, second = (_DAY, month) if locale.day_first else (month, _DAY)
    text = re.sub(r"(?<=[0-9]{4}-[0-9]{2}-[0-9]{2})T(?=[0-9]{2}:)", ", ", text)
    patterns = [
        rf"\b{_YEAR}-{month}-{_DAY}\b",
        rf"\b{first}[/.-]{second}[/.-]{_YEAR}",
        rf"\b{second}[/.-]{first}[/.-]{_YEAR}",
        rf"\b{first}/{second}/(?P<year>[0-9]{{2}})\b",
        *_written_dates(locale),
    ]
    for pattern in patterns:
        text = re.sub(pattern, lambda match: _date(match, locale), text)
    return text


def read_times(text: str, locale: Locale) -> str:
    patterns = [rf"(?i){_CLOCK}:{_MINUTE}(?::[0-5][0-9]Z?)?(?![0-9]){_MERIDIEM}?"]
    if locale.language == "en":
        patterns.append(rf"(?i){_CLOCK}(?:\.{_MINUTE})?{_MERIDIEM}")
    else:
        patterns.insert(0, rf"{_CLOCK}(?:h|:(?=[0-9]{{2}}h)){_MINUTE}?h?\b")
    text = re.sub(
        r"(?i)(:[0-9]{2}|[0-9] ?[ap]\.?m\.?|[0-9]h|\b[0-9]{1,2}) ?[-–] ?"
        r"(?=[0-9]{1,2}(?::[0-9]{2}| ?[ap]\.?m\b|h\b))",
        rf"\1 {locale.through} ",
        text,
    )
    for pattern in patterns:
        text = re.sub(pattern, lambda match: _time(match, locale), text)
    return text


def _written_dates(locale: Locale) -> list[str]:
    if locale.language != "en":
        month = rf"(?P<month>{'|'.join(locale.months)})"
        return [rf"(?i)\b{_DAY}[º°]? (?:de )?{month}\b(?: (?:de )?{_YEAR})?"]
    short = "|".join(rf"{name[:3]}\.(?= [0-9])|{name[:3]}" for name in locale.months)
    month = rf"(?P<month>{'|'.join(locale.months)}|Sept\.?|{short})(?![a-z])"
    day = rf"{_DAY}(?:st|nd|rd|th)?\b"
    return [
        rf"\b{month} {day}(?![:.,][0-9])(?:,? {_YEAR})?",
        rf"(?<![\w$.,:])(?P<article>[Tt]he )?{day} (?:of )?{month}(?:,? {_YEAR})?",
        rf"\b{month} {_YEAR}",
    ]


def _date(match: re.Match[str], locale: Locale) -> str:
    found = match.groupdict()
    month = _month(found["month"], locale)
    day = int(found.get("day") or 1)
    if month is None or not 1 <= day <= 31:
        return match[0]
    year = found["year"] and locale.year(int(found["year"].rjust(3, "0").rjust(4, "2")))
    if "day" not in found:
        return f"{month} {year}"
    if locale.language == "en":
        if locale.day_first or "article" in found:
            words = f"{found.get('article') or 'the '}{locale.ordinal(day)} of {month}"
        else:
            words = f"{month} {locale.ordinal(day)}"
        return f"{words}, {year}" if year else words
    first = day == 1 and locale.language != "es"
    parts = [locale.ordinal(day) if first else locale.number(day), month, year]
    return (" " if locale.language == "it" else " de ").join(filter(None, parts))


def _month(written: str, locale: Locale) -> str | None:
    if written.isdigit():
        return locale.months[int(written) - 1] if 1 <= int(written) <= 12 else None
    return next(name for name in locale.months if name[:3].lower() == written[:3].lower())


def _time(match: re.Match[str], locale: Locale) -> str:
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    half = (match.groupdict().get("half") or "").upper()
    if locale.language == "en":
        return _english_time(hour, minute, half, locale)
    if half:
        hour = hour % 12 + (12 if half == "P" else 0)
    words = locale.number(hour)
    if locale.language == "pt":
        words = re.sub(r"\bum$", "uma", words).replace("dois", "duas")
        on_the_hour = f"{words} hora" if hour <= 1 else f"{words} horas"
        return f"{words} e {locale.number(minute)}" if minute else on_the_hour
    if locale.language == "es" or hour == 1:
        words = re.sub(r"uno$", "una", words)
    link = "y" if locale.language == "es" else "e"
    return f"{words} {link} {locale.number(minute)}" if minute else words


def _english_time(hour: int, minute: int, half: str, locale: Locale) -> str:
    if not half and not 1 <= hour <= 12:
        half = "P" if 12 < hour < 24 else "A"
    words = locale.number(hour % 12 or 12)
    if minute:
        words += f" {'oh ' if minute < 10 else ''}{locale.number(minute)}"
    elif not half:
        words += " o'clock"
    return f"{words} {half}M" if half else words
