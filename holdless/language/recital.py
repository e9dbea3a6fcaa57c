"""Whether a transcript says what a text says, however each of them writes its figures."""

from decimal import Decimal
from itertools import takewhile

from holdless.language.figures import Date, Figure, Time, figures_in
from holdless.language.folders import language_for
from holdless.language.numbers import replaced
from holdless.language.speakable import speakable

_UNFINISHED_LETTERS = 12
"""The end of a transcript in the making may be half of a contraction or an abbreviation."""


class Recital:
    """A text to be read aloud. Spaces, punctuation, case and contractions make no difference."""

    def __init__(self, text: str, tag: str) -> None:
        self._text, self._tag = text, tag
        self._language = language_for(tag)
        self._spoken = speakable(text, tag)
        self._spoken_letters = self._letters(self._spoken)
        self.length = len(self._spoken_letters)
        """In letters, with figures written out."""
        self.has_figures = any(figure.kind != "day" for figure in figures_in(text, tag))
        self._lead = self._spoken_letters[: _shared(self._letters(text), self._spoken_letters)]

    def is_said_by(self, transcript: str) -> bool:
        """Every word and every figure, in order, and nothing more."""
        if transcript.strip() == self._text.strip():
            return True
        said = speakable(transcript, self._tag)
        # Where the language cannot write figures out, letters alone would take 1.5 for 15.
        in_words = not any(map(str.isdigit, self._spoken_letters))
        if in_words and self._letters(said) == self._spoken_letters:
            return True
        return self._by_value(said) == self._by_value(self._spoken)

    def progress(self, transcript: str) -> int | None:
        """How many letters an unfinished transcript has right, or None once it has gone astray.

        Only the words before the first figure or abbreviation can be judged this early.
        """
        said = self._letters(transcript)
        right = _shared(said, self._lead)
        astray = right < min(len(said), len(self._lead)) - _UNFINISHED_LETTERS
        return None if astray or len(said) > 2 * self.length + _UNFINISHED_LETTERS else right

    def _letters(self, text: str) -> str:
        return "".join(self._language.words(text))

    def _by_value(self, text: str) -> str:
        found = [figure for figure in figures_in(text, self._tag) if figure.kind != "day"]
        return self._letters(replaced(text, [(f.start, f.end, f" {_value(f)} ") for f in found]))


def _shared(one: str, other: str) -> int:
    """The length of their common start."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _value(figure: Figure) -> str:
    """Plain digits run together, so that "twelve thirty-four" is the code 1234."""
    match figure.value:
        case Date(year, month, day):
            return f"y{year}m{month}d{day}d"
        case Time(hour, minute, certain):
            return f"h{hour}m{minute}m" if certain else f"{hour}{f'{minute:02}' * bool(minute)}"
        case Decimal() as amount:
            digits = f"{amount:f}".rstrip("0").rstrip(".") if amount % 1 else str(int(amount))
            unit = figure.kind if figure.kind in ("percent", "ordinal") else figure.currency
            return digits.replace(".", "p") + unit
    return str(figure.value)
