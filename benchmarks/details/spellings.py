"""Spelled names, addresses and postcodes on a mu-law line, after one hearing and after two.

python -m benchmarks.details.spellings [--most 3]

The values are model-written, and were set aside before the second hearing was written.
"""

import argparse
import asyncio
import time
from collections import Counter
from contextlib import aclosing
from datetime import date
from statistics import mean

from audio.hearing.hints import hint_for
from audio.hearing.local import LocalRecogniser
from audio.hearing.review import Review
from audio.settings import SttSettings, TtsSettings
from audio.sound import Sound
from audio.voice.service import create_voice
from benchmarks.understanding.feed import by_phone, padded
from benchmarks.understanding.line import VOICES
from benchmarks.understanding.values import is_same, spelt
from holdless.language.awaited import Awaited
from holdless.language.conventions import entries
from holdless.language.details import Detail, Kind, Setting, find, read_answer
from holdless.language.hearing import word_lists

_NAMES = """
Karen Holt, Jacob Finch, Anita Desai, Gareth Bowen, Emily Stroud, Omar Haddad, Lucy Tran,
Patrick Nolan, Sofia Marin, Derek Pope, Megan Royce, Ivan Petrov, Alice Webb, Carlos Vega,
Nina Brandt, Paul Mercer, Tessa Quinn, Raj Mehta, Diane Fuller, Colin Abbott, Yuki Mori,
Frank Dalton, Bella Knox, Simon Achebe
"""
_EMAILS = """
karen.holt@gmail.com, jfinch@yahoo.com, anita.desai@outlook.com, gareth9@hotmail.com,
emily@example.com, o.haddad@gmail.com, lucytran@icloud.com, pat.nolan@example.org,
sofia.m@hotmail.co.uk, dpope58@gmail.com, megan@protonmail.com, ivan.petrov@yahoo.com,
alice.webb@example.net, cvega@outlook.com, nina.brandt@gmail.com, paulm21@aol.com,
tessa.quinn@icloud.com, raj@gmail.com
"""
_POSTCODES = """
LE2 7FL, N16 0AS, BN1 4GH, AB10 6RN, SA1 3SN, SE15 4ST, DE22 3BW, L8 5XJ, CB2 1TN, NE4 6PD,
EX1 2LU, S10 2HP, KT6 4EY, RG1 8DB, W4 5TF, HU5 3QA, TR1 2SJ, DN4 7MZ
"""
_KINDS: tuple[tuple[Kind, str, str], ...] = (
    ("name", "the name", _NAMES),
    ("email", "the email address", _EMAILS),
    ("postcode", "the postcode", _POSTCODES),
)
_VOICES = (*VOICES, "en_US-ljspeech-medium")
_LANGUAGE = "en-GB"


async def _heard(
    recogniser: LocalRecogniser, sound: Sound, awaited: Awaited
) -> tuple[str, str, float]:
    lists = word_lists(_LANGUAGE)
    hint = hint_for(awaited, lists, _LANGUAGE)
    first = await (
        recogniser.transcribe_answer(sound, hint) if hint else recogniser.transcribe(sound)
    )
    hearing, began = recogniser.hear_again(sound), time.process_time()
    assert hearing
    second = await Review(hearing, awaited, lists, _LANGUAGE).of(first.text, 60)
    return first.text, second, time.process_time() - began


def _read(text: str, kind: Kind, awaited: Awaited) -> object:
    if not awaited.confirmation:
        return read_answer(text, Detail(kind), Setting(_LANGUAGE)).value
    found = find(text, Detail(kind), Setting(_LANGUAGE))
    return found[-1].value if found else None


async def _score(most: int | None) -> None:
    recogniser = LocalRecogniser(SttSettings(provider="local"), "en", ())
    await recogniser.start()
    counts, seconds = Counter[tuple[str, int]](), []
    for at, name in enumerate(_VOICES):
        async with aclosing(create_voice(TtsSettings(voice=name), language="en")) as voice:
            for kind, called, values in _KINDS:
                for index, value in enumerate(entries(values)[:most][at :: len(_VOICES)]):
                    words = f"{spelt(kind, value)}."
                    awaited = Awaited(f"What is {called}?", Detail(kind))
                    if index % 3 < 2:  # Most spellings are corrections.
                        words = f"No, {called} is {words}"
                        awaited = Awaited("Shall I go ahead?", confirmation=True)
                    await voice.start([words])
                    sound = padded(by_phone(voice.phrase(words, 8000)), 0.3, 0.1)
                    first, second, spent = await _heard(recogniser, sound, awaited)
                    seconds.append(spent)
                    counts[kind, 0] += 1
                    for hearings, text in enumerate((first, second), 1):
                        found = _read(text, kind, awaited)
                        counts[kind, hearings] += is_same(
                            kind, value, found, today=date.min, by_ear=True
                        )
    for kind, _, _ in _KINDS:
        total, once, twice = (counts[kind, hearings] for hearings in range(3))
        print(f"{kind}: of {total}, {once} right after one hearing and {twice} after two")
    print(f"Second hearings: {mean(seconds):.2f} s of CPU a turn, and at most {max(seconds):.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--most", type=int, help="values of each kind")
    asyncio.run(_score(parser.parse_args().most))
