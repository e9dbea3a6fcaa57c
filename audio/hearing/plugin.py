"""Recognition by a LiveKit plugin."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import aiohttp
from livekit.agents import APIConnectOptions, stt

from audio.errors import AudioError
from audio.hearing.live import PluginStream, audio_frame
from audio.hearing.recogniser import LiveTranscription, Recogniser, Transcript
from audio.plugins import create_plugin, hide_secrets, plugin_class
from audio.reports import Report, unreported
from audio.settings import SttSettings
from audio.sound import Sound
from holdless.web import open_session

# A plugin's own retries would use up the time that a fallback needs.
_NO_RETRIES = APIConnectOptions(max_retry=0, timeout=5)
_USUAL_RATE = 16000
_HINT_PARAMETERS = ("keyterm", "keyterms", "keyterms_prompt")


class PluginRecogniser(Recogniser):
    def __init__(self, settings: SttSettings, language: str | None, hints: Sequence[str]) -> None:
        self.name = f"The {settings.provider} recogniser"
        self._provider = settings.provider
        self._options = settings.model_dump(include={"model", "base_url", "api_key"})
        self._options |= settings.options
        self._language = language
        self._hints = list(hints)
        self._rate = _USUAL_RATE
        self._session: aiohttp.ClientSession | None = None
        self._plugin: stt.STT[Any] | None = None

    async def start(self) -> None:
        self._session = self._session or open_session()
        self._plugin = self._plugin or self._create()
        self._plugin.prewarm()

    def open_live(
        self, rate: int, on_text: Callable[[str], None], report: Report = unreported
    ) -> LiveTranscription | None:
        if self._plugin is None or not self._plugin.capabilities.streaming:
            return None
        return PluginStream(self._open_stream, self._describe, (rate, self._rate), on_text)

    def _open_stream(self) -> stt.RecognizeStream:
        return self._loaded().stream(conn_options=_NO_RETRIES)

    async def transcribe(self, sound: Sound) -> Transcript:
        plugin = self._loaded()
        try:
            if plugin.capabilities.offline_recognize:
                events = [await plugin.recognize(audio_frame(sound), conn_options=_NO_RETRIES)]
            else:
                events = await self._stream_whole(sound)
        except Exception as error:  # Each plugin fails in a way of its own.
            raise AudioError(self._describe(error)) from None
        texts = (event.alternatives[0].text for event in events if event.alternatives)
        return Transcript(" ".join(texts))

    def _describe(self, error: Exception) -> str:
        reason = hide_secrets(getattr(error, "message", type(error).__name__), self._options)
        return f"{self.name} failed: {reason.rstrip('.')}."

    async def aclose(self) -> None:
        if self._plugin is not None:
            await self._plugin.aclose()
        if self._session is not None:
            await self._session.close()
        self._plugin = self._session = None

    def _loaded(self) -> stt.STT[Any]:
        if self._plugin is None:
            raise AudioError(f"{self.name} is not loaded.")
        return self._plugin

    def _create(self) -> Any:
        offered: dict[str, Any] = {"http_session": self._session}
        if self._language:
            offered["language"] = self._language
        accepted = inspect.signature(plugin_class(self._provider, "STT")).parameters
        rate = self._options.get("sample_rate", getattr(accepted.get("sample_rate"), "default", 0))
        self._rate = rate if isinstance(rate, int) and rate > 0 else _USUAL_RATE
        hint = next((name for name in _HINT_PARAMETERS if name in accepted), None)
        if hint and self._hints:
            try:
                hinted = offered | {hint: self._hints}
                return create_plugin(self._provider, "STT", self._options, offered=hinted)
            except AudioError:
                pass  # Only some of a provider's models take hints.
        return create_plugin(self._provider, "STT", self._options, offered=offered)

    async def _stream_whole(self, sound: Sound) -> list[stt.SpeechEvent]:
        finals = []
        async with self._open_stream() as stream:
            stream.push_frame(audio_frame(sound))
            stream.end_input()
            async for event in stream:
                if event.type == stt.SpeechEventType.FINAL_TRANSCRIPT:
                    finals.append(event)
        return finals
