"""Reading and writing audio files."""

import io
import wave
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soxr

from audio.errors import AudioError
from audio.resample import resample, to_samples
from audio.sound import Sound

MAX_SECONDS = 3600

# Telephone systems store G.711 with no header, so only the name tells what it is.
_HEADERLESS = {
    ".ul": "mulaw",
    ".ulaw": "mulaw",
    ".mulaw": "mulaw",
    ".pcmu": "mulaw",
    ".al": "alaw",
    ".alaw": "alaw",
    ".pcma": "alaw",
}


def read_sound(path: Path | str, rate: int | None = None) -> Sound:
    """Any file that FFmpeg decodes, mixed to mono, at `rate` or else at its own."""
    path = Path(path)
    try:
        with path.open("rb") as file:
            return decode_sound(file, _HEADERLESS.get(path.suffix.lower()), rate)
    except (OSError, AudioError) as error:
        reason = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
        raise AudioError(f"Cannot read the audio file {path}: {reason.lower()}.") from None


def decode_sound(file: BinaryIO, layout: str | None = None, rate: int | None = None) -> Sound:
    """An open file, as mono at `rate` or else its own. An `AudioError` holds only the reason."""
    import av  # Slow to load, and a gateway that only takes calls never needs it.

    # With no protocol allowed, a playlist cannot make FFmpeg open other files or addresses.
    options = {"protocol_whitelist": "none"} | ({"sample_rate": "8000"} if layout else {})
    # Each frame is converted as it comes: an hour as floats at 48 kHz would take 700 MB.
    pcm, converter, length = bytearray(), None, 0
    try:
        with av.open(file, "r", layout, options, metadata_errors="ignore") as container:
            if not container.streams.audio:
                raise AudioError("it has no audio track")
            planar = av.AudioResampler("fltp")
            for frame in container.decode(audio=0):
                if (length := length + frame.samples) > MAX_SECONDS * frame.sample_rate:
                    raise AudioError(f"it is longer than {MAX_SECONDS // 60} minutes")
                rate = rate or frame.sample_rate
                converter = converter or soxr.ResampleStream(frame.sample_rate, rate, 1)
                for part in planar.resample(frame):
                    mono = np.clip(np.nan_to_num(part.to_ndarray().mean(axis=0)), -1, 1) * 32768
                    pcm += to_samples(converter.resample_chunk(mono)).tobytes()
    except (av.FFmpegError, ValueError, OSError):
        if not converter:  # A file that was cut short still has its beginning.
            raise AudioError("it is empty, damaged or not audio") from None
    if not (converter and rate):
        raise AudioError("it holds no sound")
    pcm += to_samples(converter.resample_chunk(np.zeros(0, np.float32), last=True)).tobytes()
    return Sound(np.frombuffer(pcm, np.int16), rate)


def from_wav(data: bytes) -> Sound | None:
    """The first channel of a 16-bit WAV file, or None. Much cheaper than `decode_sound`."""
    faults = (wave.Error, EOFError, RuntimeError, ValueError)
    with suppress(*faults), wave.open(io.BytesIO(data)) as file:
        if file.getsampwidth() == 2 and 4000 <= file.getframerate() <= 192_000:
            samples = np.frombuffer(file.readframes(file.getnframes()), np.int16)
            return Sound(samples[:: file.getnchannels()], file.getframerate())
    return None


def wav_bytes(*channels: Sound) -> bytes:
    """A 16-bit WAV file at the highest of the channels' rates, the shorter ones padded."""
    rate = max(channel.rate for channel in channels)
    columns = [resample(channel, rate).samples for channel in channels]
    frames = np.zeros((max(map(len, columns)), len(columns)), "<i2")
    for index, column in enumerate(columns):
        frames[: len(column), index] = column
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setnchannels(len(columns))
        file.setsampwidth(2)
        file.setframerate(rate)
        file.writeframes(frames.tobytes())
    return buffer.getvalue()


def write_wav(path: Path | str, *channels: Sound) -> None:
    try:
        Path(path).write_bytes(wav_bytes(*channels))
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        raise AudioError(f"Cannot write the audio file {path}: {reason}.") from None
