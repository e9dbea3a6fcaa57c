"""Builds a service's hearing from its settings."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from audio.hearing.expectations import Choices
from audio.hearing.fallback import Fallbacks
from audio.hearing.listener import CallListener
from audio.hearing.recogniser import Recogniser
from audio.hearing.silero import Detector
from audio.hearing.turn import Understanding
from audio.hearing.types import Hearing, HearingEvent
from audio.openai_models import resolved
from audio.reports import Report, unreported
from audio.settings import SttSettings
from holdless.language import base_language
from holdless.language.hearing import word_lists

MAX_HINTS = 50


def create_hearing(
    settings: SttSettings, *, language: str, choices: Choices | None = None
) -> Hearing:
    """Nothing is loaded until `start`."""
    return ServiceHearing(settings, language=language, choices=choices)


class ServiceHearing:
    def __init__(
        self,
        settings: SttSettings,
        *,
        language: str,
        choices: Choices | None = None,
        recognisers: Sequence[Recogniser] = (),
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`recognisers` take the place of those that the settings name."""
        language = settings.language or language
        hints = list(dict.fromkeys(settings.vocabulary))[:MAX_HINTS]
        self._recognisers = list(recognisers)
        for each in () if recognisers else map(resolved, _with_fallbacks(settings)):
            self._recognisers.append(_create_recogniser(each, each.language or language, hints))
            self._recognisers[-1].model = each.model or each.provider
        self._understanding = Understanding(
            settings,
            Fallbacks(self._recognisers, settings.timeout),
            word_lists(language),
            hints,
            language,
            choices or {},
        )
        self._detector = Detector()
        self._clock = clock

    async def start(self) -> None:
        await self._detector.start()
        await self._understanding.recognisers.start()

    async def try_out(self) -> None:
        for recogniser in self._recognisers:
            await recogniser.try_out()

    def listen(
        self,
        rate: int,
        on_event: Callable[[HearingEvent], None],
        *,
        manual_turns: bool = False,
        report: Report = unreported,
    ) -> CallListener:
        recognisers = self._understanding.recognisers.reporting_to(report)
        return CallListener(
            replace(self._understanding, recognisers=recognisers),
            self._detector,
            rate,
            on_event,
            manual_turns=manual_turns,
            clock=self._clock,
        )

    async def aclose(self) -> None:
        await self._detector.aclose()
        await self._understanding.recognisers.aclose()


def _with_fallbacks(settings: SttSettings) -> list[SttSettings]:
    return [settings, *(each for entry in settings.fallback for each in _with_fallbacks(entry))]


def _code(language: str) -> str | None:
    """`pt` for `pt-BR`, and None for `auto`."""
    code = base_language(language)
    return None if code == "auto" else code


def _create_recogniser(settings: SttSettings, language: str, hints: list[str]) -> Recogniser:
    """Each kind is imported only when used: their libraries are large."""
    hints = list(dict.fromkeys([*settings.vocabulary, *hints]))[:MAX_HINTS]
    if settings.provider == "local":
        from audio.hearing.local import LocalRecogniser

        return LocalRecogniser(settings, _code(language), hints)
    if settings.api == "realtime":
        from audio.hearing.realtime import RealtimeRecogniser

        return RealtimeRecogniser(settings, _code(language), hints)
    if settings.provider == "openai":
        from audio.hearing.remote import RemoteRecogniser

        return RemoteRecogniser(settings, _code(language), hints)
    from audio.hearing.plugin import PluginRecogniser

    return PluginRecogniser(settings, language if _code(language) else None, hints)
