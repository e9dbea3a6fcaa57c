"""Times of day, as `15:30`."""

from dataclasses import replace

from holdless.language.details import offers
from holdless.language.details.mentions import meant
from holdless.language.details.types import Mention, Setting
from holdless.language.details.wording import has, without_idioms
from holdless.language.figures import Figure, Time, figures_in
from holdless.language.figures.shapes import SPOKEN

_TOLD = ("told", *SPOKEN)
_ASKED = (*_TOLD, "asked_time")
_HALF_DAY = 12 * 60
_FIRST_MORNING_HOUR = 8
_PERIODS = {"early": range(12), "afternoon": range(12, 18), "late": range(17, 24)}


def times(text: str, setting: Setting, *, asked: bool) -> list[Mention]:
    """If the time was `asked` for, "930" and "nine" are times too."""
    figures = _figures(text, setting.language, _ASKED if asked else _TOLD)
    options = offered(setting) if figures or asked else []
    found = [
        Mention(_written(_meant(figure, time, options, text, setting)), figure.start, figure.end)
        for figure, time in figures
    ]
    bare = {figure.start for figure, _ in figures if "bare" in figure.parts}
    if not asked or len(bare) < len(found):
        # In "a table for 2 at 6 o'clock", the bare number is no time.
        found = meant(found, text, setting.language)
        plain = [each for each in found if each.start not in bare]
        return found if has("or", text, setting.language) else plain or found
    picked = offers.picks(text, options, setting.language)
    if not picked and not found:
        for period, hours in _PERIODS.items():
            within = [each for each in options if each // 60 in hours]
            if len(within) == 1 and has(period, text, setting.language):
                picked.append(Mention(within[0], 0, len(text)))
        if has("denial", text, setting.language):
            picked = []
    return [replace(each, value=_written(each.value)) for each in picked] or found


def part_of_day(text: str, language: str) -> range | None:
    """The hours of the one part of the day that the words name."""
    named = [hours for period, hours in _PERIODS.items() if has(period, text, language)]
    return named[0] if len(named) == 1 else None


def offered(setting: Setting) -> list[int]:
    """The times in the agent's last words, in minutes from midnight."""
    said, language = setting.said, setting.language
    figures = _figures(said, language, _ASKED)
    found: list[Mention] = []
    for figure, time in reversed(figures):
        gap = said[figure.end : found[0].start] if found else ""
        is_listed = 0 < len(gap) <= len(", oder ") and not gap.startswith(":")
        follows = has("or", said[max(0, figure.start - 6) : figure.start], language)
        if "bare" in figure.parts and not is_listed and not follows:
            continue
        minutes = _usual(time, said, language)
        if is_listed and not time.certain:  # "7 or 8:30 PM"
            minutes = min(_halves(time), key=lambda each: abs(found[0].value - each))
        found.insert(0, Mention(minutes, figure.start, figure.end))
    return [each.value for each in offers.last_list(found, said, language)]


def _figures(text: str, language: str, forms: tuple[str, ...]) -> list[tuple[Figure, Time]]:
    figures = figures_in(without_idioms(text, language), language, forms)
    return [(each, each.value) for each in figures if isinstance(each.value, Time)]


def _meant(figure: Figure, time: Time, options: list[int], text: str, setting: Setting) -> int:
    readings = _halves(time)
    if time.minute % 10 == 1 and text[figure.end - 1].isalpha():  # "The ten thirty one."
        readings += [each - 1 for each in readings if each - 1 in options]
    if exact := [each for each in readings if each in options]:
        return exact[0]
    if time.certain or not options or _period(text, setting.language):
        return _usual(
            time, text if _period(text, setting.language) else setting.said, setting.language
        )
    usual = _usual(time, "", setting.language)
    nearest = min(readings, key=lambda each: min(abs(each - other) for other in options))
    return nearest if nearest >= 6 * 60 else usual


def _usual(time: Time, context: str, language: str) -> int:
    """With nothing to go by, an hour lies between 8 in the morning and 8 in the evening."""
    if time.certain:
        return time.hour * 60 + time.minute
    period = _period(context, language) if time.hour != 12 else None
    is_early = period == "early" if period else _FIRST_MORNING_HOUR <= time.hour < 12
    return _halves(time)[not is_early]


def _period(text: str, language: str) -> str | None:
    text = without_idioms(text, language)
    named = [period for period in ("early", "late") if has(period, text, language)]
    return named[0] if len(named) == 1 else None


def _halves(time: Time) -> list[int]:
    minutes = time.hour * 60 + time.minute
    return [minutes] if time.certain else [minutes % _HALF_DAY, minutes % _HALF_DAY + _HALF_DAY]


def _written(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"
