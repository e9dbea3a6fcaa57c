"""Audio as the WebSocket protocols carry it: base64 inside JSON."""

import binascii
from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from audio.codecs import decode_alaw, decode_mulaw, encode_alaw, encode_mulaw
from audio.resample import resample
from audio.sound import Samples, Sound

CHUNK_SECONDS = 0.5


@dataclass(frozen=True, slots=True, eq=False)
class AudioFormat:
    name: str
    rate: int
    sample_bytes: int
    encode: Callable[[Samples], bytes]
    decode: Callable[[bytes], Samples]
    _encoded: WeakKeyDictionary[Sound, list[bytes]] = field(default_factory=WeakKeyDictionary)

    def chunks(self, sound: Sound) -> list[bytes]:
        """The sound in base64 pieces. A phrase lives on, and so is encoded once for all calls."""
        chunks = self._encoded.get(sound)
        if chunks is None:
            data = self.encode(resample(sound, self.rate).samples)
            size = int(CHUNK_SECONDS * self.rate) * self.sample_bytes
            chunks = self._encoded[sound] = [
                binascii.b2a_base64(data[start : start + size], newline=False)
                for start in range(0, len(data), size)
            ]
        return chunks


def from_base64(text: str) -> bytes:
    """Raises `ValueError` or `TypeError` on anything but base64."""
    return binascii.a2b_base64(text, strict_mode=True)


def _encode_pcm(samples: Samples) -> bytes:
    return samples.astype("<i2", copy=False).tobytes()


def _decode_pcm(data: bytes) -> Samples:
    return np.frombuffer(data, "<i2")


PCM = AudioFormat("audio/pcm", 24000, 2, _encode_pcm, _decode_pcm)
PCMU = AudioFormat("audio/pcmu", 8000, 1, encode_mulaw, decode_mulaw)
PCMA = AudioFormat("audio/pcma", 8000, 1, encode_alaw, decode_alaw)
FORMATS = {each.name: each for each in (PCM, PCMU, PCMA)}
