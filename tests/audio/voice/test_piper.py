import importlib.util

import numpy as np
import pytest

from audio.errors import AudioError
from audio.voice import service
from tests.audio.voice.conftest import spoken


async def test_with_no_other_voice_left_it_may_be_late(started, monkeypatch):
    monkeypatch.setattr(service, "FIRST_AUDIO_SECONDS", 0)
    assert len(await spoken(await started({}), "Hello there.")) > 2000


async def test_the_default_voice_sounds_at_once(started):
    voice = await started({}, ["One second."])
    phrase = voice.phrase("One second.", 8000)
    assert 0.4 < phrase.seconds < 2
    assert np.abs(phrase.samples[:160]).max() > 30


async def test_a_long_sentence_comes_clause_by_clause(started):
    voice = await started({"options": {"length_scale": 0.5}})
    sentence = "Your new card was posted early this morning, and should reach you within a week."
    pieces = [sound async for sound in voice.speak(sentence, 22050)]
    assert len(pieces) == 2


async def test_money_is_read_as_words(started):
    voice = await started({"options": {"noise_scale": 0, "noise_w_scale": 0}})
    figures, words = (
        await spoken(voice, "$2.50"),
        await spoken(voice, "two dollars and fifty cents"),
    )
    assert len(figures) == len(words)


@pytest.mark.parametrize(
    ("settings", "language", "cause"),
    [
        ({"voice": "alloy"}, "en", "no Piper voice alloy"),
        ({"options": {"speed": 2}}, "en", "cannot use the option speed"),
        ({}, "tlh", "name one in speech.tts.voice"),
        ({"voice": __file__}, "en", "cannot be loaded as a Piper voice"),
    ],
)
async def test_a_wrong_setting_is_named(settings, language, cause, started):
    with pytest.raises(AudioError, match=cause):
        await started(settings, language=language)


async def test_without_piper_the_extra_is_named(started, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(AudioError, match="`local` extra"):
        await started({})
