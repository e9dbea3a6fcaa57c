"""Plays the state machine's sentences on the call's line."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace

from audio.sound import Sound
from gateway.call.line import Line
from gateway.call.playout import Audience, Playout
from gateway.call.rendering import Rendering
from gateway.call.tasks import Tasks
from gateway.call.voices import Voices
from gateway.delegation.actions import Cue, Play
from gateway.delegation.events import Event, SpeechEnded, SpeechStarted


class Player:
    def __init__(
        self,
        line: Line,
        voices: Voices,
        audience: Audience,
        tasks: Tasks,
        feed: Callable[[Event], None],
        on_first_audio: Callable[[float], None],
    ) -> None:
        self._on_first_audio = on_first_audio
        self._line = line
        self._voices = voices
        self._tasks = tasks
        self._feed = feed
        self._renderings: dict[Cue, Rendering] = {}
        self._relaying: asyncio.Task[None] | None = None
        self.playout = Playout(line, audience)

    def prepare(self, cues: Sequence[Cue]) -> None:
        """Have these sentences, and no others, synthesised."""
        if not self._line.text_only:
            for cue in cues:
                if self._voices.phrase(cue) is None and not self._voices.recited(cue):
                    self._rendering(cue)
        for cue in [cue for cue in self._renderings if cue not in cues]:
            self._renderings.pop(cue).cancel()

    def play(self, play: Play) -> None:
        speech, cue = play.speech, play.cue
        if self._line.text_only:
            self._feed(SpeechStarted(speech))
            self._feed(SpeechEnded(speech))
            return
        source = self._voices.phrase(cue) or self._rendering(cue)
        self._relaying = relaying = self._tasks.start(self._relay(speech, source), "playing")

        def ended() -> None:
            if relaying is not self._relaying:
                return
            self._relaying = None
            failure = source.failure if isinstance(source, Rendering) else None
            if failure is not None:
                self._renderings.pop(cue, None)
            self._feed(SpeechEnded(speech, failure))

        self.playout.begin(speech, ended)

    def cut(self) -> None:
        relaying, self._relaying = self._relaying, None
        self.playout.abandon()
        if relaying is not None:
            relaying.cancel()
        for cue in [cue for cue in self._renderings if self._voices.recited(cue)]:
            self._renderings.pop(cue).cancel()

    async def aclose(self) -> None:
        self.cut()
        self.prepare(())

    def _rendering(self, cue: Cue) -> Rendering:
        if cue not in self._renderings:
            # A result's first sentence may have been made before it belonged to a passage.
            rendering = self._renderings.pop(replace(cue, passage=None), None)
            if rendering is None or rendering.failure is not None:
                rendering = Rendering(self._voices.speak(cue), self._on_first_audio)
                self._tasks.adopt(rendering.task)
            self._renderings[cue] = rendering
        return self._renderings[cue]

    async def _relay(self, speech: int, source: Sound | Rendering) -> None:
        if isinstance(source, Sound):
            self.playout.add(speech, source)
        else:
            async for sound in source.sounds():
                self.playout.add(speech, sound)
        self.playout.complete(speech)
