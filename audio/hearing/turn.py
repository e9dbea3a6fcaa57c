"""One stretch of the caller's speech, from its first sound to its closing event."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from audio.errors import AudioError
from audio.hearing.answers import judge_answer
from audio.hearing.ending import Ending, judge_ending, narrow_question
from audio.hearing.expectations import Choices
from audio.hearing.fallback import Fallbacks
from audio.hearing.frames import FRAME_SECONDS, SILENCE, Frame, frames_in
from audio.hearing.hints import hint_for
from audio.hearing.phantoms import without_phantoms
from audio.hearing.recogniser import LiveTranscription, Transcript
from audio.hearing.recording import Recording
from audio.hearing.review import Review
from audio.hearing.stops import judge_stop, steepest_fall
from audio.hearing.types import HearingEvent, HearingFailed, NothingHeard, TurnEnded
from audio.settings import SttSettings
from audio.sound import Sound
from holdless.language.awaited import Awaited
from holdless.language.hearing import WordLists

_PAUSE = frames_in(0.1)
_FADE = frames_in(0.08)
_GLIMPSE = frames_in(0.22)
_DOUBT_SECONDS = 0.7
_SOONER_FOR_A_REQUEST = 0.1
_PATIENCE_FOR_PARTIAL = 1.5
_WORDLESS_SECONDS = 0.5
_SHORTEST_WORD = frames_in(0.1)
_SHORTEST_VOWEL = frames_in(0.06)
_SURE_VOICE = 0.85


@dataclass(frozen=True, slots=True)
class Understanding:
    """What a service's turns share."""

    settings: SttSettings
    recognisers: Fallbacks
    lists: WordLists
    hints: Sequence[str]
    language: str
    choices: Choices = field(default_factory=dict)


