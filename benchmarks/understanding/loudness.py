"""Word errors when the same callers are much quieter or louder."""

from pathlib import Path

from benchmarks.understanding.recognition import errors_at
from benchmarks.understanding.recordings import callers
from benchmarks.understanding.rows import Row, share


def score(data: Path) -> list[Row]:
    clips = callers(data)
    return [
        Row("Word errors, 15 dB quieter", share(*errors_at(clips, -15))),
        Row("Word errors, 15 dB louder and clipped", share(*errors_at(clips, 15))),
    ]
