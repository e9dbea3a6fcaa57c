"""Gathers keys into entries, and keeps what is said meanwhile from spoiling them."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from audio.hearing import types as hearing
from gateway.call.events import KEYS
from holdless.language.awaited import Awaited
from holdless.language.details import Detail
from holdless.language.dictation import digit_runs
from holdless.language.turns import Act, read_turn

GAP_SECONDS = 3.0
NUMBER_GAP_SECONDS = 5.0
"""The gap that ends an entry when a number was asked for."""
SHORT_ENTRY_SECONDS = 8.0
"""The same when more digits are known to be due."""
REMARK_SECONDS = 15.0
MAX_KEYS = 64
_HELD_FOR = 2.0
"""A key counts as speech this long, which stops the agent at once."""
_KEYS = frozenset(KEYS)
_CALLS_OFF = (Act.DISMISS, Act.CANCEL, Act.STOP, Act.WITHDRAWAL, Act.FAREWELL)
_WANTS_A_REPLY = (Act.QUESTION, Act.REQUEST, Act.CORRECTION, Act.REPEAT)
_CLOSING = (hearing.TurnEnded, hearing.NothingHeard, hearing.HearingFailed)


@dataclass(frozen=True, slots=True)
class Entered:
    text: str
    keyed: bool


@dataclass(frozen=True, slots=True)
class Remark:
    """Said during an entry. It is a turn only if a guardrail stops it."""

    text: str


class Keypad:
    """Hearing's events pass through it, since an entry has the floor from first key to last."""

    def __init__(
        self,
        pass_on: Callable[[hearing.HearingEvent | Entered], None],
        awaited: Callable[[], Awaited],
        language: Callable[[], str],
        on_remark: Callable[[Remark], None] = lambda _: None,
    ) -> None:
        self._on_remark = on_remark
        self._pass_on = pass_on
        self._awaited = awaited
        self._language = language
        self._loop = asyncio.get_running_loop()
        self._keys: str | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._filled_at = float("-inf")
        self._speaking = self._remarking = False
        self._request: hearing.TurnEnded | None = None
        """What was said after the last key, to be answered unless the keys go on."""

    @property
    def remarking(self) -> bool:
        """The caller is saying something that overlaps an entry, and may never be passed on."""
        return self._remarking

    def press(self, key: str) -> None:
        just_filled, self._filled_at = self._loop.time() - self._filled_at, float("-inf")
        if key not in _KEYS or (key == "#" and just_filled < NUMBER_GAP_SECONDS):
            return
        if self._keys is None:
            self._pass_on(hearing.VoiceStarted(ago=_HELD_FOR))
        wanted, keys = self._wanted(), self._keys or ""
        self._keys = "" if key == "*" and wanted is not None else keys + key
        self._remarking, self._request = self._speaking, None
        if key == "#" or len(self._keys) >= MAX_KEYS:
            self._enter()
        elif wanted is not None and wanted.length and len(self._keys) >= wanted.length:
            self._filled_at = self._loop.time()
            self._enter()
        else:
            self._wait()

    def hear(self, event: hearing.HearingEvent) -> None:
        is_remark = self._remarking or self._keys is not None
        was_speaking, self._speaking = self._speaking, not isinstance(event, _CLOSING)
        self._remarking = is_remark and self._speaking
        if not is_remark:
            self._pass_on(event)
            return
        if isinstance(event, hearing.TurnEnded):
            act = read_turn(event.text, self._language()).act
            if act in _CALLS_OFF:
                self.clear()
                self._pass_on(event)
                return
            if self._keys is not None and (act in _WANTS_A_REPLY or self._is_whole(event.text)):
                self._request = event
            self._on_remark(Remark(event.text))
        if self._keys is not None and self._speaking != was_speaking:
            self._wait()

    def clear(self) -> None:
        self._keys = self._request = None
        if self._timer is not None:
            self._timer.cancel()

    def _wanted(self) -> Detail | None:
        return self._awaited().likely_detail(self._language())

    def _is_whole(self, text: str) -> bool:
        """Whether the caller has said the number instead."""
        wanted = self._wanted()
        return wanted is not None and any(n == wanted.length for *_, n in digit_runs(text))

    def _wait(self) -> None:
        wanted = self._wanted()
        if self._speaking:
            seconds = REMARK_SECONDS
        elif wanted is None:
            seconds = GAP_SECONDS
        elif wanted.length and self._request is None:
            seconds = SHORT_ENTRY_SECONDS
        else:
            seconds = NUMBER_GAP_SECONDS
        if self._timer is not None:
            self._timer.cancel()
        self._timer = self._loop.call_later(seconds, self._time_out)

    def _time_out(self) -> None:
        request, wanted = self._request, self._wanted()
        if request is not None and wanted is not None and wanted.length:
            self.clear()
        else:
            self._enter()
        if request is not None:
            self._pass_on(request)

    def _enter(self) -> None:
        keys = self._keys or ""
        self.clear()
        self._pass_on(Entered(keys.removesuffix("#") or keys, keyed=True))
