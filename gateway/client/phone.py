"""A Realtime client that follows the call's events, and can record both sides."""

import base64
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from audio.resample import resample
from audio.sound import Samples, Sound
from gateway.client.ear import lay_out
from gateway.client.wires.realtime import RealtimeClient

Event = dict[str, Any]
Tape = list[tuple[float, Samples]]

RATE = 24_000
SILENCE = base64.b64encode(bytes(2 * RATE // 50)).decode()


class Phone(RealtimeClient):
    rate = RATE

    def __init__(
        self,
        url: str,
        service: str | None = None,
        key: str | None = None,
        *,
        caller: str = "",
        text_only: bool = False,
        records: bool = False,
    ) -> None:
        super().__init__(url, service, key)
        self.on_event: Callable[[Event], None] = lambda event: None
        self.complaint: str | None = None
        """The gateway's latest `error` event."""
        self._query = {"events": "1", "modality": "text" if text_only else "audio"}
        self._query |= {"caller": caller} if caller else {}
        self._records = records
        self._said: Tape = []
        self._heard: Tape = []
        self._began = self._plays_until = time.monotonic()

    async def dial(self) -> None:
        await self._open(**self._query)
        self._began = time.monotonic()

    def send(self, frame: Samples | None) -> None:
        self._append(SILENCE if frame is None else base64.b64encode(frame.tobytes()).decode())

    def type(self, text: str) -> None:
        item = {
            "type": "message",
            "role": "user",
            "content": [{"type": "input_text", "text": text}],
        }
        self._emit("conversation.item.create", item=item)
        self._emit("response.create")

    def note_speech(self, sound: Sound) -> None:
        """Put on the recording what the caller begins to say now."""
        if self._records:
            self._said.append((time.monotonic(), resample(sound, RATE).samples))

    def recording(self) -> tuple[Sound, Sound]:
        """The caller's side and the agent's, as they were heard."""
        now = time.monotonic()
        said, heard = (lay_out(tape, self._began, now, RATE) for tape in (self._said, self._heard))
        return said, heard

    def _receive(self, message: dict[str, Any]) -> None:
        kind, now = message["type"], time.monotonic()
        if kind == "holdless.event":
            self.on_event(message["event"])
        elif kind == "error":
            self.complaint = str(message["error"]["message"])
        elif kind == "response.output_audio.delta" and self._records:
            samples = np.frombuffer(base64.b64decode(message["delta"]), np.int16)
            start = max(now, self._plays_until)
            self._heard.append((start, samples))
            self._plays_until = start + len(samples) / RATE
        elif kind == "output_audio_buffer.cleared":
            kept = [(start, samples) for start, samples in self._heard if start < now]
            self._heard = [(start, each[: int((now - start) * RATE)]) for start, each in kept]
            self._plays_until = now
