"""Builds a service's hearing from its settings."""

import time
from collections.abc import Callable, Sequence

from audio.hearing.fallback import Fallbacks
from audio.hearing.listener import CallListener
from audio.hearing.recogniser import Recogniser
from audio.hearing.silero import Detector
from audio.hearing.turn import Understanding
from audio.hearing.types import Hearing, HearingEvent
from audio.settings import SttSettings
from holdless.language import base_language
from holdless.language.hearing import word_lists

MAX_HINTS = 50


def create_hearing(settings: SttSettings, *, language: str) -> Hearing:
    """Nothing is loaded until `start`."""
    return ServiceHearing(settings, language=language)


class ServiceHearing:
    def __init__(
        self,
        settings: SttSettings,
        *,
        language: str,
        recognisers: Sequence[Recogniser] = (),
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`recognisers` take the place of those that the settings name."""
        language = settings.language or language
        hints = list(dict.fromkeys(settings.vocabulary))[:MAX_HINTS]
        recognisers = recognisers or [
            _create_recogniser(each, each.language or language, hints)
            for each in _with_fallbacks(settings)
        ]
        self._understanding = Understanding(
            settings, Fallbacks(recognisers, settings.timeout), word_lists(language), hints
        )
        self._detector = Detector()
        self._clock = clock

    async def start(self) -> None:
        await self._detector.start()
        await self._understanding.recognisers.start()

    def listen(
        self, rate: int, on_event: Callable[[HearingEvent], None], *, manual_turns: bool = False
    ) -> CallListener:
        return CallListener(
            self._understanding,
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
    if settings.provider == "openai":
        from audio.hearing.remote import RemoteRecogniser

        return RemoteRecogniser(settings, _code(language), hints)
    from audio.hearing.plugin import PluginRecogniser

    return PluginRecogniser(settings, language if _code(language) else None, hints)
