"""A service's voice: its synthesisers in order of preference, and its rendered phrases."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, Awaitable, Iterable, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass

import numpy as np

from audio.errors import AudioError, Departure
from audio.openai_models import resolved
from audio.reports import Report, Retried, Usage, unreported
from audio.resample import StreamResampler, resample
from audio.settings import TtsSettings
from audio.sound import Sound
from audio.voice.cache import PhraseCache
from audio.voice.silence import without_leading_silence
from audio.voice.types import Reciter, Synthesiser, Voice

logger = logging.getLogger(__name__)

FIRST_AUDIO_SECONDS = 3.0
STALL_SECONDS = 3.0
EMBEDDED_SECONDS = 20.0
RENDER_SECONDS = 30.0
PROBE_SECONDS = 10.0
REST_SECONDS = 15.0
LONGEST_REST_SECONDS = 300.0
MOST_SENTENCE_SECONDS = 120.0
RENDERS_AT_ONCE = 4
PROBE = "OK."
_HELD_SECONDS_A_CHARACTER = 0.125


@dataclass(eq=False)
class _Member:
    synthesiser: Synthesiser
    model: str
    slots: asyncio.Semaphore
    rests_until: float = 0.0
    answered: bool = False
    """Whether it has made a sound since the last start."""


def create_voice(settings: TtsSettings, *, language: str) -> Voice:
    return FallbackVoice(_members(settings, language))


def _members(settings: TtsSettings, language: str) -> list[_Member]:
    spares = [each for spare in settings.fallback for each in _members(spare, language)]
    settings = resolved(settings)
    model, slots = settings.model or settings.provider, asyncio.Semaphore(settings.max_requests)
    return [_Member(_synthesiser(settings, language), model, slots), *spares]


def _synthesiser(settings: TtsSettings, language: str) -> Synthesiser:
    if settings.provider == "local":
        from audio.voice.piper import PiperSynthesiser

        return PiperSynthesiser(settings, language)
    if settings.api == "realtime":
        from audio.voice.realtime import RealtimeSynthesiser

        return RealtimeSynthesiser(settings, language)
    if settings.provider == "openai":
        from audio.voice.openai import OpenAiSynthesiser

        return OpenAiSynthesiser(settings)
    from audio.voice.plugin import PluginSynthesiser

    return PluginSynthesiser(settings, language)


class FallbackVoice:
    def __init__(self, members: Sequence[_Member]) -> None:
        self._members = members
        self._cache = PhraseCache()
        self._phrases: dict[str, Sound] = {}
        self._resampled: dict[tuple[str, int], Sound] = {}

    async def start(self, phrases: Iterable[str]) -> None:
        failures: dict[_Member, AudioError] = {}

        async def attempt(member: _Member, step: Awaitable[None]) -> None:
            try:
                await step
            except AudioError as error:
                failures[member] = error
                if len(failures) == len(self._members):
                    raise failures[self._members[0]] from None
                logger.warning("%s The other voices will stand in.", error)
                _rest(member, error)

        for member in self._members:
            member.rests_until, member.answered = 0.0, False
            await attempt(member, member.synthesiser.start())
        await self._render_all(phrases)
        for member in self._members:
            if not (member.answered or member.synthesiser.embedded or member in failures):
                await attempt(member, _probe(member))

    def phrase(self, text: str, rate: int) -> Sound | None:
        if text in self._phrases and (text, rate) not in self._resampled:
            self._resampled[text, rate] = resample(self._phrases[text], rate)
        return self._resampled.get((text, rate))

    async def speak(
        self, sentence: str, rate: int, *, read_back: bool = False, report: Report = unreported
    ) -> AsyncGenerator[Sound, None]:
        if ready := self.phrase(sentence, rate):
            yield ready
        elif any(character.isalnum() for character in sentence):
            resampler, speaker = StreamResampler(rate, rate), None
            stream = self._stream(sentence, FIRST_AUDIO_SECONDS, read_back, report)
            async with aclosing(stream):
                async for member, sound in stream:
                    if member is not speaker:
                        resampler, speaker = StreamResampler(sound.rate, rate), member
                    if len(samples := resampler.push(sound.samples)):
                        yield Sound(samples, rate)
            if len(samples := resampler.flush()):
                yield Sound(samples, rate)

    async def aclose(self) -> None:
        for member in self._members:
            await member.synthesiser.aclose()

    async def _render_all(self, phrases: Iterable[str]) -> None:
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

    async def _render(self, text: str) -> Sound:
        for member in (self._members[0], self._by_preference()[0]):
            identity = member.synthesiser.identity
            if cached := await asyncio.to_thread(self._cache.read, identity, text):
                return cached
        pieces = [piece async for piece in self._stream(text, RENDER_SECONDS, True, unreported)]
        member, first = pieces[0]
        phrase = Sound(np.concatenate([sound.samples for _, sound in pieces]), first.rate)
        await asyncio.to_thread(self._cache.write, member.synthesiser.identity, text, phrase)
        return phrase

    async def _stream(
        self, text: str, seconds: float, held: bool, report: Report
    ) -> AsyncGenerator[tuple[_Member, Sound], None]:
        """Find a synthesiser that says the text. Each gets an even share of the time left."""
        deadline = time.monotonic() + seconds
        untried = self._by_preference()
        failures = 0
        while True:
            member, sounded = untried.pop(0), False
            share = (deadline - time.monotonic()) / (len(untried) + 1)
            # The time that one spent on audio which it kept back is not taken from the next.
            share = max(share, seconds / len(self._members))
            least = EMBEDDED_SECONDS if member.synthesiser.embedded and not untried else 0
            limits = max(least, share), max(least, seconds, STALL_SECONDS)
            try:
                async with aclosing(_attempt(member, text, limits, held, report)) as stream:
                    async for sound in stream:
                        sounded = True
                        yield member, sound
                return
            except AudioError as error:
                departed = isinstance(error, Departure)
                if not departed:
                    _rest(member, error)
                wait = error.retry_after
                if not untried and wait is not None and failures < len(self._members):
                    untried = [member] if wait < (deadline - time.monotonic()) / 2 else []
                logger.warning("Speech synthesis failed: %s", error)
                failures += 1
                if not untried or (sounded and not departed):
                    raise
                report(Retried("voice_retried", str(error)))
                if untried[0] is member:
                    await asyncio.sleep(wait or 0)

    def _by_preference(self) -> list[_Member]:
        now = time.monotonic()
        return sorted(self._members, key=lambda member: member.rests_until > now)


def _rest(member: _Member, error: AudioError) -> None:
    """Try it last for a while, so that one sentence pays for an outage and not each."""
    seconds = min(max(REST_SECONDS, error.retry_after or 0), LONGEST_REST_SECONDS)
    member.rests_until = time.monotonic() + seconds


async def _probe(member: _Member) -> None:
    """Cached phrases would let a dead voice greet a caller, and then fail."""
    with suppress(Departure):
        async for _ in _attempt(member, PROBE, (PROBE_SECONDS, PROBE_SECONDS), True, unreported):
            pass


async def _attempt(
    member: _Member, text: str, limits: tuple[float, float], held: bool, report: Report
) -> AsyncGenerator[Sound, None]:
    """`limits` are the seconds allowed for the first audio, and for a stall."""
    synthesiser, (seconds, stall_seconds) = member.synthesiser, limits
    began, spoken = time.monotonic(), 0.0
    held_until = began + seconds + len(text) * _HELD_SECONDS_A_CHARACTER
    stream = without_leading_silence(_synthesise(member, text, held, report))
    async with aclosing(stream):
        while spoken < MOST_SENTENCE_SECONDS:
            try:
                async with asyncio.timeout(seconds):
                    sound = await anext(stream, None)
            except TimeoutError:
                waited = seconds if spoken else time.monotonic() - began
                raise AudioError(f"{synthesiser.name} sent no audio for {waited:.1f} s.") from None
            except AudioError as error:
                # A refusal may quote the sentence, which must stay out of logs.
                if " " in text:
                    error.args = (str(error).replace(text.rstrip("."), "the sentence"),)
                raise
            if sound is None:
                break
            if len(sound.samples):
                spoken, member.answered = spoken + sound.seconds, True
                yield sound
            seconds = stall_seconds if spoken else min(stall_seconds, held_until - time.monotonic())
    if not spoken:
        raise AudioError(f"{synthesiser.name} answered without audio.")


async def _synthesise(
    member: _Member, text: str, held: bool, report: Report
) -> AsyncGenerator[Sound, None]:
    synthesiser, seconds = member.synthesiser, 0.0
    if isinstance(synthesiser, Reciter):
        stream, unmetered = synthesiser.recite(text, held=held, report=report), False
    else:
        stream, unmetered = synthesiser.synthesise(text), not synthesiser.embedded
    try:
        async with member.slots, aclosing(stream):
            async for sound in stream:
                seconds += sound.seconds
                yield sound
    finally:
        if seconds and unmetered:
            report(Usage("tts", member.model, seconds, len(text)))
