"""The agent's voice as Opus packets. aiortc's own encoder is stereo and takes a thread hop."""

import weakref
from collections.abc import Iterator, Sequence
from fractions import Fraction

import av
import numpy as np

from audio.sound import Samples, Sound

DECODED_RATE = 48000
RATE = 24000
FRAME_SAMPLES = 480
BIT_RATE = 48000
SILENCE = b"\xf8\xff\xfe"
STILL_SILENT = SILENCE[:1]
"""A packet with no frame in it, which tells a decoder that the gaps around it are meant."""


def as_mono(frames: Sequence[av.AudioFrame]) -> Samples:
    """Join what aiortc has decoded, which is always 16-bit stereo at `DECODED_RATE`."""
    data = b"".join(memoryview(frame.planes[0])[: 4 * frame.samples] for frame in frames)
    halves = np.frombuffer(data, np.int16) >> 1
    return halves[::2] + halves[1::2]


class OpusEncoder:
    def __init__(self) -> None:
        self._codec = codec = av.AudioCodecContext.create("libopus", "w")
        codec.format, codec.layout, codec.sample_rate = "s16", "mono", RATE
        codec.bit_rate, codec.time_base = BIT_RATE, Fraction(1, RATE)
        # The speech mode saves some bits, for twice the time and 4 ms more delay.
        codec.options = {"application": "lowdelay", "compression_level": "3"}
        self._position = 0

    def encode(self, samples: Samples) -> bytes:
        frame = av.AudioFrame.from_ndarray(samples[np.newaxis], "s16", "mono")
        frame.sample_rate, frame.pts = RATE, self._position
        self._position += len(samples)
        return b"".join(map(bytes, self._codec.encode(frame)))


class _Phrase:
    """Encoded a frame at a time by whichever call is furthest into it, so no tick is long."""

    def __init__(self) -> None:
        self._packets: list[bytes] = []
        self._encoder: OpusEncoder | None = None

    def packets(self, samples: Samples) -> Iterator[bytes]:
        for index, start in enumerate(range(0, len(samples), FRAME_SAMPLES)):
            if index == len(self._packets):
                frame = samples[start : start + FRAME_SAMPLES]
                encoder = self._encoder or OpusEncoder()
                self._packets.append(encoder.encode(np.pad(frame, (0, FRAME_SAMPLES - len(frame)))))
                self._encoder = encoder if start + FRAME_SAMPLES < len(samples) else None
            yield self._packets[index]


class OpusPhrases:
    """A sound that is sent a second time is a phrase. Its packets last as long as it does."""

    def __init__(self) -> None:
        self._seen: dict[int, _Phrase] = {}

    def packets(self, sound: Sound) -> Iterator[bytes] | None:
        key = id(sound.samples)
        if key in self._seen:
            return self._seen[key].packets(sound.samples)
        self._seen[key] = _Phrase()
        weakref.finalize(sound.samples, self._seen.pop, key)
        return None
