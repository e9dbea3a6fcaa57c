"""Where a sentence's audio comes from: a rendered phrase, the front itself, or a synthesiser."""

from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import aclosing, suppress

from audio.errors import AudioError
from audio.reports import Report
from audio.sound import Sound
from gateway.call.line import Line
from gateway.call.resources import Kit
from gateway.delegation.actions import Cue
from gateway.front.types import Front


class Voices:
    def __init__(
        self, line: Line, kits: Mapping[str, Kit], front: Callable[[str], Front], report: Report
    ) -> None:
        self._line = line
        self._kits = kits
        self._front = front
        self._report = report

    def phrase(self, cue: Cue) -> Sound | None:
        voice = self._kits[cue.speaker].voice
        return voice.phrase(cue.text, self._line.output_rate) if voice else None

    def recited(self, cue: Cue) -> bool:
        """Whether the front is to say it as it plays, so that it cannot be made ahead."""
        return cue.passage is not None and self._front(cue.speaker).recites

    async def speak(self, cue: Cue) -> AsyncGenerator[Sound, None]:
        rate, spoke = self._line.output_rate, False
        if (cue.reply or cue.passage) and (own := self._front(cue.speaker).audio(cue, rate)):
            with suppress(AudioError):
                async with aclosing(own):
                    async for sound in own:
                        spoke = True
                        yield sound
                if spoke:
                    return
        if (voice := self._kits[cue.speaker].voice) is None:
            raise AudioError("This service was started without speech.")
        synthesised = voice.speak(cue.text, rate, read_back=cue.read_back, report=self._report)
        async with aclosing(synthesised):
            async for sound in synthesised:
                yield sound
