"""Word errors on real callers, and the time taken against faster-whisper's own decoding."""

import asyncio
import time
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel

from audio.hearing.local import DEFAULT_MODEL, LocalRecogniser, WhisperOptions
from audio.hearing.whisper import model_folder
from audio.resample import resample, to_samples
from audio.settings import SttSettings
from audio.sound import Sound
from benchmarks.understanding.errors import normalised, word_errors
from benchmarks.understanding.feed import by_phone, events_of, local_hearing, padded, turns_in
from benchmarks.understanding.recordings import Clip, callers
from benchmarks.understanding.rows import Row, share


def score(data: Path) -> list[Row]:
    clips = callers(data)
    return asyncio.run(_through_turns(clips)) + asyncio.run(_against_full_window(clips))


def as_floats(sound: Sound) -> np.ndarray:
    return resample(sound, 16000).samples / np.float32(32768)


def _errors(clips: list[Clip], texts: list[str]) -> tuple[int, int]:
    errors = sum(word_errors(clip.text, text) for clip, text in zip(clips, texts, strict=True))
    return errors, sum(len(normalised(clip.text)) for clip in clips)


async def _through_turns(clips: list[Clip]) -> list[Row]:
    hearing = local_hearing()
    await hearing.start()

    async def errors_at(gain: float) -> tuple[int, int]:
        texts = []
        for clip in clips:
            sound = Sound(to_samples(clip.sound.samples * 10 ** (gain / 20)), clip.sound.rate)
            turns = turns_in(await events_of(hearing, padded(by_phone(sound))))
            texts.append(" ".join(turn.text for turn in turns))
        return _errors(clips, texts)

    errors, words = await errors_at(0)
    rows = [
        Row(
            "Word errors of callers' turns",
            share(errors, words),
            "at most 12%",
            errors <= 0.12 * words,
        ),
        Row("The same, 15 dB quieter", share(*await errors_at(-15))),
        Row("The same, 15 dB louder and clipped", share(*await errors_at(15))),
    ]
    await hearing.aclose()
    return rows


async def _against_full_window(clips: list[Clip]) -> list[Row]:
    """Each clip goes to both in turn, whole, so that other load on the machine hits both alike."""
    ours = LocalRecogniser(SttSettings(), "en", ())
    await ours.start()
    folder, threads = model_folder(DEFAULT_MODEL), WhisperOptions().threads
    stock = WhisperModel(str(folder), compute_type="int8", cpu_threads=threads)
    our_time = stock_time = 0.0
    texts = []
    for clip in clips:
        began = time.perf_counter()
        await ours.transcribe(clip.sound)
        between = time.perf_counter()
        segments, _ = stock.transcribe(
            as_floats(clip.sound),
            language="en",
            beam_size=1,
            temperature=0,
            without_timestamps=True,
        )
        texts.append(" ".join(segment.text for segment in segments))
        our_time += between - began
        stock_time += time.perf_counter() - between
    ratio = our_time / stock_time
    means = f"{1000 * our_time / len(clips):.0f} ms against {1000 * stock_time / len(clips):.0f} ms"
    return [
        Row("Word errors of faster-whisper's 30 s decode", share(*_errors(clips, texts))),
        Row("Time against that decode", f"{ratio:.2f} ({means})", "at most 0.25", ratio <= 0.25),
    ]
