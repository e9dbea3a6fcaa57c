"""Puts one sentence at a time on a line, and knows how much of it the caller has heard."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from audio.sound import Sound
from gateway.call.line import REST_SECONDS, Line

MARK_PATIENCE = 1.0
"""A mark that is this late is given up on, and the clock decides from then on."""


class Audience(Protocol):
    def sentence_starts(self, speech: int) -> None: ...

    def sentence_measured(self, speech: int, seconds: float) -> None: ...

    def sent(self, sound: Sound) -> None: ...

    def cleared(self) -> None: ...

    def heard(self, at: float, sound: Sound) -> None:
        """Audio that has played, with its start on the event loop's clock."""


class Playout:
    _speech: int | None
    _on_heard: Callable[[], None] | None
    _seconds: float
    _complete: bool
    _drains_at: float
    _mark: str | None

    def __init__(self, line: Line, audience: Audience) -> None:
        self._line = line
        self._audience = audience
        self._loop = asyncio.get_running_loop()
        self._marks = 0
        self._marks_return = True
        self._paused = False
        self._timer: asyncio.TimerHandle | None = None
        self._forget_sentence()

    @property
    def expects_mark(self) -> bool:
        """Whether the line may report the sentence's end before a rest would be over."""
        return self._mark is not None and self._drains_at - self._loop.time() < REST_SECONDS

    def begin(self, speech: int, on_heard: Callable[[], None]) -> None:
        """From now on, audio of any other sentence is stale."""
        self._speech, self._on_heard, self._paused = speech, on_heard, False

    def add(self, speech: int, sound: Sound) -> None:
        if speech == self._speech:
            self._seconds += sound.seconds
            self._unsent.append(sound)
            self._send()

    def complete(self, speech: int) -> None:
        """No more of the sentence will come."""
        if speech != self._speech:
            return
        if not self._seconds:
            self._finish()
            return
        self._complete = True
        self._audience.sentence_measured(speech, self._seconds)
        self._await_end()

    def abandon(self) -> None:
        self._take_back()
        self._forget_sentence()

    def pause(self) -> None:
        if not self._paused:
            self._paused = True
            self._take_back()

    def resume(self) -> None:
        if self._paused:
            self._paused = False
            self._send()
            self._await_end()

    def played(self, mark: str) -> None:
        if mark == self._mark:
            self._marks_return = True
            self._finish()

    def _forget_sentence(self) -> None:
        self._speech = self._on_heard = self._mark = None
        self._started = self._complete = False
        self._seconds = self._drains_at = 0.0
        self._unsent: list[Sound] = []
        self._on_line: list[tuple[float, Sound]] = []

    def _send(self) -> None:
        if self._unsent and not (self._paused or self._started) and self._speech is not None:
            self._started = True
            self._audience.sentence_starts(self._speech)
        while self._unsent and not self._paused:
            sound = self._unsent.pop(0)
            starts_at = max(self._loop.time(), self._drains_at)
            self._drains_at = starts_at + sound.seconds
            self._on_line.append((starts_at, sound))
            self._line.send(sound)
            self._audience.sent(sound)

    def _await_end(self) -> None:
        if not self._complete or self._paused or self._timer is not None:
            return
        patience = 0.0
        if self._line.confirms_playout:
            self._marks += 1
            self._mark = f"sentence-{self._marks}"
            patience = MARK_PATIENCE if self._marks_return else 0.0
        ends_at = max(self._drains_at, self._loop.time()) + patience
        self._timer = self._loop.call_at(ends_at, self._ran_out)
        if self._mark is not None:
            self._line.mark(self._mark)

    def _ran_out(self) -> None:
        self._marks_return = False
        self._finish()

    def _take_back(self) -> None:
        """Clear the line, and keep what had not played."""
        self._stop_waiting()
        if not self._on_line:
            return
        now, unplayed = self._loop.time(), []
        for starts_at, sound in self._on_line:
            played = max(0, round((now - starts_at) * sound.rate))
            if played:
                self._audience.heard(starts_at, Sound(sound.samples[:played], sound.rate))
            if played < len(sound.samples):
                unplayed.append(Sound(sound.samples[played:], sound.rate))
        self._unsent[:0], self._on_line, self._drains_at = unplayed, [], 0.0
        self._line.clear()
        self._audience.cleared()

    def _stop_waiting(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = self._mark = None

    def _finish(self) -> None:
        self._stop_waiting()
        for starts_at, sound in self._on_line:
            self._audience.heard(starts_at, sound)
        if on_heard := self._on_heard:
            self._forget_sentence()
            # A line reports a mark in the middle of its own work, so the call goes on later.
            self._loop.call_soon(on_heard)
