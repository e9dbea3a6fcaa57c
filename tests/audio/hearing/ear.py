"""A listener fed faster than real time, and sounds to feed it."""

import asyncio
from contextlib import asynccontextmanager

import numpy as np

from audio.hearing.recogniser import Recogniser, Transcript
from audio.hearing.service import ServiceHearing
from audio.hearing.types import Draft, TurnEnded
from audio.resample import resample, to_samples
from audio.settings import SttSettings
from audio.sound import Sound
from gateway.loadtest.babble import babble
from tests.support.callers import PATIENCE


def voice(seconds=1.0, name="caller.", gain=0):
    return louder(babble(name, seconds), gain)


def silence(seconds):
    return Sound(np.zeros(round(seconds * 8000), np.int16), 8000)


def louder(sound, decibels):
    return Sound(to_samples(sound.samples * 10 ** (decibels / 20)), sound.rate)


def joined(*sounds):
    return Sound(np.concatenate([resample(sound, 8000).samples for sound in sounds]), 8000)


def mixed(*sounds):
    total = np.zeros(max(len(sound.samples) for sound in sounds))
    for sound in sounds:
        total[: len(sound.samples)] += sound.samples
    return Sound(to_samples(total), 8000)


class Scripted(Recogniser):
    """Answers with each text, exception or event in turn, and then with the last one again."""

    def __init__(self, *answers, name="The recogniser"):
        self.name = name
        self.answers = list(answers)
        self.sounds = []

    async def start(self):
        pass

    async def transcribe(self, sound):
        self.sounds.append(sound)
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        if isinstance(answer, Exception):
            raise answer
        if isinstance(answer, asyncio.Event):
            await answer.wait()
            answer = "late"
        return Transcript(answer(sound) if callable(answer) else answer)


class Ear:
    def __init__(self, hearing, rate=8000, **options):
        self.hearing = hearing
        self.rate = rate
        self.now = 0.0
        self.timed, self.reports = [], []
        self._news = asyncio.Event()
        self.listener = hearing.listen(rate, self._note, report=self.reports.append, **options)

    def _note(self, event):
        self.timed.append((self.now, event))
        self._news.set()

    async def hear(self, *sounds, step=0.02, wait=True):
        """With `wait`, the audio stands still while the listener works."""
        size = round(step * self.rate)
        for sound in sounds:
            samples = resample(sound, self.rate).samples
            for start in range(0, len(samples), size):
                self.now += len(samples[start : start + size]) / self.rate
                self.listener.hear(samples[start : start + size])
                while wait and self.listener.busy:  # noqa: ASYNC110
                    await asyncio.sleep(0.001)

    async def until(self, kind, count=1):
        async with asyncio.timeout(PATIENCE):
            while len(self.of(kind)) < count:
                self._news.clear()
                await self._news.wait()
        return self.of(kind)[count - 1]

    def of(self, kind):
        return [event for _, event in self.timed if isinstance(event, kind)]

    def time_of(self, kind):
        return next(at for at, event in self.timed if isinstance(event, kind))

    @property
    def kinds(self):
        return [type(event) for _, event in self.timed]

    @property
    def turns(self):
        return [turn.text for turn in self.of(TurnEnded)]

    @property
    def drafts(self):
        return [draft.text for draft in self.of(Draft)]


@asynccontextmanager
async def listening(
    *recognisers, rate=8000, manual_turns=False, clock=lambda: 0.0, language="en", **settings
):
    """The clock stands still unless one is given, so a busy machine changes nothing."""
    hearing = ServiceHearing(
        SttSettings(**{"timeout": 120, **settings}),
        language=language,
        recognisers=recognisers,
        clock=clock,
    )
    try:
        await hearing.start()
        ear = Ear(hearing, rate, manual_turns=manual_turns)
        try:
            yield ear
        finally:
            await ear.listener.aclose()
    finally:
        await hearing.aclose()
