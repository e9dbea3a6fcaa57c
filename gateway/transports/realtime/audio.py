"""A session's audio formats, and the client's audio on its way to the call."""

from typing import Any

from audio.resample import StreamResampler
from audio.sound import Samples
from gateway.transports.formats import FORMATS, PCM, AudioFormat, from_base64
from gateway.transports.realtime.conversation import Json
from gateway.transports.realtime.requests import Format, RequestError
from gateway.transports.socket import Allowance


class InputAudio:
    """The call keeps the rate that it began with, even if the client changes its format later."""

    def __init__(self) -> None:
        self.format = PCM
        self._call_rate: int | None = None
        self._resampler = StreamResampler(PCM.rate, PCM.rate)
        self._half_sample = b""
        self._allowance = Allowance.for_audio()

    def change(self, wanted: AudioFormat) -> None:
        if wanted is not self.format:
            self.format, self._half_sample = wanted, b""
            self._resampler = StreamResampler(wanted.rate, self._call_rate or wanted.rate)

    def fix_rate(self) -> int:
        self._call_rate = self.format.rate
        return self._call_rate

    def decode(self, text: Any) -> tuple[Samples, float]:
        """The samples at the call's rate, and how many seconds the client sent."""
        try:
            data = self._half_sample + from_base64(text)
        except (TypeError, ValueError):
            raise RequestError("invalid_value", "audio must be base64 text.") from None
        whole = len(data) - len(data) % self.format.sample_bytes
        self._half_sample = data[whole:]
        samples = self.format.decode(data[:whole])
        seconds = len(samples) / self.format.rate
        self._allowance.spend(seconds)
        return self._resampler.push(samples), seconds


def choose_format(wanted: Format | None, current: AudioFormat) -> AudioFormat:
    if wanted is None:
        return current
    chosen = FORMATS[wanted.type]
    if wanted.rate not in (None, chosen.rate):
        raise RequestError("invalid_value", f"The rate of {chosen.name} is {chosen.rate}.")
    return chosen


def describe_format(audio_format: AudioFormat) -> Json:
    rate = {"rate": PCM.rate} if audio_format is PCM else {}
    return {"format": {"type": audio_format.name, **rate}}
