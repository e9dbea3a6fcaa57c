"""Speech from a LiveKit plugin."""

import json
from collections.abc import AsyncGenerator

import numpy as np
from livekit.agents import APIConnectOptions, tts

from audio.errors import AudioError
from audio.plugins import create_plugin, hide_secrets
from audio.resample import to_samples
from audio.settings import TtsSettings
from audio.sound import Sound
from holdless.web import WarmSession

# A plugin's own retries would use up the time that a fallback needs.
NO_RETRIES = APIConnectOptions(max_retry=0)


class PluginSynthesiser:
    embedded = False

    def __init__(self, settings: TtsSettings) -> None:
        self._provider = settings.provider
        self._options = {
            "model": settings.model,
            "voice": settings.voice,
            "base_url": settings.base_url,
            "api_key": settings.api_key,
            **settings.options,
        }
        self._session = WarmSession()
        self._plugin: tts.TTS[str] | None = None
        self.name = f"The {settings.provider} voice"
        sound_options = {name: value for name, value in self._options.items() if name != "api_key"}
        self.identity = json.dumps([self._provider, sound_options], sort_keys=True, default=str)

    async def start(self) -> None:
        self._plugin = plugin = self._plugin or create_plugin(
            self._provider, "TTS", self._options, offered={"http_session": self._session.get()}
        )
        plugin.prewarm()

    async def synthesise(self, text: str) -> AsyncGenerator[Sound, None]:
        if self._plugin is None:
            raise AudioError(f"{self.name} is not loaded.")
        try:
            async with _stream(self._plugin, text) as stream:
                async for audio in stream:
                    frame = audio.frame
                    samples = np.frombuffer(frame.data, np.int16)
                    if frame.num_channels > 1:
                        samples = to_samples(samples.reshape(-1, frame.num_channels).mean(axis=1))
                    yield Sound(samples, frame.sample_rate)
        except Exception as error:  # Each plugin fails in a way of its own.
            reason = hide_secrets(getattr(error, "message", type(error).__name__), self._options)
            # Some plugins quote the sentence, which must stay out of logs.
            reason = reason.replace(text, "the sentence").rstrip(".")
            raise AudioError(f"{self.name} failed: {reason}.") from None

    async def aclose(self) -> None:
        if self._plugin:
            await self._plugin.aclose()
        await self._session.aclose()
        self._plugin = None


def _stream(plugin: tts.TTS[str], text: str) -> tts.SynthesizeStream | tts.ChunkedStream:
    """A streaming plugin answers sooner on its open socket than on a new request."""
    if not plugin.capabilities.streaming:
        return plugin.synthesize(text, conn_options=NO_RETRIES)
    stream = plugin.stream(conn_options=NO_RETRIES)
    stream.push_text(text)
    stream.end_input()
    return stream
