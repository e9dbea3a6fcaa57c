"""Joins a retried reply to what has already gone out, so that nothing is said twice.

A retry that is worded differently may still restate a sentence that was heard.
"""

import re
from collections import Counter
from collections.abc import Iterator

from subagents.chat.types import ChatEvent, TextDelta, ToolNamed

_SENTENCES = re.compile(r".*[.!?…](?:\s+|$)", re.DOTALL)


class Resumer:
    def __init__(self) -> None:
        self._sent = ""
        self._replayed: str | None = None
        self._named: Counter[str] = Counter()
        self._named_now: Counter[str] = Counter()

    def begin_attempt(self) -> None:
        self._replayed = "" if self._sent else None
        self._named_now.clear()

    def admit(self, event: ChatEvent) -> Iterator[ChatEvent]:
        if isinstance(event, TextDelta):
            yield from self._text(event)
        elif isinstance(event, ToolNamed):
            self._named_now[event.name] += 1
            if self._named_now[event.name] > self._named[event.name]:
                self._named[event.name] += 1
                yield event
        else:
            yield event

    def _text(self, delta: TextDelta) -> Iterator[TextDelta]:
        if not delta.text:
            yield delta
        elif self._replayed is None:
            if self._sent or delta.text.strip():
                self._sent += delta.text
                yield delta
        else:
            yield from self._rejoined(delta)

    def _rejoined(self, delta: TextDelta) -> Iterator[TextDelta]:
        assert self._replayed is not None
        text = self._replayed = self._replayed + delta.text
        if self._sent.startswith(text):
            return
        sent, self._sent, self._replayed = self._sent, text, None
        if text.startswith(sent):
            yield TextDelta(text[len(sent) :])
            return
        differs_at = next(at for at, character in enumerate(text) if character != sent[at])
        shared = _SENTENCES.match(text[:differs_at])
        yield TextDelta(" " + text[shared.end() if shared else 0 :], restart=True)