class Turn:
    def __init__(
        self,
        understanding: Understanding,
        recording: Recording,
        live: LiveTranscription | None,
        on_read: Callable[[str], None],
        awaited: Callable[[], Awaited],
    ) -> None:
        """`on_read` gets the text, or nothing, whenever a pause's transcription ends."""
        self.paused = False
        self.quiet_for = 0
        self.frames = 0
        self._understanding = understanding
        self._recording = recording
        self._live = live
        self._on_read = on_read
        self._awaited = awaited
        self._head_start = frames_in(understanding.settings.transcribe_after)
        self._voiced = self._surely_voiced = 0
        self._peak = SILENCE
        self._levels: deque[float] = deque(maxlen=_PAUSE + _FADE)
        self._fall = self._seconds = 0.0
        self._reading: asyncio.Task[None] | None = None
        self._glimpse: asyncio.Task[None] | None = None
        self._outcome: Transcript | AudioError | None = None
        self._wait: tuple[Awaited, float] | None = None

    @property
    def reading(self) -> bool:
        return self.paused and self._outcome is None

    @property
    def streamed(self) -> bool:
        return self._live is not None

    @property
    def could_end(self) -> bool:
        """Whether only the transcript is missing."""
        return self.reading and self.quiet_for >= frames_in(
            self._understanding.settings.min_silence
        )

    @property
    def due_to_pause(self) -> bool:
        return not self.paused and self.quiet_for >= _PAUSE

    @property
    def frames_to_spare(self) -> int:
        """How many more must come before a silence could set off the transcription."""
        return 0 if self.paused else min(self._head_start, _PAUSE) - self.quiet_for

    @property
    def _has_words(self) -> bool:
        return self._voiced >= _SHORTEST_WORD and self._surely_voiced >= _SHORTEST_VOWEL

    def count_voice(self, frame: Frame) -> None:
        self._voiced += 1
        self._surely_voiced += frame.probability >= _SURE_VOICE
        self._peak = max(self._peak, frame.level)

    def add(self, frame: Frame) -> None:
        self.frames += 1
        was_quiet = self.quiet_for > 0
        self.quiet_for = 0 if frame.voiced and not self.paused else self.quiet_for + 1
        if frame.voiced:
            self.count_voice(frame)
        self._levels.append(frame.level)
        self._recording.add(frame, self.quiet_for)
        if self.paused:
            return
        if frame.voiced and was_quiet:
            self._recording.resume()
        elif self.quiet_for == self._head_start < _PAUSE and self._has_words and self._live is None:
            self._choose_hint()
            self._recording.read_ahead()
        self._recording.cut_if_long(read=self._live is None)

    @property
    def due_for_glimpse(self) -> bool:
        wanted = self._glimpse is None and self._live is None and self._surely_voiced > 0
        return wanted and self._voiced >= _GLIMPSE and not self.quiet_for

    def glimpse(self, on_text: Callable[[str], None]) -> None:
        """Read the first syllables, apart from the transcript."""

        async def read(sound: Sound) -> None:
            text = self._cleaned(await self._understanding.recognisers.glance(sound))
            if text and self._outcome is None:
                on_text(text)

        self._glimpse = asyncio.create_task(read(self._recording.sound()))

    def pause(self) -> None:
        self.paused = True
        self._fall = steepest_fall(list(self._levels)[: _FADE + 2], self._peak)
        self._seconds = self._recording.pause()
        self._choose_hint()
        self._reading = asyncio.create_task(self._read())

    def resume(self) -> None:
        self._void()
        self.paused, self.quiet_for = False, 0
        self._recording.resume()

    def revise(self, text: str) -> str:
        """Take a streaming recogniser's latest text, and return its words."""
        text = self._cleaned(text)
        if self._outcome is not None and text:
            self._outcome, self._wait = Transcript(text), None
        return text

    def is_over(self) -> bool:
        if self._outcome is None:
            return False
        awaited = self._awaited()
        if self._wait is None or self._wait[0] is not awaited:
            self._wait = (awaited, self._silence_needed(awaited))
        return self.quiet_for >= frames_in(self._wait[1])

    def closing_event(self, lag: float) -> HearingEvent:
        if isinstance(self._outcome, AudioError):
            return HearingFailed(str(self._outcome))
        if self._outcome is None or not self._outcome.text:
            return NothingHeard(self._voiced * FRAME_SECONDS)
        silence = self.quiet_for * FRAME_SECONDS + lag
        return TurnEnded(self._outcome.text, silence, self._recording.sound())

    def close(self) -> None:
        self._void()
        self._recording.close()
        if self._glimpse is not None:
            self._glimpse.cancel()

    def _choose_hint(self) -> None:
        """A recogniser that is told what to expect may find it in a sound that is no voice."""
        lists, language = self._understanding.lists, self._understanding.language
        is_clear = self._surely_voiced >= _SHORTEST_WORD
        self._recording.hint = hint_for(self._awaited(), lists, language) if is_clear else None

    def _void(self) -> None:
        if self._reading is not None:
            self._reading.cancel()
        self._reading = self._outcome = self._wait = None

    def _silence_needed(self, awaited: Awaited) -> float:
        settings = self._understanding.settings
        if not isinstance(self._outcome, Transcript) or not self._outcome.text:
            return _WORDLESS_SECONDS
        text, lists = self._outcome.text, self._understanding.lists
        asked = narrow_question(awaited.question, lists)
        stop = judge_stop(self._outcome, self._fall, self._seconds, answering=bool(asked))
        usual = judge_ending(text, lists, asked, stop)
        ending = judge_answer(text, awaited, lists, self._understanding.language, usual)
        # A `min_silence` that the service chose is kept to.
        hastens = self.streamed and "min_silence" not in settings.model_fields_set
        if ending is Ending.FINISHED and hastens and text == awaited.request:
            return self._breath() - _SOONER_FOR_A_REQUEST
        waits = {
            Ending.FINISHED: self._breath() if self._outcome.doubts or hastens else 0,
            Ending.DOUBTFUL: min(_DOUBT_SECONDS, settings.patience),
            Ending.UNFINISHED: settings.patience,
            Ending.PARTIAL: settings.patience * _PATIENCE_FOR_PARTIAL,
        }
        return max(settings.min_silence, waits[ending])

    def _breath(self) -> float:
        """Long speakers breathe between clauses, and Whisper misreads a clause on its own.

        A CPU takes about this long over the transcript anyway, and a front model over its reply.
        """
        return min(0.22 + 0.035 * self._seconds, 0.45)

    async def _read(self) -> None:
        try:
            outcome: Transcript | AudioError = await self._transcribe()
        except AudioError as error:
            outcome = error
        self._outcome, self._reading = outcome, None
        self._on_read(outcome.text if isinstance(outcome, Transcript) else "")

    async def _transcribe(self) -> Transcript:
        if not self._has_words:
            return Transcript("")
        began = time.monotonic()
        if self._live is not None and (text := await self._live.settle()):
            return Transcript(self._cleaned(text))
        try:
            parts = await self._recording.transcribe(spent=time.monotonic() - began)
        except AudioError:
            if self._live is None or not self._live.text:
                raise
            return Transcript(self._cleaned(self._live.text))  # Interim text is better than none.
        text = " ".join(filter(None, (self._cleaned(part.text) for part in parts)))
        if self._live is not None and text:
            self._live.drop()  # It missed words, or never finished them.
        return Transcript(await self._reviewed(text, began), parts[-1].doubts)

    async def _reviewed(self, text: str, began: float) -> str:
        shared, awaited = self._understanding, self._awaited()
        if not (text and awaited.question):
            return text
        if (hearing := shared.recognisers.hear_again(self._recording.sound())) is None:
            return text
        review = Review(hearing, awaited, shared.lists, shared.language)
        return await review.of(text, shared.recognisers.timeout - (time.monotonic() - began))

    def _cleaned(self, text: str) -> str:
        faint = self._surely_voiced < _SHORTEST_WORD
        hints, language = self._understanding.hints, self._understanding.lists.language.code
        seconds = self._voiced * FRAME_SECONDS
        return without_phantoms(text, faint=faint, seconds=seconds, hints=hints, language=language)
