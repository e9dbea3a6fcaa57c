"""The first moments of a call that was placed: a greeting for a person, a message for a machine."""

import asyncio
import contextlib
from collections.abc import Callable

from audio.hearing.pickup import Answer, Pickup
from audio.hearing.types import HearingEvent, VoiceStarted
from audio.sound import Samples
from gateway.call.line import Placed
from gateway.delegation import events

MACHINE, MESSAGE_LEFT = "answering machine", "message left"
LATE_BEEP_SECONDS = 10.0
"""A beep this soon after a message began without one starts it again."""


class Opening:
    def __init__(
        self,
        placed: Placed,
        rate: int,
        language: str,
        feed: Callable[[events.Event], None],
        on_answer: Callable[[Answer], None],
    ) -> None:
        self._placed = placed
        self._pickup = Pickup(rate, language, placed.hello_seconds)
        self._feed = feed
        self._on_answer = on_answer
        self._greeted = self._passing = self._over = False

    @property
    def with_person(self) -> bool:
        verdict = self._pickup.verdict
        return self._greeted and verdict is not None and not verdict.machine

    def hear(self, samples: Samples) -> None:
        if not self._over:
            self._pickup.hear(samples)

    def lets_through(self, event: HearingEvent) -> bool:
        """Whether the conversation gets this. It gets whole turns that began after the hello."""
        if not self._over:
            self._pickup.take(event)
        self._passing |= self._greeted and isinstance(event, VoiceStarted)
        return self._passing and self.with_person

    async def run(self, greet: Callable[[str], None], *, may_leave_message: bool) -> None:
        """`greet` gets the person's first words."""
        answer = await self._pickup.answer()
        if not answer.machine:
            self._on_answer(answer)
            self._greeted = True
            self._feed(events.Screening(False))
            greet(answer.words)
            answer = await self._pickup.final_answer()
        if answer.machine:
            self._on_answer(answer)
            self._feed(events.Screening(True))
            if self._placed.voicemail and may_leave_message:
                await self._leave(events.LeaveMessage(MESSAGE_LEFT, self._placed.voicemail))
            else:
                self._feed(events.HungUp(MACHINE))
        self._over = True

    async def _leave(self, message: events.LeaveMessage) -> None:
        await self._pickup.recording()
        self._feed(message)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._pickup.next_beep(), LATE_BEEP_SECONDS)
            self._feed(events.Screening(True))
            await self._pickup.recording()
            self._feed(message)
