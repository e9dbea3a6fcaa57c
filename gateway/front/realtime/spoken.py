"""A reply's audio, handed out a sentence at a time once the gate has passed that sentence.

The protocol does not say which audio belongs to which words. A sentence is taken to end at the
clearest pause near its share of the transcript.
"""

import asyncio
from collections.abc import AsyncGenerator

import numpy as np

from audio.resample import StreamResampler
from audio.sound import Samples, Sound
from gateway.front.realtime.request import RATE

FASTEST_SPEECH = 28
"""Characters a second. This much of a first sentence can play before the reply is complete."""
STALL_SECONDS = 1.0
MAX_SECONDS = 120
_FRAME = RATE // 100
_QUIET = 0.03
_SEARCH = 0.4


class SpokenReply:
    def __init__(self) -> None:
        self.transcript = ""
        self._pcm = bytearray()
        self._transcript_done = self._audio_done = False
        self._changed = asyncio.Event()
        self._spans: dict[str, tuple[int, int]] = {}
        self._spoken_up_to = 0

    def add_audio(self, pcm: bytes) -> None:
        if len(self._pcm) < 2 * RATE * MAX_SECONDS:
            self._pcm += pcm
        self._changed.set()

    def end_transcript(self) -> None:
        self._transcript_done = True
        self._changed.set()

    def end(self) -> None:
        self._audio_done = True
        self.end_transcript()

    async def audio(self, sentence: str, rate: int) -> AsyncGenerator[Sound, None]:
        """Nothing, if the sentence cannot be told apart from one that was dropped."""
        if (span := self._span(sentence)) is None:
            return
        resampler, position = StreamResampler(RATE, rate), None
        while True:
            self._changed.clear()
            done = self._audio_done
            if (known := self._known_samples(*span)) is not None:
                position = known[0] if position is None else position
                if known[1] > position:
                    yield Sound(resampler.push(self._samples(position, known[1])), rate)
                    position = known[1]
            if done:
                return
            try:
                async with asyncio.timeout(STALL_SECONDS):
                    await self._changed.wait()
            except TimeoutError:
                return

    def _span(self, sentence: str) -> tuple[int, int] | None:
        if sentence not in self._spans:
            rest = self.transcript[self._spoken_up_to :]
            if not rest.lstrip().startswith(sentence):
                return None
            end = self._spoken_up_to + rest.index(sentence) + len(sentence)
            self._spans[sentence], self._spoken_up_to = (self._spoken_up_to, end), end
        return self._spans[sentence]

    def _known_samples(self, start: int, end: int) -> tuple[int, int] | None:
        """The samples that surely belong to these characters, going by what has arrived."""
        arrived = len(self._pcm) // 2
        if self._audio_done:
            return self._sample_at(start), self._sample_at(end)
        if start > 0:
            return None
        if self._transcript_done and not self.transcript[end:].strip():
            return 0, arrived
        return 0, min(arrived, RATE * end // FASTEST_SPEECH)

    def _sample_at(self, character: int) -> int:
        total = len(self._pcm) // 2
        if character == 0 or not self.transcript[character:].strip():
            return total if character else 0
        return clearest_pause(self._samples(0, total), total * character // len(self.transcript))

    def _samples(self, start: int, end: int) -> Samples:
        return np.frombuffer(self._pcm[2 * start : 2 * end], "<i2")


def clearest_pause(samples: Samples, near: int) -> int:
    """The middle of the pause that is longest for its distance from `near`, or `near` itself."""
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    if not len(frames):
        return near
    levels = np.abs(frames.astype(np.float32)).mean(axis=1)
    edges = np.flatnonzero(np.diff(levels <= _QUIET * levels.max(), prepend=False, append=False))
    reach = max(_SEARCH * min(near, len(samples) - near), 0.3 * RATE)
    best, best_score = near, 0.0
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        middle = int(first + last) * _FRAME // 2
        score = float((last - first) * (1 - abs(middle - near) / (2 * reach)))
        if abs(middle - near) <= reach and score > best_score:
            best, best_score = middle, score
    return best
