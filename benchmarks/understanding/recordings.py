"""The recordings in a data folder."""

from dataclasses import dataclass
from pathlib import Path

from audio.files import read_sound
from audio.sound import Sound
from benchmarks.understanding.rows import manifest


@dataclass(frozen=True)
class Clip:
    name: str
    text: str
    sound: Sound


def clips(folder: Path, **wanted: str) -> list[Clip]:
    """The clips whose columns have the wanted values."""
    return [
        Clip(row["file"], row["text"], read_sound(folder / row["file"]))
        for row in manifest(folder)
        if all(row[column] == value for column, value in wanted.items())
    ]


def callers(data: Path) -> list[Clip]:
    harper_valley = clips(data / "harper-valley", role="caller", kind="speech")
    return harper_valley + clips(data / "minds14-audio")
