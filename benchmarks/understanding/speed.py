"""The time that a transcript takes, against faster-whisper's 30 s greedy decode."""

import asyncio
import time
from pathlib import Path

from faster_whisper import WhisperModel
from faster_whisper.transcribe import Segment

from audio.hearing.local import DEFAULT_MODEL, LocalRecogniser, WhisperOptions
from audio.hearing.whisper import model_folder
from audio.resample import resample
from audio.settings import SttSettings
from audio.sound import Sound
from benchmarks.understanding.errors import errors_in
from benchmarks.understanding.recordings import Clip, callers
from benchmarks.understanding.rows import Row, share


def score(data: Path) -> list[Row]:
    return asyncio.run(_score(callers(data)))


def stock_whisper() -> WhisperModel:
    folder, threads = model_folder(DEFAULT_MODEL), WhisperOptions().threads
    return WhisperModel(str(folder), compute_type="int8", cpu_threads=threads)


def decode_greedily(model: WhisperModel, sound: Sound, **options: bool) -> list[Segment]:
    floats = resample(sound, 16000).samples.astype("float32") / 32768
    return list(model.transcribe(floats, language="en", beam_size=1, temperature=0, **options)[0])


async def _score(clips: list[Clip]) -> list[Row]:
    """Each clip goes to both in turn, whole, so that other load on the machine hits both alike."""
    ours, stock = LocalRecogniser(SttSettings(), "en", ()), stock_whisper()
    await ours.start()
    decode_greedily(stock, clips[0].sound)
    our_time = stock_time = 0.0
    our_texts, stock_texts = [], []
    for clip in clips:
        began = time.perf_counter()
        our_texts.append((await ours.transcribe(clip.sound)).text)
        between = time.perf_counter()
        segments = decode_greedily(stock, clip.sound, without_timestamps=True)
        stock_texts.append(" ".join(segment.text for segment in segments))
        our_time += between - began
        stock_time += time.perf_counter() - between
    ratio, said = our_time / stock_time, [clip.text for clip in clips]
    means = f"{1000 * our_time / len(clips):.0f} against {1000 * stock_time / len(clips):.0f} ms"
    return [
        Row(
            "Time against the 30 s decode", f"{ratio:.2f} ({means})", "at most 0.25", ratio <= 0.25
        ),
        Row("Word errors on whole clips", share(*errors_in(said, our_texts))),
        Row("Word errors of the 30 s decode", share(*errors_in(said, stock_texts))),
    ]
