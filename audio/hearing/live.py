"""Live transcription by a LiveKit plugin that streams."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from livekit import rtc
from livekit.agents import stt

from audio.resample import StreamResampler
from audio.sound import Samples, Sound

_BATCH_SECONDS = 0.04
_FLUSH_AFTER = 0.15
_GIVE_UP_AFTER = 1.0

logger = logging.getLogger(__name__)


def audio_frame(sound: Sound) -> rtc.AudioFrame:
    return rtc.AudioFrame(sound.samples.tobytes(), sound.rate, 1, len(sound.samples))


class PluginStream:
    """Between turns the stream gets silence, so noise and echo are never transcribed."""

    def __init__(
        self,
        open_stream: Callable[[], stt.RecognizeStream],
        describe: Callable[[Exception], str],
        rates: tuple[int, int],
        on_text: Callable[[str], None],
    ) -> None:
        """`rates` are the call's and the plugin's, whose own resampler would add 100 ms."""
        self._open_stream = open_stream
        self._describe = describe
        self._resampler = StreamResampler(*rates)
        self._call_rate, self._rate = rates
        self._on_text = on_text
        self._unsent: list[Samples] = []
        self._finals: list[str] = []
        self._interim = ""
        self._in_turn = False
        self._ended = asyncio.Event()
        self._readers: set[asyncio.Task[None]] = set()
        self._stream: stt.RecognizeStream | None = None
        self._open()

    @property
    def text(self) -> str:
        return " ".join([*self._finals, self._interim]).strip()

    def begin_turn(self) -> None:
        self._in_turn = True
        self._ended.clear()
        if self._stream is None:
            self._open()

    def end_turn(self) -> None:
        if self._interim:
            self.drop()  # Its final form would be taken for the start of the next turn.
        self._in_turn, self._finals, self._interim = False, [], ""

    def note_voice(self) -> None:
        self._ended.clear()

    def push(self, samples: Samples) -> None:
        self._unsent.append(samples)
        if sum(map(len, self._unsent)) >= _BATCH_SECONDS * self._call_rate:
            self._send()

    async def settle(self) -> str | None:
        stream = self._stream
        if not await self._ends_within(_FLUSH_AFTER):
            self._send(flush=True)
            await self._ends_within(_GIVE_UP_AFTER - _FLUSH_AFTER)
        settled = stream is not None and stream is self._stream and not self._interim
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
        if self._readers:
            await asyncio.wait(self._readers, timeout=2)

    def _open(self) -> None:
        try:
            self._stream = self._open_stream()
        except Exception as error:  # Each plugin fails in a way of its own.
            logger.warning("%s", self._describe(error))
            return
        reader = asyncio.create_task(self._read(self._stream))
        self._readers.add(reader)
        reader.add_done_callback(self._readers.discard)

    def _send(self, *, flush: bool = False) -> None:
        unsent, self._unsent = self._unsent, []
        if self._stream is None:
            return
        with suppress(RuntimeError):  # The stream has just closed, and its reader will say why.
            if unsent:
                samples = self._resampler.push(np.concatenate(unsent))
                self._stream.push_frame(audio_frame(Sound(samples, self._rate)))
            if flush:
                self._stream.flush()

    async def _ends_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                if self._stream is not None:
                    await self._ended.wait()
                return True
        return False

    async def _read(self, stream: stt.RecognizeStream) -> None:
        try:
            async with stream:
                async for event in stream:
                    if self._in_turn and stream is self._stream:
                        self._take(event)
        except Exception as error:
            logger.warning("%s", self._describe(error))
        if stream is self._stream:
            self._stream = None
            self._ended.set()

    def _take(self, event: stt.SpeechEvent) -> None:
        if not event.alternatives or event.type == stt.SpeechEventType.END_OF_SPEECH:
            return
        if event.type == stt.SpeechEventType.FINAL_TRANSCRIPT:
            self._finals.append(event.alternatives[0].text.strip())
            self._interim = ""
            self._ended.set()
        else:
            self._interim = event.alternatives[0].text.strip()
            self._ended.clear()
        self._on_text(self.text)
