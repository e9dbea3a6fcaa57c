"""Recognition by a LiveKit plugin."""

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from livekit.agents import APIConnectOptions, stt

from audio.errors import AudioError
from audio.hearing.live import PluginStream, Source, audio_frame, revise
from audio.hearing.recogniser import PROBE, LiveTranscription, Recogniser, Transcript
from audio.plugins.plugin import Plugin
from audio.reports import Report, unreported
from audio.resample import resample
from audio.settings import SttSettings
from audio.sound import Sound

# A plugin's own retries would use up the time that a fallback needs.
_NO_RETRIES = APIConnectOptions(max_retry=0, timeout=5)
_USUAL_RATE = 16000
_USUAL_CHUNK_SECONDS = 0.05
_REFUSAL_SECONDS, _ANSWER_SECONDS = 1.5, 10


class PluginRecogniser(Recogniser):
    def __init__(self, settings: SttSettings, language: str | None, hints: Sequence[str]) -> None:
        self.name = f"The {settings.provider} recogniser"
        self._options = settings.model_dump(include={"model", "base_url", "api_key"})
        self._options |= settings.options
        self._plugin = Plugin(settings.provider, "STT", self._options)
        self._language = language
        self._hints = hints
        self._rate = self._chunk = 0
        self._stt: stt.STT[Any] | None = None

    async def start(self) -> None:
        parameters = self._plugin.parameters
        self._stt = plugin = self._plugin.create(
            **parameters.language(self._language, self._options),
            **parameters.vocabulary(self._hints),
        )

        def number(name: str, usual: float) -> float:
            value = self._options.get(name, parameters.default(name))
            return value if isinstance(value, int | float) and value > 0 else usual

        self._rate = int(number("sample_rate", _USUAL_RATE))
        chunk_seconds = min(number("buffer_size_seconds", _USUAL_CHUNK_SECONDS), 1)
        self._chunk = self._rate // round(1 / chunk_seconds)
        await self._try(streamed=plugin.capabilities.streaming)
        plugin.prewarm()

    def open_live(
        self, rate: int, on_text: Callable[[str], None], report: Report = unreported
    ) -> LiveTranscription | None:
        if self._stt is None or not self._stt.capabilities.streaming:
            return None
        source = Source(self._open_stream, self._failure, self.model, self._rate, self._chunk)
        return PluginStream(source, rate, on_text, report)

    async def transcribe(self, sound: Sound) -> Transcript:
        able = self._loaded().capabilities
        # A model that waits for a flush is not served for uploads, whatever its plugin says.
        return await self._read(sound, streamed=able.manual_flush or not able.offline_recognize)

    async def aclose(self) -> None:
        self._stt = None
        await self._plugin.aclose()

    async def _try(self, *, streamed: bool) -> None:
        """A provider judges the key and the model only on audio, so it gets a moment of silence."""
        began, connection = time.monotonic(), self._plugin.connection
        trial = asyncio.create_task(self._read(PROBE, streamed=streamed))
        try:
            await asyncio.wait([trial], timeout=_REFUSAL_SECONDS)
            # Some keep a socket open and say nothing of silence.
            if trial.done() or not connection.answered:
                await asyncio.wait_for(trial, _ANSWER_SECONDS)
        except TimeoutError:
            if not connection.answered:
                raise AudioError(f"{self.name} gave no answer in time.") from None
        finally:
            trial.cancel()
        self._check_close(began)

    def _check_close(self, since: float) -> None:
        """Once the input has ended, plugins take any close of their socket for an orderly one."""
        if self._plugin.connection.refusal_since(since):
            raise self._failure(ConnectionError(), since)

    async def _read(self, sound: Sound, *, streamed: bool) -> Transcript:
        plugin, began = self._loaded(), time.monotonic()
        try:
            if streamed:
                text = await self._stream_whole(sound)
            else:
                event = await plugin.recognize(audio_frame(sound), conn_options=_NO_RETRIES)
                text = event.alternatives[0].text if event.alternatives else ""
        except Exception as error:  # Each plugin fails in a way of its own.
            raise self._failure(error, began) from None
        if not text:
            self._check_close(began)
        return Transcript(text)

    async def _stream_whole(self, sound: Sound) -> str:
        samples = resample(sound, self._rate).samples
        whole_chunks = np.pad(samples, (0, -len(samples) % self._chunk))
        finals: list[str] = []
        interim = ""
        async with self._open_stream() as stream:
            stream.push_frame(audio_frame(Sound(whole_chunks, self._rate)))
            await asyncio.sleep(0)  # Cartesia's never connects if the input has ended by its start.
            stream.end_input()
            async for event in stream:
                interim = revise(finals, interim, event)
                if finals and self._loaded().capabilities.manual_flush:
                    break
        return " ".join([*finals, interim]).strip()

    def _open_stream(self) -> stt.RecognizeStream:
        return self._loaded().stream(conn_options=_NO_RETRIES)

    def _failure(self, error: Exception, since: float) -> AudioError:
        return self._plugin.failure(self.name, error, since)

    def _loaded(self) -> stt.STT[Any]:
        if self._stt is None:
            raise AudioError(f"{self.name} is not loaded.")
        return self._stt
