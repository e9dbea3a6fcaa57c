"""One Live session, from `session.start` until it is closed or lost."""

import asyncio
import base64
import contextlib
import time
from collections import deque
from typing import Any

import numpy as np

from audio.resample import StreamResampler
from audio.sound import Sound
from gateway.front.live.request import append
from gateway.front.live.speech import Speech, audible
from gateway.front.realtime.request import RATE
from gateway.front.realtime.socket import ModelSocket
from gateway.front.types import CallLink
from subagents.errors import ModelError

_SEND_EVERY = 0.04
_SILENT_AFTER = 0.25
"""The model's clock runs on its input, so a line that sends nothing is given silence."""
_SILENCE = bytes(2 * round(RATE * _SEND_EVERY))
_MAX_UNSENT_BYTES = 2 * RATE * 60
_MAX_APPEND_BYTES = 2 * RATE
_MAX_UNSENT_NOTES = 64
_CLOSING_SECONDS = 1.0


class LiveSession:
    """Every method but `aclose` returns at once. What cannot be sent yet waits."""

    def __init__(self, socket: ModelSocket, link: CallLink, input_rate: int) -> None:
        self._socket = socket
        self._link = link
        self._resampler = StreamResampler(input_rate, RATE)
        self._unsent = bytearray()
        self._notes: deque[dict[str, Any]] = deque(maxlen=_MAX_UNSENT_NOTES)
        self._billed = 0.0
        self._closing = False
        self._last_refusal = ""
        self.began = self._heard_at = time.monotonic()
        self.started = self.filtered = False
        self.speech: Speech | None = None
        self.delegation: str | None = None
        self.delegated_at = 0.0
        self._task = asyncio.create_task(self._run(), name="live session")

    @property
    def lost(self) -> bool:
        return self._task.done()

    def hear(self, sound: Sound) -> None:
        self._heard_at = time.monotonic()
        if len(self._unsent) < _MAX_UNSENT_BYTES:
            self._unsent += self._resampler.push(sound.samples).astype("<i2").tobytes()

    def tell(self, kind: str, content: str, delegation: str | None = None) -> None:
        self._notes.append(append(kind, content, delegation))

    async def aclose(self) -> None:
        """The answer to `session.close` has the last of the usage."""
        self._closing = True
        try:
            if self.started and not self.lost:
                await asyncio.wait([self._task], timeout=_CLOSING_SECONDS)
        finally:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self) -> None:
        sending = asyncio.create_task(self._send(), name="live input")
        try:
            await self._socket.connection()
            self.started = True
            while self._take(await self._socket.receive()):
                pass
        except ModelError as error:
            if not self._closing:
                self._link.trouble(str(error))
        except (KeyError, TypeError, ValueError):
            self._link.trouble(str(self._socket.error("sent an event that cannot be read")))
        finally:
            sending.cancel()
            await self._socket.aclose()

    async def _send(self) -> None:
        with contextlib.suppress(ModelError):  # The reader meets the same failure, and reports it.
            while not self._closing:
                await asyncio.sleep(_SEND_EVERY)
                if not self.started:
                    continue
                while self._notes:
                    await self._socket.send(self._notes.popleft())
                pcm = bytes(self._unsent[:_MAX_APPEND_BYTES])
                del self._unsent[: len(pcm)]
                if pcm or time.monotonic() - self._heard_at > _SILENT_AFTER:
                    audio = base64.b64encode(pcm or _SILENCE).decode()
                    await self._socket.send({"type": "session.input_audio.append", "audio": audio})
            await self._socket.send({"type": "session.close"})

    def _take(self, event: dict[str, Any]) -> bool:
        """Returns whether the session goes on."""
        match event.get("type"):
            case "session.output_audio.delta":
                samples = np.frombuffer(base64.b64decode(event["delta"]), "<i2")
                if len(audible(samples)) or (self.speech and not self.speech.over):
                    self._speaking().add_audio(samples)
            case "session.output_transcript.delta":
                times = int(event["start_ms"]), int(event["end_ms"])
                self._speaking().add_words(event["delta"], *times)
            case "session.delegation.created":
                self.delegation, self.delegated_at = event["delegation"]["id"], time.monotonic()
            case "session.usage.updated":
                self._bill(event["usage"]["seconds"])
            case "session.closed":
                self._bill(event["usage"]["seconds"])
                self.filtered = event["reason"] == "content"
                if not self._closing:
                    raise self._socket.error("ended its session", event["reason"])
                return False
            case "error" if (refusal := str(self._socket.refusal(event))) != self._last_refusal:
                self._last_refusal = refusal
                self._link.trouble(refusal)
        return True

    def _speaking(self) -> Speech:
        if self.speech is None or self.speech.over:
            self.speech = Speech()
        return self.speech

    def _bill(self, total: float) -> None:
        if (seconds := total - self._billed) > 0:
            self._billed = total
            self._link.used(self._socket.model, seconds)
