"""Recognition by the Realtime API's transcription sessions. Turns are ours, so its VAD is off.

`options` are fields of the session's `transcription`. A gateway that routes by URL needs the model
in `query` too.
"""

import asyncio
import base64
import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from audio.endpoint import WARM_UP_SECONDS, Endpoint
from audio.errors import AudioError
from audio.hearing.recogniser import PROBE, LiveTranscription, Recogniser, Transcript
from audio.openai_models import transcription_fields
from audio.realtime import PCM, RATE, Session, Sessions
from audio.reports import Report, Retried, Usage, tokens_in, unreported
from audio.resample import StreamResampler, resample
from audio.settings import SttSettings
from audio.sound import Samples, Sound
from holdless.tasks import TaskSet

logger = logging.getLogger(__name__)

COMMIT_AFTER = 0.1
"""Seconds into a pause. A commit at every gap between words would cut sentences into pieces."""
GIVE_UP_AFTER = 1.5
_BATCH_SECONDS = 0.04
_LEAST_COMMIT = RATE // 8
"""A commit of under 100 ms is refused."""
_LEAD_FRAMES = 10
_TRANSCRIPTION = "conversation.item.input_audio_transcription."
_DELTA, _COMPLETED = _TRANSCRIPTION + "delta", _TRANSCRIPTION + "completed"


class RealtimeRecogniser(Recogniser):
    """A session remembers what it has heard, so none is ever used for a second caller."""

    def __init__(self, settings: SttSettings, language: str | None, hints: list[str]) -> None:
        self.endpoint = Endpoint(settings, "transcription")
        self.name = self.endpoint.name
        fields = transcription_fields(settings, language, hints)
        heard: dict[str, object] = {"format": PCM, "transcription": fields, "turn_detection": None}
        if "noise_reduction" in fields:
            heard["noise_reduction"] = fields.pop("noise_reduction")
        config = {"type": "transcription", "audio": {"input": heard}}
        self.sessions = Sessions(self.endpoint, {"intent": "transcription"}, config)

    async def start(self) -> None:
        """A model that the key may not use is refused only once there is audio for it."""
        await self.sessions.start()
        with suppress(TimeoutError):
            async with asyncio.timeout(WARM_UP_SECONDS):
                await self.transcribe(PROBE)

    def open_live(
        self, rate: int, on_text: Callable[[str], None], report: Report = unreported
    ) -> LiveTranscription:
        return RealtimeStream(self, rate, on_text, report)

    async def transcribe(self, sound: Sound) -> Transcript:
        samples = (await asyncio.to_thread(resample, sound, RATE)).samples
        samples = np.pad(samples, (0, max(0, _LEAST_COMMIT - len(samples))))
        session = await self.sessions.take()
        try:
            for start in range(0, len(samples), RATE):
                await _send(session, samples[start : start + RATE])
            await _send(session, None)
            while (event := await self.receive(session)).get("type") != _COMPLETED:
                pass
        finally:
            self.sessions.discard(session)
        return Transcript(str(event.get("transcript") or ""), tokens=tokens_in(event.get("usage")))

    async def receive(self, session: Session) -> dict[str, Any]:
        event = await session.receive()
        if event.get("type") == _TRANSCRIPTION + "failed":
            raise self.endpoint.failure("could not transcribe", event)
        return event

    async def aclose(self) -> None:
        await self.sessions.aclose()


async def _send(session: Session, samples: Samples | None) -> None:
    """None commits what has been sent."""
    if samples is None:
        await session.send("input_audio_buffer.commit")
    else:
        await session.send(
            "input_audio_buffer.append", audio=base64.b64encode(samples.tobytes()).decode()
        )


@dataclass(eq=False, slots=True)
class _Item:
    """The speech between two commits."""

    text: str = ""
    samples: int = 0
    final: bool = False
    over: asyncio.Event = field(default_factory=asyncio.Event)


class _Link:
    """One session of a call, which takes audio while it is still being opened."""

    def __init__(self) -> None:
        self.session: Session | None = None
        self.outbox: asyncio.Queue[Samples | None] = asyncio.Queue()
        self.unnamed: deque[_Item] = deque()
        """In order, until the server acknowledges each commit with an id."""
        self.named: dict[object, _Item] = {}


