"""Everything that follows a call's sound: the listener, recorders and the state machine."""

import asyncio
from collections.abc import Callable
from typing import Literal

from audio.hearing.types import Hearing, HearingEvent, Listener
from audio.reports import Report
from audio.sound import Samples, Sound
from gateway.call.line import Line
from gateway.delegation.events import Event, SpeechMeasured, SpeechStarted
from holdless.language.awaited import Awaited

Tap = Callable[[Literal["caller", "agent"], float, Sound], None]


class Acoustics:
    def __init__(
        self,
        line: Line,
        feed: Callable[[Event], None],
        on_hearing: Callable[[HearingEvent], None],
        report: Report,
        on_pace: Callable[[bool], None],
    ) -> None:
        self._line = line
        self._feed = feed
        self._on_hearing = on_hearing
        self._report = report
        self._on_pace = on_pace
        self._loop = asyncio.get_running_loop()
        self._began = self._loop.time()
        self._tuned_to: tuple[Hearing, bool] | None = None
        self._awaited = Awaited()
        self.listener: Listener | None = None
        self.taps: list[Tap] = []

    @property
    def now(self) -> float:
        return self._loop.time() - self._began

    def tune(self, hearing: Hearing | None) -> Listener | None:
        """Listen with `hearing`. Returns the listener that this replaces, to be closed."""
        if hearing is None or self._tuned_to == (hearing, self._line.manual_turns):
            return None
        self._tuned_to, replaced = (hearing, self._line.manual_turns), self.listener
        if replaced is not None:
            replaced.discard()
        self.listener = hearing.listen(
            self._line.input_rate,
            self._on_hearing,
            manual_turns=self._line.manual_turns,
            report=self._report,
        )
        self.listener.expect(self._awaited)
        self.listener.watch_pace(self._on_pace)
        return replaced

    def expect(self, awaited: Awaited) -> None:
        self._awaited = awaited
        if self.listener is not None:
            self.listener.expect(awaited)

    def hear(self, samples: Samples) -> None:
        if self.listener is not None:
            self.listener.hear(samples)

    def tap_caller(self, t: float, sound: Sound) -> None:
        for tap in self.taps:
            tap("caller", t, sound)

    async def aclose(self) -> None:
        if self.listener is not None:
            await self.listener.aclose()

    def sentence_starts(self, speech: int) -> None:
        self._feed(SpeechStarted(speech))

    def sentence_measured(self, speech: int, seconds: float) -> None:
        self._feed(SpeechMeasured(speech, seconds))

    def sent(self, sound: Sound) -> None:
        if self.listener is not None:
            self.listener.playing(sound)

    def cleared(self) -> None:
        if self.listener is not None:
            self.listener.playback_cleared()

    def heard(self, at: float, sound: Sound) -> None:
        for tap in self.taps:
            tap("agent", at - self._began, sound)
