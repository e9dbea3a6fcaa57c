"""What hearing knows of an answer beyond its question: the service's words and the call so far."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace

from holdless.language import words_of
from holdless.language.awaited import Awaited
from holdless.language.hearing import word_lists
from holdless.language.options import Option, options_in

_READ_BACKS = 3


Choices = Mapping[str, tuple[Option, ...]]
"""A service's, by the question that asks for one, or else by the title that such a question has."""


class Expectations:
    """One call's."""

    def __init__(self, choices: Choices, language: str) -> None:
        self._choices = choices
        self._language = language
        self._refused: deque[str] = deque(maxlen=_READ_BACKS)

    def of(self, awaited: Awaited) -> Awaited:
        if not (question := awaited.question):
            return awaited
        if awaited.confirmation:
            return replace(awaited, read_backs=(*self._refused, question))
        options: tuple[Option, ...] = ()
        if awaited.detail is None:
            listed, own = options_in(question, self._language), self._choices_at(question)
            options = own if len(own) >= len(listed) and _agree(own, listed) else listed
        return replace(awaited, options=options, read_backs=tuple(self._refused))

    def note(self, awaited: Awaited, answer: str) -> None:
        """A value that was agreed to may rightly be given again."""
        if not (awaited.confirmation and awaited.question):
            return
        if objects(answer, self._language):
            self._refused.append(awaited.question)
        else:
            self._refused.clear()

    def _choices_at(self, question: str) -> tuple[Option, ...]:
        words = f" {' '.join(words_of(question))} "
        for key, options in self._choices.items():
            if key.endswith(question) or f" {' '.join(words_of(key))} " in words:
                return options
        return ()


def objects(answer: str, language: str) -> bool:
    lists = word_lists(language)
    return lists.language.negates(answer) or lists.misheard_no.length_at(lists.words(answer), 0) > 0


def _agree(own: tuple[Option, ...], listed: tuple[Option, ...]) -> bool:
    """A question may have a choice's title and yet offer other things."""
    known = {word for option in own for word in words_of(option[0])}
    return all(known.intersection(words_of(option[0])) for option in listed)
