"""Whether a pause in mid-phrase ends the turn, and how soon a real ending does."""

import asyncio
import statistics
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel

from audio.hearing.types import HearingEvent, TurnEnded
from audio.resample import to_samples
from audio.sound import Sound
from benchmarks.understanding.feed import hear_each, padded, turns_in
from benchmarks.understanding.recordings import Clip, callers
from benchmarks.understanding.rows import Row, share
from benchmarks.understanding.speed import decode_greedily, stock_whisper

SHORTEST_REQUEST = 5
CUTS_PER_REQUEST = 5
NEW_CLAUSE = {"and", "or", "but", "if", "when", "while", "please", "thank", "thanks"}


def score(data: Path) -> list[Row]:
    requests = [clip for clip in callers(data) if len(clip.text.split()) >= SHORTEST_REQUEST]
    model = stock_whisper()
    random = np.random.default_rng(0)
    cuts = [
        cut_off(clip.sound, at, random)
        for clip in requests
        for at in random.permutation(list(mid_phrase(model, clip)))[:CUTS_PER_REQUEST]
    ]
    # A caller who goes on takes a tenth of a second to be heard.
    sounds = [padded(cut, after=0.1) for cut in cuts] + [padded(clip.sound) for clip in requests]
    heard = asyncio.run(hear_each(sounds))
    silent = sum(not _ends_a_turn(events) for events in heard[: len(cuts)])
    waits = [turn.silence for events in heard[len(cuts) :] for turn in turns_in(events)[-1:]]
    return [
        Row(
            "Pauses in mid-phrase that end no turn",
            share(silent, len(cuts)),
            "at least 90%",
            silent >= 0.9 * len(cuts),
        ),
        Row(
            "Whole requests ended within 0.4 s", share(sum(w <= 0.4 for w in waits), len(requests))
        ),
        Row("Median silence that ends one", f"{statistics.median(waits):.2f} s"),
    ]


def mid_phrase(model: WhisperModel, clip: Clip) -> Iterator[float]:
    """The times between two words of one clause, by Whisper's own timing and punctuation."""
    segments = decode_greedily(model, clip.sound, word_timestamps=True)
    for word, following in pairwise(word for segment in segments for word in segment.words):
        if word.word[-1].isalnum() and following.word.strip(" ,.?").lower() not in NEW_CLAUSE:
            yield word.end


def cut_off(sound: Sound, at: float, random: np.random.Generator) -> Sound:
    """The speech up to the quietest moment near `at`, then 0.6 to 1.2 s of the line's noise."""
    size = sound.rate // 100
    whole = len(sound.samples) // size * size
    loudness = sound.samples[:whole].reshape(-1, size).std(axis=1)
    first = max(round(at * 100) - 3, 1)
    end = (first + int(loudness[first : first + 12].argmin())) * size
    speech = sound.samples[:end].astype(float)
    speech[-size:] *= np.linspace(1, 0, size)
    pause = random.normal(0, np.percentile(loudness, 5), int(random.uniform(0.6, 1.2) * sound.rate))
    return Sound(to_samples(np.concatenate((speech, pause))), sound.rate)


def _ends_a_turn(events: list[HearingEvent]) -> bool:
    """Whether the last pause did. An earlier one may rightly have ended a whole sentence."""
    return bool(events) and isinstance(events[-1], TurnEnded)
