"""A caller for tests: it says texts, and waits for what it should hear."""

import asyncio
import time

import numpy as np

from audio.sound import Sound
from gateway.client.caller import Caller
from gateway.client.ear import FRAME, FRAME_SECONDS, RATE, Ear

PATIENCE = 120
"""Only a failing test waits this long. On a crowded core, a command may start in a minute."""


async def until(condition, failure=lambda: "The condition never held.", patience=PATIENCE):
    """Wait for `condition()` to be true, and return its value."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, failure()
        await asyncio.sleep(0.01)
    return value


class ScriptedCaller(Caller):
    """With `echo=(decibels, seconds)`, the agent's voice comes back on the line."""

    def __init__(self, wire, stand_ins, echo=None):
        super().__init__(wire, Ear(stand_ins.tones, record=True))
        self.spoken = []
        self._recogniser = stand_ins.recogniser
        self._echo, self._echo_from = echo, None
        self._next = 0

    @property
    def heard(self):
        """The sentences that have played in full."""
        return [each.text for each in self.played if each.complete]

    @property
    def cut(self):
        """The sentences that were cut off, or are playing now."""
        return [each.text for each in self.played if not each.complete]

    async def say(self, *parts, seconds=None):
        """Speak texts, with numbers for the pauses between. An empty text is a mumble."""
        pieces = [
            self._recogniser.speech(part, seconds).samples
            if isinstance(part, str)
            else np.zeros(round(part * RATE), np.int16)
            for part in parts
        ]
        self.spoken.append(await self.speak(Sound(np.concatenate(pieces), RATE)))
        return self.spoken[-1]

    async def hears(self, *texts):
        """Wait until a sentence holding one of `texts`, or any sentence, has played in full.

        The search begins after the sentence that was last waited for.
        """
        index = await self._find(texts, lambda each: each.complete)
        self._next = index + 1
        return self.played[index]

    async def starts_hearing(self, *texts):
        """As `hears`, but return when the sentence begins."""
        self._next = await self._find(texts, lambda each: True)
        return self.played[self._next]

    async def hears_quiet(self, seconds=0.5):
        """Wait until the line has been silent for this long, counting from now at the earliest."""
        began = time.monotonic()

        def quiet():
            last = max([began, *(each.end for each in self.played)])
            return time.monotonic() - last >= seconds

        await until(quiet, lambda: f"The line never fell silent. {self._story()}")

    async def is_hung_up_on(self):
        await until(lambda: self.ended, lambda: f"The call never ended. {self._story()}")

    async def _find(self, texts, ready):
        def matches():
            return [
                index
                for index, each in enumerate(self.played)
                if index >= self._next
                and ready(each)
                and (not texts or any(text in each.text for text in texts))
            ]

        def failure():
            return f"The caller never heard {' or '.join(texts) or 'more'}. {self._story()}"

        await until(lambda: matches() or self.ended, failure)
        assert matches(), f"The call ended. {failure()}"
        return matches()[0]

    def _story(self):
        return "Played: " + ", ".join(f"{each.text!r} {each.fraction:.0%}" for each in self.played)

    def _send(self, frame):
        if self._echo:
            decibels, delay = self._echo
            due = time.monotonic() - delay - FRAME_SECONDS
            # Frames that catch up after a stall must not bring an echo before its sound.
            if self._echo_from is None or self._echo_from > due + delay / 2:
                self._echo_from = due
            start, self._echo_from = self._echo_from, self._echo_from + FRAME_SECONDS
            echo = self.ear.recording(start, self._echo_from).samples[:FRAME]
            frame = (echo * 10 ** (decibels / 20) + (0 if frame is None else frame)).astype("i2")
        super()._send(frame)
