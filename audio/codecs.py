"""G.711, the telephone network's two codecs, as table look-ups."""

import numpy as np
from numpy.typing import NDArray

from audio.sound import Samples

_CODES = np.arange(256, dtype=np.int32)
# Every sample value, in the order of its bits read as an unsigned number.
_VALUES = np.arange(65536, dtype=np.uint16).view(np.int16).astype(np.int32)
_MULAW_BIAS = 0x84
_ALAW_TOGGLE = 0x55


def _highest_bit(values: NDArray[np.int32]) -> NDArray[np.int32]:
    return np.frexp(values)[1].astype(np.int32) - 1


def _mulaw_values() -> Samples:
    code = ~_CODES
    size = ((((code & 15) << 3) + _MULAW_BIAS) << ((code >> 4) & 7)) - _MULAW_BIAS
    return np.asarray(np.where(code & 0x80, -size, size), np.int16)


def _mulaw_codes() -> NDArray[np.uint8]:
    size = np.minimum((np.abs(_VALUES >> 2) << 2) + _MULAW_BIAS, 32767)
    segment = _highest_bit(size) - 7
    code = (segment << 4) | ((size >> (segment + 3)) & 15)
    return np.asarray(code ^ np.where(_VALUES < 0, 0x7F, 0xFF), np.uint8)


def _alaw_values() -> Samples:
    code = _CODES ^ _ALAW_TOGGLE
    segment, step = (code >> 4) & 7, ((code & 15) << 4) + 8
    size = np.where(segment == 0, step, (step + 256) << np.maximum(segment - 1, 0))
    return np.where(code & 0x80, size, -size).astype(np.int16)


def _alaw_codes() -> NDArray[np.uint8]:
    size = np.where(_VALUES < 0, ~_VALUES, _VALUES)
    segment = np.maximum(_highest_bit(size) - 7, 0)
    code = (segment << 4) | ((size >> (np.maximum(segment, 1) + 3)) & 15)
    return np.asarray(code ^ np.where(_VALUES < 0, _ALAW_TOGGLE, _ALAW_TOGGLE | 0x80), np.uint8)


_MULAW_VALUES, _MULAW_CODES = _mulaw_values(), _mulaw_codes()
_ALAW_VALUES, _ALAW_CODES = _alaw_values(), _alaw_codes()


def encode_mulaw(samples: Samples) -> bytes:
    return _MULAW_CODES.take(samples.view(np.uint16)).tobytes()


def decode_mulaw(payload: bytes) -> Samples:
    return _MULAW_VALUES.take(np.frombuffer(payload, np.uint8))


def encode_alaw(samples: Samples) -> bytes:
    return _ALAW_CODES.take(samples.view(np.uint16)).tobytes()


def decode_alaw(payload: bytes) -> Samples:
    return _ALAW_VALUES.take(np.frombuffer(payload, np.uint8))
