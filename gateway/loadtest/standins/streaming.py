"""The stand-in for a streaming recogniser. It speaks Deepgram's protocol, as most frameworks do.

Every result describes the audio that had arrived `delay` earlier, and holds only whole words.
"""

import asyncio
import json
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from aiohttp import WSMsgType, web

from audio.sound import Samples, Sound
from gateway.loadtest.recogniser import WaveformMatcher
from gateway.loadtest.standins.speech import SpeechRequest, SttStandIn
from gateway.loadtest.standins.steps import Fault, HttpError, suffer

INTERIM_SECONDS = 0.3
LONGEST_SEGMENT_SECONDS = 30
_LOUD = 150
_DEFAULT_ENDPOINTING_MS = "10"
_MOST_WAITING = 1000

Message = dict[str, Any]


class Segmenter:
    """One stream's results. A segment is final after `endpointing` seconds of silence."""

    def __init__(self, recogniser: WaveformMatcher, rate: int, endpointing: float) -> None:
        self._recogniser, self._rate, self._endpointing = recogniser, rate, endpointing
        self._segment: list[Samples] = []
        self._seconds = self._length = self._quiet = self._reported = 0.0

    def hear(self, samples: Samples) -> Iterator[Message]:
        seconds = len(samples) / self._rate
        self._seconds += seconds
        loud = np.flatnonzero(np.abs(samples) > _LOUD)
        if not (len(loud) or self._segment):
            return
        self._segment.append(samples)
        self._length += seconds
        self._quiet = seconds - loud[-1] / self._rate if len(loud) else self._quiet + seconds
        if self._quiet >= self._endpointing or self._length >= LONGEST_SEGMENT_SECONDS:
            yield self.finish(asked=False)
        elif self._length - self._reported >= INTERIM_SECONDS:
            self._reported = self._length
            yield self._result(final=False)

    def finish(self, *, asked: bool) -> Message:
        result = self._result(final=True) | {"speech_final": True, "from_finalize": asked}
        self._segment, self._length, self._reported = [], 0.0, 0.0
        return result

    def _result(self, *, final: bool) -> Message:
        sound = Sound(np.concatenate([np.zeros(0, np.int16), *self._segment]), self._rate)
        text = self._recogniser.transcribe(sound, whole_words=not final)
        model = {"name": "stand-in", "version": "1", "arch": "stand-in"}
        return {
            "type": "Results",
            "channel_index": [0, 1],
            "start": self._seconds - self._length,
            "duration": self._length,
            "is_final": final,
            "speech_final": False,
            "channel": {"alternatives": [{"transcript": text, "confidence": 1.0, "words": []}]},
            "metadata": {"request_id": "stand-in", "model_uuid": "stand-in", "model_info": model},
        }


async def listen(
    stt: SttStandIn, recogniser: WaveformMatcher, request: web.Request
) -> web.WebSocketResponse:
    socket = web.WebSocketResponse()
    await socket.prepare(request)
    query = request.query
    milliseconds = query.get("endpointing", _DEFAULT_ENDPOINTING_MS)
    endpointing = int(milliseconds) / 1000 if milliseconds.isdigit() else float("inf")
    segmenter = Segmenter(recogniser, int(query.get("sample_rate", 16000)), endpointing)
    outbox: asyncio.Queue[tuple[float, Message | None]] = asyncio.Queue(_MOST_WAITING)
    sending = asyncio.create_task(_send(outbox, socket, stt, request))
    try:
        async for message in socket:
            due, results = time.monotonic() + stt.delay, list[Message | None]()
            if message.type is WSMsgType.BINARY:
                results += segmenter.hear(np.frombuffer(message.data, np.int16))
            elif (kind := json.loads(message.data).get("type")) == "Finalize":
                results = [segmenter.finish(asked=True)]
            elif kind == "CloseStream":
                results = [segmenter.finish(asked=True), None]
            for result in results:
                await outbox.put((due, result))
    finally:
        sending.cancel()
    return socket


async def _send(
    outbox: asyncio.Queue[tuple[float, Message | None]],
    socket: web.WebSocketResponse,
    stt: SttStandIn,
    request: web.Request,
) -> None:
    while not socket.closed:
        due, result = await outbox.get()
        await asyncio.sleep(due - time.monotonic())
        fault = _fault(stt, result, request)
        if result is None or isinstance(fault, HttpError):
            await socket.close(code=1000 if fault is None else 1011)
        elif await suffer(fault, request) is None and not socket.closed:
            await socket.send_json(result)


def _fault(stt: SttStandIn, result: Message | None, request: web.Request) -> Fault | None:
    """A final with words in it counts as one request."""
    text = result["channel"]["alternatives"][0]["transcript"] if result else ""
    if not (result and result["is_final"] and text):
        return None
    asked = SpeechRequest(request.query.get("model", ""), text, dict(request.query))
    stt.requests.append(asked)
    return stt.fault(asked)
