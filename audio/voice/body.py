"""Audio out of an HTTP body: raw PCM and WAV as they arrive, any other container once whole."""

import asyncio
import io
import re
import wave
from collections.abc import AsyncGenerator, AsyncIterator

import numpy as np

from audio.errors import AudioError
from audio.files import decode_sound
from audio.sound import Sound

CONTAINER_MARKS = (b"RIFF", b"OggS", b"fLaC", b"ID3", b"\x1aE\xdf\xa3")
CONTAINER_TYPES = re.compile(r"audio/(mpeg|mp3|mp4|aac|x-m4a)")
MP3_OR_AAC_FRAME = re.compile(rb"\xff[\xe0-\xfe]")
HEAD_BYTES = 256
MOST_BYTES = 32 * 2**20


async def decode_body(
    chunks: AsyncIterator[bytes], content_type: str, pcm_rate: int
) -> AsyncGenerator[Sound, None]:
    """Servers mislabel their audio, so its first bytes count for more than its type."""
    head = await _read_on(b"", chunks, HEAD_BYTES)
    framed = CONTAINER_TYPES.match(content_type) and (
        MP3_OR_AAC_FRAME.match(head) or head[4:8] == b"ftyp"
    )
    if wav := _mono_wav(head):
        pcm_rate, head = wav
    elif framed or head.startswith(CONTAINER_MARKS):
        yield await asyncio.to_thread(_decode_whole, await _read_on(head, chunks, MOST_BYTES))
        return
    elif stated := re.search(r"rate=([1-9]\d{3,5})", content_type):
        pcm_rate = int(stated[1])
    while True:
        whole = len(head) // 2
        yield Sound(np.frombuffer(head, np.int16, whole), pcm_rate)
        if (chunk := await anext(chunks, None)) is None:
            return
        head = head[whole * 2 :] + chunk


async def _read_on(start: bytes, chunks: AsyncIterator[bytes], size: int) -> bytes:
    data = bytearray(start)
    while len(data) < size and (chunk := await anext(chunks, None)) is not None:
        data += chunk
    return bytes(data)


def _mono_wav(head: bytes) -> tuple[int, bytes] | None:
    """The rate and first samples of 16-bit mono WAV, whatever lengths a streamed header states."""
    source = io.BytesIO(head[:4] + b"\xff\xff\xff\xff" + head[8:])
    try:
        with wave.open(source) as file:
            if (file.getnchannels(), file.getsampwidth()) == (1, 2) and file.getframerate():
                return file.getframerate(), head[source.tell() :]
    except (wave.Error, EOFError):
        pass
    return None


def _decode_whole(data: bytes) -> Sound:
    try:
        return decode_sound(io.BytesIO(data), None)
    except AudioError as error:
        raise AudioError(f"The speech server's audio cannot be used: {error}.") from None
