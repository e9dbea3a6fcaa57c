"""Which of OpenAI's APIs a speech entry needs, and its model if it names none."""

import re
from typing import TypeVar

from audio.endpoint import has_openai_models
from audio.settings import SttSettings, TtsSettings

Settings = TypeVar("Settings", SttSettings, TtsSettings)

_REALTIME_ONLY = re.compile("realtime|live-transcribe")
_TAKES_KEYWORDS = re.compile("gpt-(live-)?transcribe")


def resolved(settings: Settings) -> Settings:
    """An `openai` entry with its `api` and `model` filled in."""
    if settings.provider != "openai":
        return settings
    own, hears = has_openai_models(settings), isinstance(settings, SttSettings)
    if settings.api or not own:
        realtime = settings.api == "realtime"
    elif settings.model:
        realtime = bool(_REALTIME_ONLY.search(settings.model))
    else:
        realtime = "/deployments/" not in (settings.base_url or "")
    if realtime:
        api, model = "realtime", "gpt-live-transcribe" if hears else "gpt-realtime-2.1-mini"
    elif hears:
        # Compatible servers answer to the names that OpenAI had when they copied its routes.
        api, model = "transcriptions", "gpt-transcribe" if own else "whisper-1"
    else:
        api, model = "speech", "gpt-4o-mini-tts"
    return settings.model_copy(update={"api": api, "model": settings.model or model})


def transcription_fields(
    settings: SttSettings, language: str | None, hints: list[str]
) -> dict[str, object]:
    """The model, with the language and hints under the names that it takes, and the options."""
    model, options = settings.model or "", settings.options
    if "language" in options or "languages" in options:
        language = None  # A request with both is refused.
    fields: dict[str, object]
    if _TAKES_KEYWORDS.search(model) or "languages" in options:
        fields = {"languages": language and [language], "keywords": hints or None}
    else:
        prompt = None if "realtime-whisper" in model else ", ".join(hints)
        fields = {"language": language, "prompt": prompt or None}
    return {k: v for k, v in ({"model": model} | fields | options).items() if v is not None}
