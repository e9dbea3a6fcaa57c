"""Holds the caller's audio back from recorders until it is known to hold no secret."""

from collections import deque
from collections.abc import Callable

import numpy as np

from audio.sound import Sound

DELAY_SECONDS = 4.0
"""Longer than it takes to learn that a voice or a key began."""
MARGIN_SECONDS = 0.5
KEY_SECONDS = 1.5
LONGEST_TURN_SECONDS = 120.0


class Blanker:
    def __init__(self, release: Callable[[float, Sound], None]) -> None:
        self._release = release
        self._held: deque[tuple[float, Sound]] = deque()
        self._blanks: deque[tuple[float, float]] = deque()
        self._turn_began: float | None = None
        self._awaited_since: float | None = None

    def hear(self, t: float, sound: Sound) -> None:
        self._held.append((t, sound))
        until = t - DELAY_SECONDS
        if self._turn_began is not None:
            until = max(min(until, self._turn_began - sound.seconds), t - LONGEST_TURN_SECONDS)
        self._release_until(until)

    def awaiting(self, secret: bool, now: float) -> None:
        if secret and self._awaited_since is None:
            self._awaited_since = now
        elif not secret and self._awaited_since is not None:
            self._blank(self._awaited_since, now)
            self._awaited_since = None

    def key_pressed(self, now: float) -> None:
        self._blank(now - KEY_SECONDS, now + KEY_SECONDS)

    def turn_began(self, at: float) -> None:
        if self._turn_began is None:
            self._turn_began = at - MARGIN_SECONDS

    def turn_ended(self, now: float, *, clean: bool) -> None:
        if self._turn_began is not None and not clean:
            self._blank(self._turn_began, now)
        self._turn_began = None

    def close(self) -> None:
        """A turn that was never read stays blank."""
        self._release_until(float("inf"))

    def _blank(self, start: float, end: float) -> None:
        if self._blanks and self._blanks[-1][1] >= start:
            earlier = self._blanks.pop()
            start, end = min(start, earlier[0]), max(end, earlier[1])
        if self._held:
            self._blanks.append((start, end))

    def _release_until(self, until: float) -> None:
        open_since = [each for each in (self._turn_began, self._awaited_since) if each is not None]
        while self._held and self._held[0][0] < until:
            t, sound = self._held.popleft()
            while self._blanks and self._blanks[0][1] < t:
                self._blanks.popleft()
            starts = [*open_since, *(start for start, _ in self._blanks)]
            if any(start <= t + sound.seconds for start in starts):
                sound = Sound(np.zeros_like(sound.samples), sound.rate)
            self._release(t, sound)
