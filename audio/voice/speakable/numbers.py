"""Money, ordinals, percentages, ranges and plain numbers."""

import re

from audio.voice.speakable.locales import Locale

_FIGURE = r"[0-9]{1,30}(?:[.,\u00a0\u202f][0-9]{1,30}){0,9}"
_SIGN = r"(?<![^\s(])[-−]"
_SYMBOLS = {"R$": "BRL", "US$": "USD", "$": "USD", "€": "EUR", "£": "GBP"}
_CURRENCY = "|".join([*map(re.escape, _SYMBOLS), r"\b(?:USD|EUR|GBP|BRL)(?![A-Za-z])"])
_SHORT_SCALES = {"k": 10**3, "K": 10**3, "M": 10**6, "B": 10**9, "bn": 10**9}
_FRACTIONS = {"1/2": "a half", "1/3": "a third", "1/4": "a quarter", "3/4": "three quarters"}


def read_money(text: str, locale: Locale) -> str:
    amount = (
        rf"(?P<figure>{_FIGURE})"
        rf"(?:(?P<short>{'|'.join(_SHORT_SCALES)})\b| (?P<scale>{locale.scales})\b)?"
    )
    text = re.sub(rf"(?<=[0-9]) ?[-–] ?(?=(?:{_CURRENCY})[0-9])", f" {locale.through} ", text)
    for pattern in (
        rf"(?P<sign>{_SIGN})?(?P<currency>{_CURRENCY})\s?(?P<late_sign>-)?{amount}",
        rf"(?P<sign>{_SIGN})?{amount}\s?(?P<currency>{_CURRENCY})",
    ):
        text = re.sub(pattern, lambda match: _money(match, locale), text)
    return text


def read_numbers(text: str, locale: Locale) -> str:
    if locale.language == "en":
        text = re.sub(r"(?<![\w/])[13]/[234](?![\w/])", lambda m: _FRACTIONS.get(m[0], m[0]), text)
        text = re.sub(
            r"(?i)\b(in|since|until|year) ((?:19|20)[0-9]{2})\b(?![.,][0-9])",
            lambda match: f"{match[1]} {locale.year(int(match[2]))}",
            text,
        )
    text = re.sub(
        r"\b([0-9]{1,6})(st\b|nd\b|rd\b|th\b|\.?[ºª])", lambda m: _ordinal(m, locale), text
    )
    text = re.sub(r"(?<=[0-9])[-–](?=[0-9])", f" {locale.through} ", text)
    text = re.sub(r"(?<=[0-9])\s?%", f" {locale.percent}", text)
    text = re.sub(rf"{_SIGN}(?=[0-9])", f"{locale.minus} ", text)
    text = re.sub(r"(?<=[^\W\d_])(?=[0-9])|(?<=[0-9])(?=[^\W\d_])", " ", text)
    return re.sub(_FIGURE, lambda match: _decimal(match[0], locale), text)


def _money(match: re.Match[str], locale: Locale) -> str:
    code = _SYMBOLS.get(match["currency"], match["currency"])
    unit, units, cent, cents = locale.currencies[code].split("|")
    parts = _split(match["figure"], locale)
    if parts is None or match["scale"] or len(parts[1]) > 2:
        figure = _decimal(match["figure"], locale)
        words = _with_unit(f"{figure} {match['scale'] or ''}".strip(), units, locale)
    else:
        in_cents = int(parts[0] + parts[1].ljust(2, "0")) * _SHORT_SCALES.get(match["short"], 1)
        whole, hundredths = divmod(in_cents, 100)
        named = []
        if whole or not hundredths:
            named.append(_with_unit(locale.count(whole), unit if whole == 1 else units, locale))
        if hundredths:
            named.append(f"{locale.count(hundredths)} {cent if hundredths == 1 else cents}")
        words = f" {locale.conjunction} ".join(named)
    negative = match["sign"] or match.groupdict().get("late_sign")
    return f"{locale.minus} {words}" if negative else words


def _with_unit(number: str, unit: str, locale: Locale) -> str:
    round_millions = re.search(r"[mb]il(?:h|l?ion|lón|iard)\w*$", number)
    if round_millions and locale.language != "en":
        return f"{number} {locale.of} {unit}"
    return f"{number} {unit}"


def _ordinal(match: re.Match[str], locale: Locale) -> str:
    words = locale.ordinal(int(match[1]))
    return re.sub(r"o\b", "a", words) if match[2].endswith("ª") else words


def _decimal(figure: str, locale: Locale) -> str:
    parts = _split(figure, locale)
    if parts is None:
        listed = re.sub(r"[0-9]+", lambda match: locale.number(int(match[0])), figure)
        return listed.replace(",", ", ").replace(".", f" {locale.point} ")
    whole, fraction = parts
    words = locale.number(int(whole))
    if not fraction:
        return words
    as_number = locale.language != "en" and len(fraction) <= 2 and fraction[0] != "0"
    tail = locale.number(int(fraction)) if as_number else locale.digits(fraction)
    return f"{words} {locale.point} {tail}"


def _split(figure: str, locale: Locale) -> tuple[str, str] | None:
    """The whole and fractional digits, or None for a list or a version.

    Tools and models often write another language's marks, so those are read if ours do not fit.
    """
    for mark in (locale.decimal_mark, ",.".replace(locale.decimal_mark, "")):
        group = rf"[^0-9{mark}]"
        whole = rf"[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[0-9]+"
        if match := re.fullmatch(rf"({whole})(?:[{mark}]([0-9]+))?", figure):
            return re.sub(group, "", match[1]), match[2] or ""
    return None
