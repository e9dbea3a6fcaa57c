"""Whether the earlier end of a sure request, on a streaming recogniser, cuts more callers off.

The stream is Whisper reading the turn at each pause, as if that took no time.
"""

import asyncio
import statistics
from pathlib import Path

import numpy as np

import configs
from audio.hearing.local import LocalRecogniser
from audio.hearing.recogniser import Recogniser
from audio.hearing.service import ServiceHearing
from audio.hearing.types import Draft, TurnEnded
from audio.settings import SttSettings
from audio.sound import Sound
from benchmarks.understanding.feed import by_phone, padded
from benchmarks.understanding.recordings import callers
from benchmarks.understanding.rows import Row, share
from gateway.front.matcher import create_matcher
from gateway.service.loader import load_service
from holdless.language.awaited import Awaited

_FRAME = 160


class WhisperStream:
    def __init__(self, recogniser, rate, on_text):
        self._recogniser, self._rate, self._on_text = recogniser, rate, on_text
        self.begin_turn()

    def begin_turn(self):
        self._pieces, self.text = [], ""

    def push(self, samples):
        self._pieces.append(samples)

    async def settle(self):
        sound = Sound(np.concatenate(self._pieces), self._rate)
        self.text = (await self._recogniser.transcribe(sound)).text
        return self.text

    end_turn = drop = begin_turn

    def note_voice(self):
        pass

    async def aclose(self):
        pass


class StreamingWhisper(Recogniser):
    name = "Whisper"

    def __init__(self):
        self._whisper, self._read = LocalRecogniser(SttSettings(), "en", []), {}

    async def start(self):
        await self._whisper.start()

    async def transcribe(self, sound, hint=None):
        if (key := sound.samples.tobytes()) not in self._read:
            self._read[key] = await self._whisper.transcribe(sound)
        return self._read[key]

    def open_live(self, rate, on_text, report=None):
        return WhisperStream(self, rate, on_text)


def score(data: Path) -> list[Row]:
    sounds = [padded(by_phone(clip.sound)) for clip in callers(data)]
    fixed, hastened = asyncio.run(_both_ways(sounds))
    cut_before, cut = (sum(len(turns) > 1 for turns in way) for way in (fixed, hastened))
    waits = [turns[-1][0] for turns in hastened if turns and turns[-1][1]]
    return [
        Row("Callers cut off, with a fixed 0.24 s", share(cut_before, len(sounds))),
        Row("Callers cut off, by default", share(cut, len(sounds)), "no more", cut <= cut_before),
        Row(f"Median silence that ends {len(waits)} requests", f"{statistics.median(waits):.2f} s"),
    ]


async def _both_ways(sounds):
    bank = load_service(Path(configs.__file__).with_name("bank"))
    matcher, whisper = await create_matcher(bank.speakers[bank.root]), StreamingWhisper()
    ways = []
    for chosen in ({"min_silence": 0.24}, {}):
        settings = SttSettings(timeout=120, **chosen)
        hearing = ServiceHearing(settings, language="en", recognisers=[whisper], clock=lambda: 0.0)
        await hearing.start()
        ways.append([await _turns(hearing, matcher, sound) for sound in sounds])
        await hearing.aclose()
    return ways


async def _turns(hearing, matcher, sound):
    """The silence that ended each turn, and whether it was a sure request."""
    events, turns, request = [], [], None
    listener = hearing.listen(sound.rate, events.append)
    for start in range(0, len(sound.samples), _FRAME):
        listener.hear(sound.samples[start : start + _FRAME])
        while listener.busy:  # noqa: ASYNC110
            await asyncio.sleep(0.001)
        while events:
            match events.pop(0):
                case Draft(text):
                    request = text if await matcher.sure(text) else None
                    listener.expect(Awaited(request=request))
                case TurnEnded(text, silence):
                    turns.append((silence, text == request))
    await listener.aclose()
    return turns
