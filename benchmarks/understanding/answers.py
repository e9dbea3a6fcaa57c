"""Details spoken by Piper down a phone line, heard with and without knowing the question."""

import asyncio
import statistics
from pathlib import Path

import yaml

from audio.hearing.types import HearingEvent
from audio.settings import TtsSettings
from audio.sound import Sound
from audio.voice.service import create_voice
from benchmarks.understanding.feed import by_phone, hear_each, padded, turns_in
from benchmarks.understanding.line import VOICES
from benchmarks.understanding.recordings import clips
from benchmarks.understanding.rows import Row, share
from holdless.language import words_of
from holdless.language.awaited import Awaited
from holdless.language.details import Detail, Setting, read_answer

ANSWERS = Path(__file__).with_suffix(".yaml")


def score(data: Path) -> list[Row]:
    cases = [
        (Awaited(each["ask"], _detail(each), each.get("after", "")), said)
        for each in yaml.safe_load(ANSWERS.read_text(encoding="utf-8"))
        for said in each["say"]
    ]
    sounds = asyncio.run(_spoken([said for _, said in cases]))
    cases *= len(VOICES)
    rows = []
    for name, asked in (("unknown", []), ("known", [awaited for awaited, _ in cases])):
        heard = asyncio.run(hear_each(sounds, asked))
        right = sum(_is_right(*case, events) for case, events in zip(cases, heard, strict=True))
        waits = [turn.silence for events in heard for turn in turns_in(events)[-1:]]
        rows += [
            Row(f"Answers heard right, the question {name}", share(right, len(cases))),
            Row("Mean silence that ends one", f"{statistics.mean(waits):.2f} s"),
        ]
    noises = [padded(by_phone(clip.sound)) for clip in clips(data / "noise")]
    questions = list(dict.fromkeys(awaited for awaited, _ in cases))
    heard = asyncio.run(hear_each(noises * len(questions), [q for q in questions for _ in noises]))
    turns = sum(len(turns_in(events)) for events in heard)
    return [*rows, Row(f"Turns in {len(heard)} noises after a question", str(turns))]


def _detail(entry: dict[str, object]) -> Detail | None:
    fields = {key: entry[key] for key in ("kind", "length") if key in entry}
    return Detail(**fields) if fields else None  # type: ignore[arg-type]


async def _spoken(texts: list[str]) -> list[Sound]:
    sounds = []
    for name in VOICES:
        voice = create_voice(TtsSettings(voice=name), language="en")
        try:
            await voice.start(texts)  # Rendered as phrases, so that each run hears the same audio.
            phrases = [voice.phrase(text, 8000) for text in texts]
            sounds += [padded(by_phone(each), after=3) for each in phrases if each]
        finally:
            await voice.aclose()
    return sounds


def _is_right(awaited: Awaited, said: str, events: list[HearingEvent]) -> bool:
    """Whether the transcript gives the value that the typed words would."""

    def value(text: str) -> object:
        if awaited.detail is None:
            return words_of(text)
        reading = read_answer(text, awaited.detail, Setting(said=awaited.preamble))
        return reading.value or reading.doubt

    heard = value(" ".join(turn.text for turn in turns_in(events)))
    return bool(heard) and heard == value(said)
