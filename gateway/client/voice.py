"""A synthetic voice for a caller."""

from audio.errors import AudioError
from audio.settings import TtsSettings
from audio.sound import Sound


async def synthesise(texts: list[str], settings: TtsSettings, rate: int) -> list[Sound]:
    from audio.voice.service import create_voice

    voice = create_voice(settings, language="en")
    try:
        await voice.start(texts)
        sounds = [sound for text in texts if (sound := voice.phrase(text, rate))]
    finally:
        await voice.aclose()
    if len(sounds) < len(texts):
        raise AudioError("The caller's voice could not speak every line.")
    return sounds
