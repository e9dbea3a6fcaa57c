"""A service's voice: its synthesisers in order of preference, and its rendered phrases."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, Iterable, Sequence
from contextlib import aclosing

import numpy as np

from audio.errors import AudioError
from audio.resample import StreamResampler, resample
from audio.settings import TtsSettings
from audio.sound import Sound
from audio.voice.cache import PhraseCache
from audio.voice.silence import without_leading_silence
from audio.voice.types import Synthesiser, Voice

logger = logging.getLogger(__name__)

FIRST_AUDIO_SECONDS = 3.0
STALL_SECONDS = 3.0
EMBEDDED_SECONDS = 20.0
RENDER_SECONDS = 30.0
REST_SECONDS = 15.0
MOST_SENTENCE_SECONDS = 120.0
RENDERS_AT_ONCE = 4


def create_voice(settings: TtsSettings, *, language: str) -> Voice:
    return FallbackVoice(_synthesisers(settings, language))


def _synthesisers(settings: TtsSettings, language: str) -> list[Synthesiser]:
    spares = [each for spare in settings.fallback for each in _synthesisers(spare, language)]
    return [_synthesiser(settings, language), *spares]


def _synthesiser(settings: TtsSettings, language: str) -> Synthesiser:
    if settings.provider == "local":
        from audio.voice.piper import PiperSynthesiser

        return PiperSynthesiser(settings, language)
    if settings.provider == "openai":
        from audio.voice.openai import OpenAiSynthesiser

        return OpenAiSynthesiser(settings)
    from audio.voice.plugin import PluginSynthesiser

    return PluginSynthesiser(settings)


class FallbackVoice:
    def __init__(self, synthesisers: Sequence[Synthesiser]) -> None:
        self._synthesisers = synthesisers
        self._resting_until: dict[Synthesiser, float] = {}
        self._cache = PhraseCache()
        self._phrases: dict[str, Sound] = {}
        self._resampled: dict[tuple[str, int], Sound] = {}

    async def start(self, phrases: Iterable[str]) -> None:
        await self._start_synthesisers()
        missing = (text for text in dict.fromkeys(phrases) if text.strip())

        async def render_some() -> None:
            for text in missing:
                if text not in self._phrases:
                    self._phrases[text] = await self._render(text)

        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(RENDERS_AT_ONCE):
                    group.create_task(render_some())
        except* AudioError as failures:
            raise failures.exceptions[0] from None

    def phrase(self, text: str, rate: int) -> Sound | None:
        if text in self._phrases and (text, rate) not in self._resampled:
            self._resampled[text, rate] = resample(self._phrases[text], rate)
        return self._resampled.get((text, rate))

    async def speak(self, sentence: str, rate: int) -> AsyncGenerator[Sound, None]:
        if ready := self.phrase(sentence, rate):
            yield ready
        elif any(character.isalnum() for character in sentence):
            _, first, rest = await self._open(sentence, FIRST_AUDIO_SECONDS)
            async with aclosing(rest):
                resampler = StreamResampler(first.rate, rate)
                sound: Sound | None = first
                while sound:
                    if len(samples := resampler.push(sound.samples)):
                        yield Sound(samples, rate)
                    sound = await anext(rest, None)
            if len(samples := resampler.flush()):
                yield Sound(samples, rate)

    async def aclose(self) -> None:
        for synthesiser in self._synthesisers:
            await synthesiser.aclose()

    async def _start_synthesisers(self) -> None:
        failures = []
        for synthesiser in self._synthesisers:
            try:
                await synthesiser.start()
                self._resting_until.pop(synthesiser, None)
            except AudioError as error:
                failures.append(error)
                self._rest(synthesiser, error)
        if len(failures) == len(self._synthesisers):
            raise failures[0]

    async def _render(self, text: str) -> Sound:
        for synthesiser in (self._synthesisers[0], self._by_preference()[0]):
            if cached := await asyncio.to_thread(self._cache.read, synthesiser.identity, text):
                return cached
        synthesiser, first, rest = await self._open(text, RENDER_SECONDS)
        pieces = [first.samples, *[sound.samples async for sound in rest]]
        phrase = Sound(np.concatenate(pieces), first.rate)
        await asyncio.to_thread(self._cache.write, synthesiser.identity, text, phrase)
        return phrase

    async def _open(
        self, text: str, seconds: float
    ) -> tuple[Synthesiser, Sound, AsyncGenerator[Sound, None]]:
        """Find a synthesiser that makes a sound. Each gets an even share of the time left."""
        deadline = time.monotonic() + seconds
        candidates = self._by_preference()
        failures: list[AudioError] = []
        for synthesiser in candidates:
            share = (deadline - time.monotonic()) / (len(candidates) - len(failures))
            last_resort = synthesiser.embedded and synthesiser is candidates[-1]
            least = EMBEDDED_SECONDS if last_resort else 0
            stall = max(least, seconds, STALL_SECONDS)
            stream = _within_deadlines(synthesiser, text, max(least, share), stall)
            try:
                return synthesiser, await anext(stream), stream
            except AudioError as error:
                failures.append(error)
                self._rest(synthesiser, error)
        raise failures[0]

    def _by_preference(self) -> list[Synthesiser]:
        now = time.monotonic()
        return sorted(self._synthesisers, key=lambda each: self._resting_until.get(each, 0) > now)

    def _rest(self, synthesiser: Synthesiser, error: AudioError) -> None:
        """Try it last for a while, so that one sentence pays for an outage and not each."""
        if len(self._synthesisers) > 1:
            logger.warning("%s Another voice takes over.", error)
            self._resting_until[synthesiser] = time.monotonic() + REST_SECONDS


async def _within_deadlines(
    synthesiser: Synthesiser, text: str, first_seconds: float, stall_seconds: float
) -> AsyncGenerator[Sound, None]:
    spoken = 0.0
    async with aclosing(without_leading_silence(synthesiser.synthesise(text))) as stream:
        while spoken < MOST_SENTENCE_SECONDS:
            seconds = stall_seconds if spoken else first_seconds
            try:
                async with asyncio.timeout(seconds):
                    sound = await anext(stream, None)
            except TimeoutError:
                raise AudioError(f"{synthesiser.name} sent no audio for {seconds:.1f} s.") from None
            if sound is None:
                break
            spoken += sound.seconds
            yield sound
    if not spoken:
        raise AudioError(f"{synthesiser.name} answered without audio.")
