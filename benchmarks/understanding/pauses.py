"""Whether a pause in mid-phrase ends the turn, and how soon a real ending does."""

import asyncio
import statistics
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel

from audio.hearing.local import DEFAULT_MODEL
from audio.hearing.types import VoicePaused
from audio.hearing.whisper import model_folder
from audio.resample import to_samples
from audio.sound import Sound
from benchmarks.understanding.feed import events_of, local_hearing, padded, turns_in
from benchmarks.understanding.recognition import as_floats
from benchmarks.understanding.recordings import Clip, callers
from benchmarks.understanding.rows import Row, share

SHORTEST_REQUEST = 5
CUTS_PER_REQUEST = 6
NEW_CLAUSE = {"and", "or", "but", "if", "when", "while", "please", "thank", "thanks"}


def score(data: Path) -> list[Row]:
    requests = [clip for clip in callers(data) if len(clip.text.split()) >= SHORTEST_REQUEST]
    model = WhisperModel(str(model_folder(DEFAULT_MODEL)), compute_type="int8")
    random = np.random.default_rng(0)
    cuts = [
        cut_off(clip.sound, at, random)
        for clip in requests
        for at in random.permutation(list(mid_phrase(model, clip)))[:CUTS_PER_REQUEST]
    ]
    return asyncio.run(_score(requests, cuts))


def mid_phrase(model: WhisperModel, clip: Clip) -> Iterator[float]:
    """The times between two words of one clause, by Whisper's own timing and punctuation."""
    segments, _ = model.transcribe(
        as_floats(clip.sound), language="en", beam_size=1, temperature=0, word_timestamps=True
    )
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


async def _score(requests: list[Clip], cuts: list[Sound]) -> list[Row]:
    hearing = local_hearing()
    await hearing.start()
    silent = 0
    for cut in cuts:
        # The caller takes a tenth of a second to be heard going on.
        events = await events_of(hearing, padded(cut, after=0.1))
        paused_at = (
            max(at for at, event in events if isinstance(event, VoicePaused)) if events else 0
        )
        silent += not turns_in([(at, event) for at, event in events if at >= paused_at])
    waits = []
    for clip in requests:
        waits += [
            turn.silence for turn in turns_in(await events_of(hearing, padded(clip.sound)))[-1:]
        ]
    await hearing.aclose()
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
        Row("Median silence that ends a whole request", f"{statistics.median(waits):.2f} s"),
    ]
