"""Write figures and abbreviations out as a person would read them aloud."""

import re
from decimal import Decimal

from holdless.language.conventions import Conventions, conventions_for, either, entries
from holdless.language.figures.reading import Date, Figure, Time, scan
from holdless.language.numbers import agreeing, digit_by_digit, in_words, replaced

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_SPELLED = re.compile(r"(?<![\w-])[A-Z](?:-[A-Z]){2,}(?![\w-])")
_DASH = re.compile(r" ?[-–] ?")


def speakable(text: str, language: str = "en") -> str:
    """`language` is a tag such as `en` or `es-MX`. One with no `speech.toml` changes nothing."""
    conventions = conventions_for(language)
    speech = conventions.speech
    if "num2words" not in speech:
        return text
    text = _expanded(text, conventions)
    currency = either(conventions.signs)
    text = re.sub(rf"(?i)(?<![^\s(])({currency})?[-−](?={currency}?[0-9])", r"−\1", text)
    changes, last = [], None
    for figure, match in scan(text, conventions):
        gap = text[last.end if last else 0 : figure.start]
        if last and _DASH.fullmatch(gap) and (len(gap) == 1 or figure.kind in ("time", "money")):
            changes.append((last.end, figure.start, f" {speech['through']} "))
        elif last and gap in (",", "."):  # A list or a version.
            changes.append((last.end, figure.start, ", " if gap == "," else f" {speech['point']} "))
        parts = {name: text[slice(*match.span(name))] for name in match.re.groupindex}
        words = _spoken(figure, parts, conventions)
        before, after = gap[-1:].isalpha(), text[figure.end : figure.end + 1].isalnum()
        changes.append((figure.start, figure.end, " " * before + words + " " * after))
        last = figure
    text = replaced(text, changes).replace("−", f"{speech['minus']} ")
    return agreeing(text, "text", conventions)


def _expanded(text: str, conventions: Conventions) -> str:
    marks = {ord(mark): f" {name} " for mark, name in conventions.speech["email"].items()}
    text = _EMAIL.sub(lambda address: address[0].translate(marks), text)
    text = _SPELLED.sub(lambda letters: letters[0].replace("-", ", "), text)
    for pattern, words in conventions.speech.get("symbols", ()):
        text = re.sub(pattern, words, text)
    for group in conventions.speech.get("abbreviations", ()):
        shorts = rf"\b(?P<short>{'|'.join(map(re.escape, group['words']))})"
        pattern = rf"{group.get('before', '')}{shorts}{group['after']}"
        found, full = re.finditer(pattern, text), group["words"]
        text = replaced(text, [(m.start("short"), m.end(), full[m["short"]]) for m in found])
    initialisms = either(entries(conventions.speech.get("initialisms", "")))
    return re.sub(rf"\b{initialisms}\b", lambda letters: "-".join(letters[0]), text)


def _spoken(figure: Figure, parts: dict[str, str], conventions: Conventions) -> str:
    match figure.kind, figure.value:
        case _, Date() as day:
            return _date(day, parts, conventions) + "," * bool(parts.get("then_time"))
        case _, Time() as time:
            return _time(time, parts, conventions)
        case _, str(code):
            plus = f"{conventions.speech['plus']} " * bool(parts.get("plus"))
            return plus + agreeing(_code(code, conventions), "code", conventions)
        case "money", Decimal() as amount:
            return _money(amount, figure.currency, parts, conventions)
        case "year", Decimal() as year:
            return _year(int(year), conventions)
        case "ordinal", Decimal() as place:
            words = in_words(int(place), conventions, "ordinal")
            return agreeing(words, "feminine", conventions) if parts.get("feminine") else words
        case kind, amount:
            unit = entries(conventions.figures["percent"])[:1] if kind == "percent" else []
            return " ".join([_decimal(Decimal(str(amount)), conventions), *unit])


