"""The codecs of a SIP call, each at whichever rate the call began with."""

from collections.abc import Callable
from dataclasses import dataclass

import av
import numpy as np

from audio.codecs import decode_alaw, decode_mulaw, encode_alaw, encode_mulaw
from audio.resample import StreamResampler
from audio.sound import Samples

PCMU, PCMA, G722 = 0, 8, 9
NAMES = {PCMU: "PCMU", PCMA: "PCMA", G722: "G722"}
RATES = {PCMU: 8000, PCMA: 8000, G722: 16000}
"""Of the sound. The RTP clock is 8000 for all three, and 20 ms is 160 bytes."""


@dataclass(frozen=True, slots=True)
class Codec:
    encode: Callable[[Samples], bytes]
    decode: Callable[[bytes], Samples]


class _G722:
    def __init__(self) -> None:
        self._encoder = av.CodecContext.create("g722", "w")
        self._decoder = av.CodecContext.create("g722", "r")
        for context in (self._encoder, self._decoder):
            context.format, context.layout, context.sample_rate = "s16", "mono", RATES[G722]

    def encode(self, samples: Samples) -> bytes:
        frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
        frame.sample_rate = RATES[G722]
        return b"".join(map(bytes, self._encoder.encode(frame)))

    def decode(self, payload: bytes) -> Samples:
        frames = self._decoder.decode(av.Packet(payload))
        return np.concatenate([frame.to_ndarray()[0] for frame in frames], dtype=np.int16)


def codec_at(payload_type: int, rate: int) -> Codec:
    if payload_type == G722:
        wideband = _G722()
        codec = Codec(wideband.encode, wideband.decode)
    elif payload_type == PCMA:
        codec = Codec(encode_alaw, decode_alaw)
    else:
        codec = Codec(encode_mulaw, decode_mulaw)
    if (own := RATES[payload_type]) == rate:
        return codec
    outward, inward = StreamResampler(rate, own), StreamResampler(own, rate)
    return Codec(
        lambda samples: codec.encode(outward.push(samples)),
        lambda payload: inward.push(codec.decode(payload)),
    )
