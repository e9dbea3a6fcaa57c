"""Reads a file of answers, as typed or as Whisper hears Piper say them, and counts the outcomes.

python -m benchmarks.details [--spoken] [FILE]
"""

import argparse
import asyncio
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from audio.hearing.local import LocalRecogniser
from audio.settings import SttSettings, TtsSettings
from audio.sound import Sound
from audio.voice.piper import PiperSynthesiser
from benchmarks.details.cases import Case, cases_in
from holdless.language import base_language
from holdless.language.details import hints


async def heard(cases: list[Case]) -> list[Case]:
    voice = PiperSynthesiser(TtsSettings(provider="local"), "en")
    await voice.start()
    recognisers: dict[tuple[str, ...], LocalRecogniser] = {}
    transcribed = []
    for case in cases:
        if (expected := hints(case.detail, "en")) not in recognisers:
            recognisers[expected] = LocalRecogniser(SttSettings(provider="local"), "en", expected)
            await recognisers[expected].start()
        pieces = [sound async for sound in voice.synthesise(case.text)]
        sound = Sound(np.concatenate([piece.samples for piece in pieces]), pieces[0].rate)
        transcript = await recognisers[expected].transcribe(sound)
        transcribed.append(replace(case, text=transcript.text))
    return transcribed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", default=Path(__file__).with_name("held_out.txt"))
    parser.add_argument("--spoken", action="store_true", help="the English cases, through speech")
    parser.add_argument("--all", action="store_true", help="also list the cases that are right")
    arguments = parser.parse_args()
    cases = cases_in(Path(arguments.file))
    if arguments.spoken:
        english = [case for case in cases if base_language(case.setting.language) == "en"]
        cases = asyncio.run(heard(english))
    outcomes = Counter[str]()
    for case in cases:
        read = case.read()
        outcome = "right" if read == case.wanted else "asked again" if read in "-?" else "wrong"
        outcomes[outcome] += 1
        if outcome != "right" or arguments.all:
            print(f"{outcome:12}{case.detail.kind:11}{case.text} => {read}  ({case.wanted})")
    print(f"{len(cases)} cases:", ", ".join(f"{n} {name}" for name, n in outcomes.most_common()))


if __name__ == "__main__":
    main()
