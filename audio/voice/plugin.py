"""Speech from a LiveKit plugin."""

import json
import time
from collections.abc import AsyncGenerator

import numpy as np
from livekit.agents import APIConnectOptions, tts

from audio.errors import AudioError
from audio.plugins.plugin import Plugin
from audio.resample import to_samples
from audio.settings import TtsSettings
from audio.sound import Sound

# A plugin's own retries would use up the time that a fallback needs.
NO_RETRIES = APIConnectOptions(max_retry=0)


class PluginSynthesiser:
    embedded = False

    def __init__(self, settings: TtsSettings, language: str) -> None:
        self._options = settings.model_dump(include={"model", "voice", "base_url", "api_key"})
        self._options |= settings.options
        self._language = language
        self._plugin = Plugin(settings.provider, "TTS", self._options)
        self._voice: tts.TTS[str] | None = None
        self.name = f"The {settings.provider} voice"
        sound = {name: value for name, value in self._options.items() if name != "api_key"}
        self.identity = json.dumps(
            [settings.provider, language, sound], sort_keys=True, default=str
        )

    async def start(self) -> None:
        language = self._plugin.parameters.language(self._language, self._options)
        self._voice = voice = self._plugin.create(**language)
        voice.prewarm()

    async def synthesise(self, text: str) -> AsyncGenerator[Sound, None]:
        if self._voice is None:
            raise AudioError(f"{self.name} is not loaded.")
        began = time.monotonic()
        try:
            async with _stream(self._voice, text) as stream:
                async for audio in stream:
                    frame = audio.frame
                    samples = np.frombuffer(frame.data, np.int16)
                    if frame.num_channels > 1:
                        samples = to_samples(samples.reshape(-1, frame.num_channels).mean(axis=1))
                    yield Sound(samples, frame.sample_rate)
        except Exception as error:  # Each plugin fails in a way of its own.
            raise self._plugin.failure(self.name, error, began) from None

    async def aclose(self) -> None:
        self._voice = None
        await self._plugin.aclose()


def _stream(plugin: tts.TTS[str], text: str) -> tts.SynthesizeStream | tts.ChunkedStream:
    """A streaming plugin answers sooner on its open socket than on a new request."""
    if not plugin.capabilities.streaming:
        return plugin.synthesize(text, conn_options=NO_RETRIES)
    stream = plugin.stream(conn_options=NO_RETRIES)
    stream.push_text(text)
    stream.end_input()
    return stream
