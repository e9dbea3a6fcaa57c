"""A call's audio over a room's tracks."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
from livekit import rtc

from audio.metronome import MOST_TICKS_MADE_UP, Metronome
from audio.sound import Samples
from gateway.admission.access import Visitor
from gateway.admission.seat import Seat
from gateway.call.line import CallControl, TransferOutcome
from gateway.transports.livekit.room import Room
from gateway.transports.paced import PacedLine
from holdless.tasks import TaskSet

logger = logging.getLogger(__name__)

T = TypeVar("T")

MOST_UNSENT_EVENTS = 256
MOST_UNHEARD_FRAMES = 100
CLOSE_SECONDS = 2.0


class RoomLine(PacedLine):
    input_rate = 16000
    output_rate = 24000

    def __init__(self, room: Room, seat: Seat) -> None:
        super().__init__(seat)
        self.info = room.describe(seat.id)
        self._room = room
        self._source = rtc.AudioSource(self.output_rate, 1, queue_size_ms=100)
        self._frames: asyncio.Queue[rtc.AudioFrame] = asyncio.Queue(MOST_TICKS_MADE_UP + 2)
        self._events: asyncio.Queue[dict[str, Any]] = asyncio.Queue(MOST_UNSENT_EVENTS)
        self._microphone: rtc.Track | None = None
        self._tasks = TaskSet()

    async def run(self, metronome: Metronome) -> None:
        try:
            await self._room.join(
                rtc.LocalAudioTrack.create_audio_track("agent", self._source),
                on_track=self._listen_to,
                on_text=lambda text: self.call.type_text(text) if self.call else None,
                on_key=lambda key: self.call.press(key) if self.call else None,
                on_left=self.leave,
            )
            self._tasks.start(_forward(self._frames, self._source.capture_frame))
            self._tasks.start(_forward(self._events, self._room.send))
            await self.converse(metronome)
        finally:
            await self._tasks.aclose(grace=0)
            await self._source.aclose()
            await self._room.hang_up()

    def connected(self, call: CallControl) -> None:
        public = Visitor(self.seat.service)
        call.subscribe(lambda event: _offer(self._events, public.view(event)))

    @property
    def can_transfer(self) -> bool:
        return self._room.by_phone

    async def transfer(self, destination: str) -> TransferOutcome:
        return await self._room.transfer(destination)

    def clear(self) -> None:
        super().clear()
        self._source.clear_queue()

    def encode(self, frame: Samples) -> bytes:
        return frame.tobytes()

    def tick(self) -> None:
        if pcm := self.next_payload():
            _offer(self._frames, rtc.AudioFrame(pcm, self.output_rate, 1, len(pcm) // 2))

    def _listen_to(self, track: rtc.Track) -> None:
        if track is not self._microphone:
            self._microphone = track
            self._tasks.start(self._listen(track))

    async def _listen(self, track: rtc.Track) -> None:
        stream = rtc.AudioStream(
            track, capacity=MOST_UNHEARD_FRAMES, sample_rate=self.input_rate, frame_size_ms=20
        )
        try:
            async for event in stream:
                if track is not self._microphone:
                    return
                if self.call:
                    self.call.hear(np.frombuffer(event.frame.data, np.int16))
        finally:
            with suppress(TimeoutError):
                async with asyncio.timeout(CLOSE_SECONDS):
                    await stream.aclose()


def _offer(queue: asyncio.Queue[T], item: T | None) -> None:
    if item is not None and not queue.full():
        queue.put_nowait(item)


async def _forward(queue: asyncio.Queue[T], send: Callable[[T], Awaitable[None]]) -> None:
    while True:
        item = await queue.get()
        try:
            await send(item)
        except Exception as error:  # The room is reconnecting, or the caller has just left.
            logger.debug("LiveKit took no more: %s.", type(error).__name__)
