"""Whether "yes", "no" and "stop", said alone down a phone line, become turns."""

import asyncio
from pathlib import Path

from benchmarks.understanding.errors import normalised
from benchmarks.understanding.feed import by_phone, events_of, local_hearing, padded, turns_in
from benchmarks.understanding.recordings import Clip, clips
from benchmarks.understanding.rows import Row, share


def score(data: Path) -> list[Row]:
    commands = [clip for clip in clips(data / "an4") if clip.text in ("yes", "no", "stop")]
    return asyncio.run(_score(commands))


async def _score(commands: list[Clip]) -> list[Row]:
    hearing = local_hearing()
    await hearing.start()
    heard = right = 0
    for clip in commands:
        turns = turns_in(await events_of(hearing, padded(by_phone(clip.sound))))
        heard += len(turns) == 1
        right += [normalised(turn.text) for turn in turns] == [[clip.text]]
    await hearing.aclose()
    total = len(commands)
    return [
        Row(
            "Yes, no and stop that become a turn",
            share(heard, total),
            "at least 95%",
            heard >= 0.95 * total,
        ),
        Row("The same, with the right word", share(right, total)),
    ]
