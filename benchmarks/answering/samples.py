"""What is heard when a call is picked up: Asterisk's prompts, and real people's first words."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from audio.files import read_sound
from audio.sound import Sound
from benchmarks.understanding.feed import by_phone, padded
from benchmarks.understanding.recordings import clips
from benchmarks.understanding.rows import manifest

RATE = 8000
LEAD_SECONDS, TAIL_SECONDS = 0.5, 5.0
EXTENSION = "vm-theperson digits/2 digits/0 digits/7"
PROMPTS = (
    "vm-intro beep",
    f"{EXTENSION} vm-isunavail vm-intro beep",
    f"{EXTENSION} vm-isonphone vm-intro beep",
    f"{EXTENSION} vm-isunavail beep",
    f"{EXTENSION} vm-isonphone beep",
    "vm-nobodyavail vm-intro beep",
    "vm-nobodyavail beep",
    "priv-recordintro beep",
    "vm-nobodyavail",
    "vm-mailboxfull",
    "vm-leavemsg",
    "vm-whichbox",
    "number-not-answering",
    "ss-noservice",
)
SAME_TURN_MS = 1500


@dataclass(frozen=True)
class Sample:
    name: str
    language: str
    sound: Sound
    machine: bool
    beeps: bool = False
    held_out: bool = False


def machines(sounds: Path) -> Iterator[Sample]:
    """Each prompt is held out in every other voice."""
    for voice_number, voice in enumerate(sorted(sounds.glob("??_??_*"))):
        for number, prompt in enumerate(PROMPTS):
            files = [voice / f"{name}.wav" for name in prompt.split()]
            if all(map(Path.is_file, files)):
                joined = np.concatenate([read_sound(file, RATE).samples for file in files])
                yield Sample(
                    f"{voice.name}: {prompt}",
                    voice.name[:2],
                    _on_the_line(Sound(joined, RATE)),
                    machine=True,
                    beeps=prompt.endswith("beep"),
                    held_out=(voice_number + number) % 2 == 1,
                )


def people(data: Path) -> Iterator[Sample]:
    """Every other one is held out."""
    requests = [(clip.name, clip.sound) for clip in clips(data / "minds14-audio")]
    words = [(clip.name, clip.sound) for clip in clips(data / "an4", kind="command")]
    for number, (name, sound) in enumerate([*_first_turns(data), *requests, *words]):
        yield Sample(name, "en", _on_the_line(sound), machine=False, held_out=number % 2 == 1)


def _first_turns(data: Path) -> Iterator[tuple[str, Sound]]:
    """Each side's first turn, with its own pauses. The clerks are answering a telephone."""
    folder = data / "harper-valley"
    spoken = [row for row in manifest(folder) if row["kind"] == "speech"]
    for name, rows in groupby(spoken, lambda row: row["call_file"]):
        spans = sorted((int(row["start_ms"]), int(row["duration_ms"])) for row in rows)
        start = end = spans[0][0]
        for at, length in spans:
            if at - end < SAME_TURN_MS:
                end = at + length
        samples = read_sound(folder / name, RATE).samples
        yield name, Sound(samples[(start - 150) * RATE // 1000 : (end + 200) * RATE // 1000], RATE)


def _on_the_line(sound: Sound) -> Sound:
    return by_phone(padded(sound, LEAD_SECONDS, TAIL_SECONDS))
