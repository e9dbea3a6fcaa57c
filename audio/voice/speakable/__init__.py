"""Write figures and abbreviations out as a person would read them aloud."""

from audio.voice.speakable.abbreviations import expand_abbreviations
from audio.voice.speakable.calendar import read_dates, read_times
from audio.voice.speakable.digits import read_digit_strings
from audio.voice.speakable.locales import locale_for
from audio.voice.speakable.numbers import read_money, read_numbers

__all__ = ["speakable"]

# Each step leaves words where it found its kind of figure, so the most particular go first.
_STEPS = (
    expand_abbreviations,
    read_dates,
    read_times,
    read_money,
    read_digit_strings,
    read_numbers,
)


def speakable(text: str, language: str = "en") -> str:
    """`language` is a tag such as `en`, `en-GB` or `pt-BR`. An unknown one changes nothing."""
    locale = locale_for(language)
    if locale is None:
        return text
    for step in _STEPS:
        text = step(text, locale)
    return text
