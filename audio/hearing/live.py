"""Live transcription by a LiveKit plugin that streams."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from livekit import rtc
from livekit.agents import stt

from audio.errors import AudioError
from audio.hearing.frames import frames_in
from audio.reports import Report, Retried, Usage
from audio.resample import StreamResampler
from audio.sound import Samples, Sound

_BATCH_SECONDS = 0.04
_HURRY_AFTER = 1 + frames_in(0.04)
"""Frames from the last voiced one. The end of a word then waits in no buffer for more audio."""
_FLUSH_AFTER = 0.15
_GIVE_UP_AFTER = 1.0
_OVERTIME = 1.0
_MOST_UNREAD_VOICE = frames_in(0.5)
_Event = stt.SpeechEventType

logger = logging.getLogger(__name__)


def audio_frame(sound: Sound) -> rtc.AudioFrame:
    return rtc.AudioFrame(sound.samples.tobytes(), sound.rate, 1, len(sound.samples))


def revise(finals: list[str], interim: str, event: stt.SpeechEvent) -> str:
    """Add an event's final text to `finals`, and return the interim text that follows them."""
    text = event.alternatives[0].text.strip() if event.alternatives else interim
    if event.type == _Event.FINAL_TRANSCRIPT:
        finals.append(text)
        return ""
    if event.type == _Event.PREFLIGHT_TRANSCRIPT:
        return max(text, interim, key=len)  # It may hold only the utterance's last words.
    return text if event.type == _Event.INTERIM_TRANSCRIPT else interim


@dataclass(frozen=True, slots=True)
class Source:
    """Where a call's streams come from."""

    open: Callable[[], stt.RecognizeStream]
    failure: Callable[[Exception, float], AudioError]
    """Explains an error that arose after that moment."""
    model: str
    rate: int
    """The plugin's rate. Its own resampler would add 100 ms."""
    chunk: int
    """A flush comes only after a multiple of these samples: AssemblyAI hangs up on fewer."""


class PluginStream:
    """Between turns the stream gets silence, so noise and echo are never transcribed."""

    def __init__(
        self, source: Source, rate: int, on_text: Callable[[str], None], report: Report
    ) -> None:
        self._source, self._report = source, report
        self._resampler = StreamResampler(rate, source.rate)
        self._call_rate = rate
        self._unflushed = self._unreported = 0
        self._on_text = on_text
        self._unsent: list[Samples] = []
        self._finals: list[str] = []
        self._interim = ""
        self._in_turn = False
        self._owes_final = False
        self._unread_voice = self._since_voice = 0
        self._ended = asyncio.Event()
        self._readers: set[asyncio.Task[None]] = set()
        self._stream: stt.RecognizeStream | None = None
        self._open()

    @property
    def text(self) -> str:
        return " ".join([*self._finals, self._interim]).strip()

    def begin_turn(self) -> None:
        if self._owes_final:
            self.drop()  # The last turn's words would be taken for the start of this one.
        self._in_turn = True
        self._ended.clear()
        if self._stream is None:
            self._open()

    def end_turn(self) -> None:
        self._report_usage()
        self._in_turn, self._finals, self._interim = False, [], ""

    def note_voice(self) -> None:
        self._unread_voice += 1
        self._since_voice = 0
        self._ended.clear()

    def push(self, samples: Samples) -> None:
        self._unsent.append(samples)
        self._since_voice += 1
        if self._in_turn and self._since_voice == _HURRY_AFTER:
            self._send(fill=True)
        elif sum(map(len, self._unsent)) >= _BATCH_SECONDS * self._call_rate:
            self._send()

    async def settle(self) -> str | None:
        stream = self._stream
        if not await self._ends_within(_FLUSH_AFTER):
            self._send(fill=True, flush=True)
            # Many recognisers ignore a flush, and finish an utterance when they judge it over.
            if not await self._ends_within(_GIVE_UP_AFTER - _FLUSH_AFTER) and self._owes_final:
                await self._ends_within(_OVERTIME)
        caught_up = not self._interim or self._unread_voice <= _MOST_UNREAD_VOICE
        settled = stream is not None and stream is self._stream and caught_up
        return (self.text or None) if settled else None

    def drop(self) -> None:
        self._stream = None
        self._ended.set()
        for reader in self._readers:
            if not reader.cancelling():
                # A reader cancelled before its first step would not close its stream.
                asyncio.get_running_loop().call_soon(reader.cancel)

    async def aclose(self) -> None:
        self.drop()
        self._report_usage()
        if self._readers:
            await asyncio.wait(self._readers, timeout=2)

    def _open(self) -> None:
        self._unflushed, self._owes_final = 0, False
        try:
            self._stream = self._source.open()
        except Exception as error:  # Each plugin fails in a way of its own.
            self._fail(error, time.monotonic())
            return
        reader = asyncio.create_task(self._read(self._stream))
        self._readers.add(reader)
        reader.add_done_callback(self._readers.discard)

    def _send(self, *, fill: bool = False, flush: bool = False) -> None:
        """`fill` adds the silence that completes the plugin's chunk."""
        unsent, self._unsent = self._unsent, []
        if self._stream is None:
            return
        samples = self._resampler.push(np.concatenate([np.zeros(0, np.int16), *unsent]))
        self._unflushed += len(samples)
        if fill:
            samples = np.pad(samples, (0, -self._unflushed % self._source.chunk))
            self._unflushed = 0
        with suppress(RuntimeError):  # The stream has just closed, and its reader will say why.
            if len(samples):
                self._stream.push_frame(audio_frame(Sound(samples, self._source.rate)))
                self._unreported += len(samples)
            if flush:
                self._stream.flush()

    def _report_usage(self) -> None:
        if self._unreported:
            self._report(Usage("stt", self._source.model, self._unreported / self._source.rate))
        self._unreported = 0

    def _fail(self, error: Exception, since: float) -> None:
        reason = str(self._source.failure(error, since))
        logger.warning("%s", reason)
        self._report(Retried("hearing_retried", reason))

    async def _ends_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                if self._stream is not None:
                    await self._ended.wait()
                return True
        return False

    async def _read(self, stream: stt.RecognizeStream) -> None:
        last_event = time.monotonic()
        try:
            async with stream:
                async for event in stream:
                    last_event = time.monotonic()
                    if stream is self._stream:
                        self._take(event)
        except Exception as error:
            self._fail(error, last_event)
        if stream is self._stream:
            self._stream = None
            self._ended.set()

    def _take(self, event: stt.SpeechEvent) -> None:
        if event.type == _Event.START_OF_SPEECH:
            self._owes_final = True
        elif event.alternatives and event.type != _Event.END_OF_SPEECH:
            self._owes_final = event.type != _Event.FINAL_TRANSCRIPT
            self._unread_voice = 0
            if self._in_turn:
                self._interim = revise(self._finals, self._interim, event)
                (self._ended.clear if self._owes_final else self._ended.set)()
                self._on_text(self.text)
