"""Tells whether a person or a machine has picked up a call, and when a machine is recording.

Give it the line's audio and the events of a listener on that line, and await `answer`.
"""

import asyncio
import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from audio.hearing import types as hearing
from audio.hearing.beeps import BeepDetector
from audio.sound import Samples
from holdless.language.answering import Opening, read_opening

HELLO_SECONDS = 3.0
SHORT_SPEECH, PAUSE_AFTER_SHORT, PAUSE_AFTER_LONG = 1.8, 0.45, 1.3
"""A hello is short. After more than that, a beep is given time to come."""
LONGEST_PERSON, LONGEST_UNREAD = 15.0, 3.5
"""Longer first speech is a machine's: by the first figure if its words could be read."""
TRANSCRIPT_SECONDS = 3.0
LONGEST_WAIT = 20.0
RINGING_BELOW_HERTZ = 520
"""A switchboard that has answered plays such tones, so alone they prove no machine."""
GOES_ON_WITHIN, DOUBT_SECONDS = 2.0, 30.0
"""A recording may pause after its hello, and then talks on regardless of what it is told."""
AFTER_BEEP, WITHOUT_BEEP, LONGEST_GREETING = 0.35, 3.0, 90.0
CHECK_SECONDS = 0.04
_PAUSE_LAG = 0.1


@dataclass(frozen=True, slots=True)
class Answer:
    machine: bool
    why: str
    words: str = ""


class Pickup:
    """A line on which nothing is said for `hello_seconds` counts as a person's."""

    def __init__(
        self,
        rate: int,
        language: str,
        hello_seconds: float = HELLO_SECONDS,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.verdict: Answer | None = None
        """A person may yet turn out to be a machine, until `settled`."""
        self.settled = False
        self.beeped_at = -math.inf
        self._language, self._hello_seconds, self._clock = language, hello_seconds, clock
        self._beeps = BeepDetector(rate)
        self._began = self._quiet_since = self._decided_at = clock()
        self._first_voice: float | None = None
        self._voice_at = self._began
        self._speaking = self._unread = self._unreadable = False
        self._turns = self._draft = ""
        self._opening = Opening.UNCLEAR

    async def answer(self) -> Answer:
        """The first verdict, which comes within `LONGEST_WAIT`."""
        await self._until(lambda: self.verdict is not None)
        assert self.verdict
        return self.verdict

    async def final_answer(self) -> Answer:
        await self._until(lambda: self.settled)
        return await self.answer()

    async def recording(self) -> None:
        """Wait until a machine takes a message: after its beep, or failing that its greeting."""
        await self._until(self.is_recording)

    async def next_beep(self) -> None:
        last = self.beeped_at
        await self._until(lambda: self.beeped_at > last)

    def hear(self, samples: Samples) -> None:
        if pitch := self._beeps.hear(samples):
            ringing = pitch < RINGING_BELOW_HERTZ and not (self.verdict and self.verdict.machine)
            if not ringing:
                self.beeped_at = self._clock()

    def take(self, event: hearing.HearingEvent) -> None:
        now = self._clock()
        match event:
            case hearing.VoiceStarted(ago) | hearing.VoiceResumed(ago):
                self._speaking = self._unread = True
                self._voice_at = now - ago
                self._first_voice = self._first_voice or self._voice_at
            case hearing.VoicePaused():
                self._speaking, self._quiet_since = False, now - _PAUSE_LAG
            case hearing.Draft(text):
                self._draft, self._unread = text, self._speaking
                self._opening = read_opening(self._words, self._language)
            case hearing.TurnEnded() | hearing.NothingHeard() | hearing.HearingFailed():
                self._draft = event.text if isinstance(event, hearing.TurnEnded) else ""
                self._turns, self._draft = self._words, ""
                self._opening = read_opening(self._words, self._language)
                self._unreadable |= isinstance(event, hearing.HearingFailed)
                self._speaking = self._unread = False
                if not (self._turns or self._unreadable):
                    self._first_voice = None  # A click or a cough is no hello.
        self.check()

    def check(self) -> None:
        """Bring `verdict` and `settled` up to date. The waiting methods do this themselves."""
        if self.settled:
            return
        now, first = self._clock(), self.verdict is None
        if found := self._judge(now) if first else self._reconsider(now):
            self.verdict, self._decided_at = Answer(*found, self._words), now
            self.settled = self.verdict.machine

    def is_recording(self) -> bool:
        now = self._clock()
        if now - self._began >= LONGEST_GREETING:
            return True
        if self.beeped_at >= self._voice_at:
            return now - self.beeped_at >= AFTER_BEEP
        return not self._speaking and now - self._quiet_since >= WITHOUT_BEEP

    @property
    def _words(self) -> str:
        return f"{self._turns} {self._draft}".strip()[-1000:]

    def _judge(self, now: float) -> tuple[bool, str] | None:
        if self.beeped_at >= self._began:
            return True, "a beep"
        if self._opening in (Opening.RECORDED, Opening.ABSENT):
            return True, "the words of a recording"
        if self._first_voice is None:
            return (False, "silence") if now - self._began >= self._hello_seconds else None
        length = (now if self._speaking else self._quiet_since) - self._first_voice
        if length >= LONGEST_PERSON or now - self._began >= LONGEST_WAIT:
            return True, "a long speech"
        quiet = now - self._quiet_since
        if self._speaking or (self._unread and quiet < TRANSCRIPT_SECONDS):
            return None
        if length >= LONGEST_UNREAD and (self._unread or self._opening is Opening.UNREAD):
            return True, "a long speech"
        if self._opening is Opening.ASKING and quiet >= PAUSE_AFTER_SHORT:
            return False, "a question and a pause"
        if length <= SHORT_SPEECH:
            return (False, "a few words and a pause") if quiet >= PAUSE_AFTER_SHORT else None
        return (False, "a pause with no beep") if quiet >= PAUSE_AFTER_LONG else None

    def _reconsider(self, now: float) -> tuple[bool, str] | None:
        if self.beeped_at >= self._began:
            return True, "a beep"
        if self._opening is Opening.RECORDED:
            return True, "the words of a recording"
        idle = now - max(self._quiet_since, self._decided_at) >= GOES_ON_WITHIN
        over = idle and not (self._speaking or self._unread)
        self.settled = over or now - self._decided_at >= DOUBT_SECONDS
        return None

    async def _until(self, condition: Callable[[], bool]) -> None:
        self.check()
        while not condition():
            await asyncio.sleep(CHECK_SECONDS)
            self.check()
