"""The start of a reply that is still being written."""

import re
from collections.abc import Callable

_LONGEST = 600
_BETWEEN_SENTENCES = re.compile(r"[.!?]\S?\s+\w+\W|[。！？।۔].")
"""A word of the next sentence is waited for, as it tells "Dr. Lee" from a sentence's end."""


class Opening:
    def __init__(self, on_text: Callable[[str], None] | None) -> None:
        self._on_text = on_text
        self._text = ""
        self._shown = 0

    def add(self, piece: str) -> None:
        if self._on_text is None or len(self._text) >= _LONGEST:
            return
        self._text = (self._text + piece)[:_LONGEST]
        if _BETWEEN_SENTENCES.search(self._text, self._shown):
            self._shown = len(self._text) - 1
            self._on_text(self._text)
