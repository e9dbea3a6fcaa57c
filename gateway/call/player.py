"""Plays the state machine's sentences through the call's `AgentSession`."""

from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

from livekit import rtc
from livekit.agents import Agent, AgentSession
from livekit.agents.voice import SpeechHandle

from audio.sound import Sound
from gateway.call.line import Line
from gateway.call.playout import Audience, Playout, SoundFrame
from gateway.call.rendering import Rendering
from gateway.call.tasks import Tasks
from gateway.call.voices import Voices
from gateway.delegation.actions import Cue, Play
from gateway.delegation.events import Event, SpeechEnded, SpeechStarted


class _Session(AgentSession[None]):
    def emit(self, event: Any, arg: Any) -> None:
        """The stock session keeps every event, and with it each sentence's tasks, until it ends."""
        rtc.EventEmitter.emit(self, event, arg)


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
        self._handle: SpeechHandle | None = None
        self.playout = Playout(line, audience)
        # Turns and interruptions are the state machine's, and nothing may reach LiveKit's cloud.
        self._session = _Session(
            vad=None,
            turn_handling={"turn_detection": "manual", "interruption": {"mode": "vad"}},
            aec_warmup_duration=None,
            user_away_timeout=None,
        )
        self._session.output.audio = self.playout

    async def start(self) -> None:
        await self._session.start(Agent(instructions=""), record=False)

    def prepare(self, cues: Sequence[Cue]) -> None:
        """Have these sentences, and no others, synthesised."""
        for cue in [cue for cue in self._renderings if cue not in cues]:
            self._renderings.pop(cue).cancel()
        if not self._line.text_only:
            for cue in cues:
                if self._voices.phrase(cue) is None and not self._voices.recited(cue):
                    self._rendering(cue)

    def play(self, play: Play) -> None:
        speech, cue = play.speech, play.cue
        if self._line.text_only:
            self._feed(SpeechStarted(speech))
            self._feed(SpeechEnded(speech))
            return
        source = self._voices.phrase(cue) or self._rendering(cue)
        self.playout.expect(speech)
        self._handle = self._session.say(
            cue.text, audio=_frames(speech, source), add_to_chat_ctx=False
        )

        def ended(handle: SpeechHandle) -> None:
            if handle is not self._handle:
                return
            self._handle = None
            failure = source.failure if isinstance(source, Rendering) else None
            if failure is not None:
                self._renderings.pop(cue, None)
            self._feed(SpeechEnded(speech, failure))

        self._handle.add_done_callback(ended)

    def cut(self) -> None:
        handle, self._handle = self._handle, None
        self.playout.abandon()
        if handle is not None:
            handle.interrupt(force=True)
        for cue in [cue for cue in self._renderings if self._voices.recited(cue)]:
            self._renderings.pop(cue).cancel()

    async def aclose(self) -> None:
        self.cut()
        self.prepare(())
        await self._session.aclose()

    def _rendering(self, cue: Cue) -> Rendering:
        if cue not in self._renderings:
            rendering = Rendering(self._voices.speak(cue), self._on_first_audio)
            self._tasks.adopt(rendering.task)
            self._renderings[cue] = rendering
        return self._renderings[cue]


async def _frames(speech: int, source: Sound | Rendering) -> AsyncIterator[SoundFrame]:
    if isinstance(source, Sound):
        yield SoundFrame(speech, source)
        return
    async for sound in source.sounds():
        yield SoundFrame(speech, sound)
