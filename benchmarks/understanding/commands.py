"""Whether "yes", "no" and "stop", said alone down a phone line, become turns."""

import asyncio
from pathlib import Path

from benchmarks.understanding.errors import normalised
from benchmarks.understanding.feed import by_phone, hear_each, padded, turns_in
from benchmarks.understanding.recordings import clips
from benchmarks.understanding.rows import Row, share


def score(data: Path) -> list[Row]:
    commands = [clip for clip in clips(data / "an4") if clip.text in ("yes", "no", "stop")]
    heard = asyncio.run(hear_each([padded(by_phone(clip.sound)) for clip in commands]))
    said = [[normalised(turn.text) for turn in turns_in(events)] for events in heard]
    turns, total = sum(len(words) == 1 for words in said), len(commands)
    right = sum(words == [[clip.text]] for words, clip in zip(said, commands, strict=True))
    return [
        Row(
            "Yes, no and stop that are a turn",
            share(turns, total),
            "at least 95%",
            turns >= 0.95 * total,
        ),
        Row("The same, with the right word", share(right, total)),
    ]