def _date(date: Date, parts: dict[str, str], conventions: Conventions) -> str:
    speech = conventions.speech
    month = entries(conventions.figures["months"][date.month - 1])[0]
    year = date.year and _year(date.year, conventions)
    if date.day is None:
        return str(speech["month_and_year"].format(month=month, year=year))
    form = "ordinal" if date.day <= speech["ordinal_days"] else "cardinal"
    day = in_words(date.day, conventions, form)
    day_first = "day_first" in parts or conventions.figures.get("day_first", True)
    words = speech["date" if day_first else "date_month_first"].format(day=day, month=month)
    if parts.get("article"):
        words = parts["article"] + words.removeprefix(parts["article"].lower())
    return str(speech["date_and_year"].format(date=words, year=year) if year else words)


def _year(year: int, conventions: Conventions) -> str:
    return in_words(year, conventions, "cardinal" if 2000 <= year < 2010 else "year")


def _time(time: Time, parts: dict[str, str], conventions: Conventions) -> str:
    speech, hour, half = conventions.speech, time.hour, ""
    if not parts.get("half"):
        hour = int(parts["hour"])  # "3:00 in the afternoon" says its own half.
    if "halves" in speech:
        if parts.get("half") or not 1 <= hour <= 12:
            half = speech["halves"][12 <= hour < 24]
        hour = hour % 12 or 12
    form = "time" if time.minute else "hour_with_half" if half else "on_the_hour"
    minute = in_words(time.minute, conventions)
    words = speech[form].format(
        hour=agreeing(in_words(hour, conventions), "hour", conventions),
        minute=speech.get("early_minute", "{}").format(minute) if time.minute < 10 else minute,
    )
    return f"{words} {half}".strip()


def _money(amount: Decimal, currency: str, parts: dict[str, str], conventions: Conventions) -> str:
    def counted(number: int, key: str) -> str:
        words = agreeing(in_words(number, conventions), "count", conventions)
        return f"{words} {names[key][number != 1]}"

    known = conventions.currencies.get(currency, {})
    names = {key: entries(known.get(key, f"{currency}, {currency}")) for key in ("unit", "cent")}
    if len(parts.get("scale") or "") > 2 or amount * 100 != int(amount * 100):
        figure = _decimal(conventions.decimal(parts["figure"]) or amount, conventions)
        return " ".join(filter(None, (figure, parts.get("scale"), names["unit"][1])))
    whole, cents = divmod(int(amount * 100), 100)
    named = [counted(whole, "unit")] if whole or not cents else []
    named += [counted(cents, "cent")] if cents else []
    return f" {entries(conventions.figures['and'])[0]} ".join(named)


def _decimal(number: Decimal, conventions: Conventions) -> str:
    whole, _, fraction = f"{number:f}".partition(".")
    words = in_words(int(whole), conventions)
    if not fraction:
        return words
    tail = digit_by_digit(fraction, conventions)
    if len(fraction) <= conventions.speech["decimals_as_number"] and fraction[0] != "0":
        tail = in_words(int(fraction), conventions)
    return f"{words} {conventions.speech['point']} {tail}"


def _code(code: str, conventions: Conventions) -> str:
    groups = [
        digit_by_digit(breath, conventions) if group.isdigit() else "-".join(breath)
        for group in code.split()
        for breath in _breaths(group)
    ]
    return (", " if code.replace(" ", "").isdigit() else " ").join(groups)


def _breaths(run: str) -> list[str]:
    """Break a long run as people do: in fours if it divides so, else threes before a last four."""
    if len(run) <= 5:
        return [run]
    if len(run) % 4 == 0 or len(run) == 6:
        size = 3 if len(run) == 6 else 4
        return [run[start : start + size] for start in range(0, len(run), size)]
    head = run[:-4]
    threes = [head[max(0, end - 3) : end] for end in range(len(head), 0, -3)]
    return [*reversed(threes), run[-4:]]
