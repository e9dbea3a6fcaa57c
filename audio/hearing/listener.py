"""One call's ear: audio in, events out."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from functools import partial

import numpy as np

from audio.hearing.activity import Activity
from audio.hearing.expectations import Expectations
from audio.hearing.frames import FRAME_SECONDS, Frame, Framer, frames_in
from audio.hearing.recogniser import LiveTranscription
from audio.hearing.recording import LEAD, Recording, only_the_caller
from audio.hearing.silero import Detector
from audio.hearing.turn import Turn, Understanding
from audio.hearing.types import (
    REST_SECONDS,
    Draft,
    Glimpse,
    HearingEvent,
    NothingHeard,
    TurnEnded,
    VoicePaused,
    VoiceResumed,
    VoiceStarted,
)
from audio.sound import Samples, Sound
from holdless.language.awaited import Awaited

_LONGEST_TURN = frames_in(120)
_LONGEST_BACKLOG = frames_in(180)
_LONGEST_ONSET = frames_in(0.3)
_BURST = frames_in(0.5)
_REST = frames_in(REST_SECONDS)
_JITTER_SECONDS = 0.12
_LONGEST_CHUNK_SECONDS = 1.0
_IDLE_GAP_SECONDS = 1.5
_WATCH_SECONDS = 0.06

logger = logging.getLogger(__name__)


class CallListener:
    """Time is counted in frames of audio, so any pace of delivery gives the same turns.

    The clock only fills in for audio that has stopped coming.
    """

    def __init__(
        self,
        understanding: Understanding,
        detector: Detector,
        rate: int,
        on_event: Callable[[HearingEvent], None],
        *,
        manual_turns: bool,
        clock: Callable[[], float],
    ) -> None:
        self._understanding = understanding
        self._detector = detector
        self._rate = rate
        self._on_event = on_event
        self._manual = manual_turns
        self._clock = clock
        self._framer = Framer(rate, partial(detector.submit, on_judged=self._advance))
        self._activity = Activity(every_voice=manual_turns)
        self._background = self._activity.background
        self._queue: deque[Frame | None] = deque()  # None stands for `end_turn`.
        self._turn: Turn | None = None
        self._live = understanding.recognisers.open_live(self._framer.rate, self._on_live_text)
        self._awaited = Awaited()
        self._expectations = Expectations(understanding.choices, understanding.language)
        self._draft = ""
        self._heard_at = clock()
        self._slack = _JITTER_SECONDS
        self._watch: asyncio.TimerHandle | None = None
        self._on_pace: Callable[[bool], None] | None = None
        self._forced = self._advancing = self._closed = self._resting = False

    @property
    def busy(self) -> bool:
        """Whether audio that was heard still waits for the detector or a recogniser."""
        return bool(self._queue) or (self._turn is not None and self._turn.reading)

    def hear(self, samples: Samples) -> None:
        if self._closed or len(self._queue) > _LONGEST_BACKLOG:
            return
        self._skip_idle_gap()
        self._heard_at = self._clock()
        self._slack = _JITTER_SECONDS + min(len(samples) / self._rate, _LONGEST_CHUNK_SECONDS)
        self._queue.extend(self._framer.cut(samples))
        self._advance()

    def playing(self, sound: Sound) -> None:
        self._activity.echo.playback.add(sound, self._present_frame())

    def playback_cleared(self) -> None:
        self._activity.echo.playback.clear(self._present_frame())

    def expect(self, awaited: Awaited) -> None:
        self._awaited = self._expectations.of(awaited)
        if awaited.request is not None:  # It may end a pause that is already long enough.
            asyncio.get_running_loop().call_soon(self._close_if_quiet)

    def watch_pace(self, on_pace: Callable[[bool], None]) -> None:
        self._on_pace = on_pace

    def end_turn(self) -> None:
        if not self._closed and len(self._queue) <= 2 * _LONGEST_BACKLOG:
            self._queue.append(None)
            asyncio.get_running_loop().call_soon(self._advance)

    def discard(self) -> None:
        self._queue.clear()
        self._background.held.clear()
        self._forget_turn()

    async def aclose(self) -> None:
        self._closed = True
        self._detector.withdraw(self._advance)
        self.discard()
        if self._live is not None:
            await self._live.aclose()

    def _advance(self) -> None:
        if self._advancing:  # An event's handler has called back in.
            return
        self._advancing = True
        try:
            while self._queue and not self._awaits_transcript():
                frame = self._queue[0]
                if frame is not None and not frame.judged:
                    break
                self._queue.popleft()
                if frame is None:
                    self._force_end()
                else:
                    self._step(frame)
        finally:
            self._advancing = False
        if self._on_pace is not None:
            self._resting = not self._queue and self._can_rest()
            self._on_pace(self._resting)

    def _can_rest(self) -> bool:
        if self._turn is None:
            return not self._activity.stirring
        talked_over = self._activity.echo.playback.is_playing(self._framer.count)
        return self._live is None and not talked_over and self._turn.frames_to_spare > _REST

    def _present_frame(self) -> int:
        """The frame that is arriving now, though a line that rests has not passed it on."""
        self._skip_idle_gap()
        unread = int((self._clock() - self._heard_at) / FRAME_SECONDS) if self._resting else 0
        return self._framer.count + min(unread, _REST)

    def _awaits_transcript(self) -> bool:
        """Audio that came in a burst must not run past the pause that may end a turn."""
        ahead = len(self._queue) > _BURST and self._turn is not None and self._turn.could_end
        return self._forced or ahead

    def _step(self, frame: Frame) -> None:
        turn = self._turn
        self._activity.judge(frame, speaking=turn is not None and not turn.paused)
        if self._live is not None:
            self._stream(self._live, frame)
        if turn is None:
            if onset := self._activity.onset(resuming=False):
                recent = list(self._activity.recent)
                held = self._background.begin_turn()
                self._start_turn([*held, frame] if held else recent[-onset:], recent)
            elif self._background.held:
                self._follow_held_voice(frame)
            return
        turn.add(frame)
        if not self._manual and self._background.follow(frame):
            self._drop_background(turn)
        elif turn.frames >= _LONGEST_TURN:
            self._background.give_up_on_turn()
            self._force_end()
        elif turn.due_to_pause:
            self._pause(turn)
        elif turn.paused and (onset := self._activity.onset(resuming=True)):
            turn.resume()
            self._draft = ""
            self._emit(VoiceResumed(onset * FRAME_SECONDS + self._lag()))
        elif turn.paused and not frame.voiced:
            self._close_if_over(turn)
        elif turn.due_for_glimpse and self._activity.echo.playback.is_playing(frame.index):
            turn.glimpse(lambda text: self._emit(Glimpse(text)))

    def _follow_held_voice(self, frame: Frame | None) -> None:
        self._watch_for_gaps()
        if frames := self._activity.held_voice(frame):
            self._start_turn(frames, [])

    def _start_turn(self, frames: list[Frame], recent: list[Frame]) -> None:
        """`frames` are those since the voice began, and `recent` may hold what led up to it."""
        before = [frame for frame in recent if frame.index < frames[0].index][-LEAD:]
        self._turn = self._turn_of(before, frames, self._live)
        for frame in frames:
            self._background.follow(frame)
        if self._live is None:
            self._understanding.recognisers.prepare()
        else:
            self._live.begin_turn()
            self._live.push(np.concatenate(only_the_caller([*before, *frames])))
        self._watch_for_gaps()
        self._emit(VoiceStarted(len(frames) * FRAME_SECONDS + self._lag()))

    def _turn_of(
        self, before: list[Frame], frames: list[Frame], live: LiveTranscription | None
    ) -> Turn:
        onset = next((at + 1 for at, frame in enumerate(frames) if frame.voiced), len(frames))
        lead = [*before, *frames[:onset]][-LEAD - _LONGEST_ONSET :]
        recognisers = self._understanding.recognisers
        recording = Recording(self._framer.rate, recognisers, only_the_caller(lead))
        turn = Turn(self._understanding, recording, live, self._on_read, lambda: self._awaited)
        for frame in frames[:onset][-_LONGEST_ONSET:]:
            turn.count_voice(frame)
        for frame in frames[onset:]:
            turn.add(frame)
        return turn

    def _drop_background(self, turn: Turn) -> None:
        """End the turn where the caller did, though a fainter voice has kept it open."""
        turn.close()
        if self._live is not None:
            self._live.drop()
        frames = self._background.split_turn()
        if frames:
            self._turn = self._turn_of([], frames, None)
            self._turn.quiet_for += len(self._background.held)
            self._force_end()
        else:
            self._forget_turn()
            self._emit(NothingHeard())

    def _pause(self, turn: Turn) -> None:
        turn.pause()
        self._emit(VoicePaused())
        if turn.streamed and self._live is not None:
            self._on_live_text(self._live.text)

    def _force_end(self) -> None:
        if self._turn is None and self._background.held:
            self._follow_held_voice(None)
        turn = self._turn
        if turn is None:
            self._emit(NothingHeard())
            return
        self._forced = True
        if turn.paused:
            self._close_if_over(turn)
        else:
            self._pause(turn)

    def _on_read(self, text: str) -> None:
        turn = self._turn
        self._offer_draft(text)
        if turn is not None and turn is self._turn and (self._forced or self._is_quiet()):
            self._close_if_over(turn)
        self._advance()

    def _close_if_quiet(self) -> None:
        if self._turn is not None and self._turn.paused and self._is_quiet():
            self._close_if_over(self._turn)

    def _is_quiet(self) -> bool:
        return not self._queue and not self._activity.recent[-1].voiced

    def _close_if_over(self, turn: Turn) -> None:
        forced = self._forced and not turn.reading
        if forced or (not self._manual and turn.is_over()):
            event = turn.closing_event(self._lag())
            if isinstance(event, TurnEnded):
                self._expectations.note(self._awaited, event.text)
            self._forget_turn()
            self._emit(event)

    def _forget_turn(self) -> None:
        if self._turn is not None:
            self._turn.close()
        if self._watch is not None:
            self._watch.cancel()
        if self._live is not None:
            self._live.end_turn()
        self._turn = self._watch = None
        self._draft, self._forced = "", False
        self._activity.reset()

    def _stream(self, live: LiveTranscription, frame: Frame) -> None:
        if frame.voiced:
            live.note_voice()
        turn = self._turn
        masked = frame.echo or frame.background
        if turn is None or not len(frame.samples) or (masked and turn.paused):
            live.push(np.zeros(round(self._framer.rate * FRAME_SECONDS), np.int16))
        else:
            live.push(frame.samples)

    def _on_live_text(self, text: str) -> None:
        turn = self._turn
        if turn is None or not turn.streamed:
            return
        text = turn.revise(text)
        if text and not turn.paused and self._activity.echo.playback.is_playing(self._framer.count):
            self._emit(Glimpse(text))
        if turn is self._turn:
            self._offer_draft(text)

    def _offer_draft(self, text: str) -> None:
        if text and text != self._draft:
            self._draft = text
            self._emit(Draft(text))

    def _lag(self) -> float:
        """How long ago the frame now being handled ended."""
        return len(self._queue) * FRAME_SECONDS + self._clock() - self._heard_at

    def _watch_for_gaps(self) -> None:
        if self._watch is None:
            self._watch = asyncio.get_running_loop().call_later(_WATCH_SECONDS, self._fill_gap)

    def _fill_gap(self) -> None:
        self._watch = None
        if self._turn is None and not self._background.held:
            return
        self._watch_for_gaps()
        missing = self._clock() - self._heard_at
        if missing > self._slack:
            count = int(missing / FRAME_SECONDS)
            self._heard_at, self._slack = self._heard_at + count * FRAME_SECONDS, 0
            self._queue.extend(self._framer.gap() for _ in range(min(count, _LONGEST_TURN)))
            self._advance()

    def _skip_idle_gap(self) -> None:
        """Keep the agent's audio in step with a client that sends nothing between turns."""
        missing = self._clock() - self._heard_at
        if missing > _IDLE_GAP_SECONDS:
            self._framer.count += frames_in(missing)
            self._heard_at += missing

    def _emit(self, event: HearingEvent) -> None:
        try:
            self._on_event(event)
        except Exception:
            logger.exception("A call failed to handle %s", type(event).__name__)
