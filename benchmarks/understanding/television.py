"""Whole calls with somebody else's speech going on behind the caller."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from audio.hearing.service import ServiceHearing
from audio.hearing.types import HearingEvent, TurnEnded, VoiceStarted
from audio.resample import resample, to_samples
from audio.settings import SttSettings
from audio.sound import Sound
from benchmarks.understanding.errors import errors_in
from benchmarks.understanding.feed import CALLS_AT_ONCE, STEP_SECONDS, by_phone
from benchmarks.understanding.recordings import Clip, callers, clips
from benchmarks.understanding.rows import Row, share
from gateway.loadtest.babble import babble

RATE = 8000
CALLER_LEVELS = (-18, -26, -34)
TURNS = 3
GREETING = babble("Hello, how can I help?", 3.0)
BETWEEN_TURNS = 5.0
PROMPTLY = 2.2
"""Even words that sound unfinished end a turn within this."""

Wave = NDArray[np.float64]


@dataclass(frozen=True)
class Scene:
    sound: Sound
    said: list[tuple[float, float, str]]
    """The start, end and words of each thing that the caller says."""


def score(data: Path) -> list[Row]:
    programme = clips(data / "harper-valley", role="agent", kind="speech")
    requests = [clip for clip in callers(data) if clip.sound.seconds < 6]
    rows = []
    for below in (None, 20, 15):
        scenes = [
            scene(requests, programme, level, below, seed)
            for seed, level in enumerate(CALLER_LEVELS * 2)
        ]
        hearing = ServiceHearing(SttSettings(timeout=120), language="en", clock=lambda: 0.0)
        tally = asyncio.run(tally_of(scenes, hearing))
        name = f"Television {below} dB down" if below else "No television"
        rows += [
            Row(f"{name}: greetings undisturbed", share(tally["greeted"], len(scenes))),
            Row(f"{name}: requests ended promptly", share(tally["prompt"], TURNS * len(scenes))),
            Row(f"{name}: turns that nobody took", str(tally["false"])),
            Row(f"{name}: word errors", share(tally["errors"], tally["words"])),
        ]
    return rows


def scene(
    requests: list[Clip], programme: list[Clip], level: float, below: float | None, seed: int
) -> Scene:
    random = np.random.default_rng(seed)
    pieces, said = [np.zeros(round((GREETING.seconds + random.uniform(0.3, 4)) * RATE))], []
    for index in random.choice(len(requests), TURNS, replace=False):
        start = sum(map(len, pieces)) / RATE
        speech = at_level(requests[index].sound, level + random.uniform(-2, 2))
        pieces += [speech, np.zeros(round(BETWEEN_TURNS * RATE))]
        said.append((start, start + len(speech) / RATE, requests[index].text))
    line = np.concatenate(pieces)
    behind: list[Wave] = []
    if below is not None:
        while sum(map(len, behind)) < len(line):
            behind.append(at_level(programme[random.integers(len(programme))].sound, level - below))
        line += np.concatenate(behind)[: len(line)]
    return Scene(by_phone(Sound(to_samples(line), RATE)), said)


def at_level(sound: Sound, level: float) -> Wave:
    """With its speech, and not its pauses, at `level` decibels of full scale."""
    wave = resample(sound, RATE).samples.astype(float)
    power = np.square(wave[: len(wave) // 160 * 160]).reshape(-1, 160).mean(axis=1)
    speech = power[power > np.percentile(power, 95) / 100].mean()
    return np.asarray(wave * 32768 * 10 ** (level / 20) / np.sqrt(speech))


async def tally_of(scenes: list[Scene], hearing: ServiceHearing) -> Counter[str]:
    lines = asyncio.Semaphore(CALLS_AT_ONCE)

    async def call(scene: Scene) -> Counter[str]:
        async with lines:
            return _tally(scene, await _timed_events(hearing, scene.sound))

    try:
        await hearing.start()
        return sum(await asyncio.gather(*map(call, scenes)), Counter())
    finally:
        await hearing.aclose()


async def _timed_events(hearing: ServiceHearing, sound: Sound) -> list[tuple[float, HearingEvent]]:
    events: list[tuple[float, HearingEvent]] = []
    start, size = 0, round(STEP_SECONDS * RATE)
    listener = hearing.listen(RATE, lambda event: events.append(((start + size) / RATE, event)))
    listener.playing(GREETING)
    for start in range(0, len(sound.samples), size):
        listener.hear(sound.samples[start : start + size])
        while listener.busy:  # noqa: ASYNC110
            await asyncio.sleep(0.002)
    await listener.aclose()
    return events


def _tally(scene: Scene, events: list[tuple[float, HearingEvent]]) -> Counter[str]:
    turns = [(at, event.text) for at, event in events if isinstance(event, TurnEnded)]
    starts = [at for at, event in events if isinstance(event, VoiceStarted)]
    tally = Counter(greeted=int(all(at > GREETING.seconds for at in starts)), false=len(turns))
    for start, end, text in scene.said:
        heard = [words for at, words in turns if start < at <= end + PROMPTLY]
        errors, words = errors_in([text], [" ".join(heard)])
        tally.update(prompt=int(bool(heard)), false=-len(heard), errors=errors, words=words)
    return tally