class RealtimeStream:
    """Only speech is sent, so silence and the agent's echo are neither billed nor transcribed."""

    def __init__(
        self,
        recogniser: RealtimeRecogniser,
        rate: int,
        on_text: Callable[[str], None],
        report: Report,
    ) -> None:
        self._recogniser, self._rate = recogniser, rate
        self._on_text, self._report = on_text, report
        self._resampler = StreamResampler(rate, RATE)
        self._tasks = TaskSet()
        self._turn: list[_Item] | None = None
        self._speaking: _Item | None = None
        self._unsent: list[Samples] = []
        self._link: _Link | None = None
        self._open()

    @property
    def text(self) -> str:
        return " ".join(filter(None, (item.text.strip() for item in self._turn or ())))

    def begin_turn(self) -> None:
        if self._link and self._link.session and not self._link.session.usable:
            self.drop()
        if self._link is None:
            self._open()
        self._turn, self._unsent = [], []
        self.note_voice()

    def end_turn(self) -> None:
        self._commit()  # Or what is left would be taken for the start of the next turn.
        self._turn = None

    def note_voice(self) -> None:
        if self._turn is not None and self._speaking is None:
            self._speaking = _Item()
            self._turn.append(self._speaking)
            if self._link is not None:
                self._link.unnamed.append(self._speaking)

    def push(self, samples: Samples) -> None:
        self._unsent.append(samples)
        if self._speaking is None:
            del self._unsent[:-_LEAD_FRAMES]
        elif sum(map(len, self._unsent)) >= _BATCH_SECONDS * self._rate:
            self._append(self._speaking)

    async def settle(self) -> str | None:
        await asyncio.sleep(COMMIT_AFTER)
        self._commit()
        items = list(self._turn or ())
        try:
            async with asyncio.timeout(GIVE_UP_AFTER):
                for item in items if self._link else ():
                    await item.over.wait()
        except TimeoutError:
            self._fail(self._recogniser.endpoint.failure("gave no final transcript in time"))
        return self.text or None if all(item.final for item in items) else None

    def drop(self) -> None:
        link, self._link = self._link, None
        if link is not None:
            self._task.cancel()
            for item in (*link.unnamed, *link.named.values()):
                self._close(item)

    async def aclose(self) -> None:
        self.drop()
        await self._tasks.aclose()

    def _open(self) -> None:
        self._link = _Link()
        self._task = self._tasks.start(self._run(self._link))

    def _append(self, item: _Item, least: int = 0) -> None:
        unsent, self._unsent = self._unsent, []
        if self._link is not None:
            samples = self._resampler.push(np.concatenate([np.zeros(0, np.int16), *unsent]))
            if (missing := least - item.samples - len(samples)) > 0:
                samples = np.pad(samples, (0, missing))
            if len(samples):
                item.samples += len(samples)
                self._link.outbox.put_nowait(samples)

    def _commit(self) -> None:
        item, self._speaking = self._speaking, None
        if item is not None and self._link is not None:
            self._append(item, _LEAST_COMMIT)
            self._link.outbox.put_nowait(None)

    async def _run(self, link: _Link) -> None:
        async def write(session: Session) -> None:
            while True:
                await _send(session, await link.outbox.get())

        try:
            link.session = session = await self._recogniser.sessions.take()
            writer = self._tasks.start(write(session))
            try:
                while link is self._link:
                    self._take(link, await self._recogniser.receive(session))
            finally:
                writer.cancel()
                self._recogniser.sessions.discard(session)
        except AudioError as error:
            self._fail(error)

    def _take(self, link: _Link, event: dict[str, Any]) -> None:
        kind, name = event.get("type"), str(event.get("item_id"))
        if kind == "input_audio_buffer.committed" and link.unnamed:
            link.named[name] = link.unnamed.popleft()
        item = link.named.get(name) or next(iter(link.unnamed), None)
        if kind == _DELTA and item is not None:
            item.text += str(event.get("delta") or "")
        elif kind == _COMPLETED and (item := link.named.pop(name, None)):
            item.text, item.final = str(event.get("transcript") or ""), True
            self._close(item, event.get("usage"))
        else:
            return
        if item in (self._turn or ()):
            self._on_text(self.text)

    def _close(self, item: _Item, usage: object = None) -> None:
        item.over.set()
        if item.samples:
            seconds = item.samples / RATE
            self._report(Usage("stt", self._recogniser.model, seconds, 0, *tokens_in(usage)))

    def _fail(self, error: AudioError) -> None:
        logger.warning("Speech recognition failed: %s", error)
        self._report(Retried("hearing_retried", str(error)))
        self.drop()
