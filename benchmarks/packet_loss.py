"""Word errors on real callers whose RTP is lost and delayed.

python -m benchmarks.packet_loss DATA
"""

import asyncio
import random
import sys
from pathlib import Path

import numpy as np

from audio.hearing.local import LocalRecogniser
from audio.settings import SttSettings
from audio.sound import Samples, Sound
from benchmarks.understanding.errors import normalised, word_errors
from benchmarks.understanding.feed import by_phone
from benchmarks.understanding.recordings import callers
from benchmarks.understanding.rows import share
from gateway.transports.sip.jitter import JitterBuffer

RATE, FRAME = 8000, 160
LOSS, JITTER_SECONDS = 0.05, 0.04

Packet = tuple[float, int, Samples]


def sent(sound: Sound) -> list[Packet]:
    starts = range(0, len(sound.samples), FRAME)
    return [(at / RATE, at // FRAME, sound.samples[at : at + FRAME]) for at in starts]


def impaired(packets: list[Packet], chance: random.Random) -> list[Packet]:
    """Each packet comes up to 40 ms before or after its usual time, or never."""
    arrived = [
        (at + chance.uniform(-JITTER_SECONDS, JITTER_SECONDS), number, samples)
        for at, number, samples in packets
        if chance.random() >= LOSS
    ]
    return sorted(arrived, key=lambda packet: packet[0])


def as_they_come(packets: list[Packet]) -> Sound:
    return Sound(np.concatenate([samples for _, _, samples in packets]), RATE)


def through_the_buffer(packets: list[Packet]) -> Sound:
    pieces: list[Samples] = []
    buffer = JitterBuffer(pieces.append)
    for at, number, samples in packets:
        buffer.release(at)
        buffer.add(number, samples, at)
    buffer.release(float("inf"))
    return Sound(np.concatenate(pieces), RATE)


async def main(data: Path) -> None:
    clips, chance = callers(data), random.Random(0)
    whole = [sent(by_phone(clip.sound)) for clip in clips]
    damaged = [impaired(packets, chance) for packets in whole]
    recogniser = LocalRecogniser(SttSettings(), "en", ())
    await recogniser.start()
    words = sum(len(normalised(clip.text)) for clip in clips)
    for name, sounds in {
        "A perfect network": map(through_the_buffer, whole),
        "Loss and jitter": map(through_the_buffer, damaged),
        "Loss and jitter, with no buffer": map(as_they_come, damaged),
    }.items():
        errors = 0
        for clip, sound in zip(clips, sounds, strict=True):
            errors += word_errors(clip.text, (await recogniser.transcribe(sound)).text)
        print(f"{name}: {share(errors, words)} in {len(clips)} clips", flush=True)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
