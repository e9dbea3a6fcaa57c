"""The sounds that a scenario's caller makes."""

from pathlib import Path

from audio.files import read_sound
from audio.settings import TtsSettings
from audio.sound import Sound
from gateway.client.caller import speech_span
from gateway.client.ear import RATE
from gateway.client.voice import synthesise
from gateway.loadtest.babble import babble
from gateway.loadtest.scenario import Scenario, Speech

Sounds = dict[tuple[str, Path | None], Sound]
FADE_SECONDS = 0.25


async def render(scenario: Scenario, folder: Path, voice: TtsSettings | None) -> Sounds:
    """From each file, or else in `voice`, or else as babble, which only the stand-ins know."""
    speeches: list[Speech] = [speech for turn in scenario.turns for speech in turn.speeches]
    texts = list(dict.fromkeys(speech.say for speech in speeches if not speech.file))
    spoken = await synthesise(texts, voice, RATE) if voice and texts else map(babble, texts)
    sounds: Sounds = {(text, None): sound for text, sound in zip(texts, spoken, strict=True)}
    for speech in speeches:
        if speech.file:
            sounds[speech.say, speech.file] = read_sound(folder / speech.file, RATE)
    return {key: trimmed(sound) for key, sound in sounds.items()}


def trimmed(sound: Sound) -> Sound:
    """Without long silence at either end. The voice must still fade: a cut sounds unfinished."""
    first, last = speech_span(sound.samples)
    return Sound(sound.samples[first : last + round(FADE_SECONDS * sound.rate)], sound.rate)
