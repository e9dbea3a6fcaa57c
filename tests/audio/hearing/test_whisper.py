"""Real Whisper on synthesised speech."""

import asyncio
import subprocess
from unittest.mock import Mock

import numpy as np
import pytest

from audio.errors import AudioError
from audio.files import read_sound
from audio.hearing import convert, whisper
from audio.hearing.local import DEFAULT_MODEL, LocalRecogniser
from audio.hearing.whisper import model_folder
from audio.resample import to_samples
from audio.settings import SttSettings
from audio.sound import Sound
from benchmarks.understanding.feed import by_phone
from holdless.hub import fetch
from holdless.language import words_of
from tests.audio.hearing.ear import Ear, listening, louder, silence
from tests.support.programs import require

ONE_THREAD = {"threads": 1}


@pytest.fixture
def say(tmp_path):
    def speak(text, accent="en-us"):
        command = [require("espeak-ng"), "-v", accent, "-s", "150", "-w", tmp_path / "a.wav", text]
        subprocess.run(command, check=True)
        return by_phone(read_sound(tmp_path / "a.wav"))

    return speak


async def test_a_second_hearing_tells_what_was_said_from_what_was_not(say):
    recogniser = LocalRecogniser(SttSettings(options=ONE_THREAD), "en", ())
    await recogniser.start()
    hearing = recogniser.hear_again(say("What is my balance?"))
    assert "balance" in (await hearing.guesses("It's on Monday."))[0]
    [narrowed, *_] = await hearing.guesses("", ["what", "is", "my", "name"])
    assert "what" in narrowed.lower() and "balance" not in narrowed
    said, other = await hearing.scores(["What is my balance?", "What is my name?"])
    assert 0 > said > other
    assert hearing.rarity("Smith") < hearing.rarity("Smtih")


async def test_callers_at_once_each_get_their_own_words(say):
    sounds = [say("What is my balance?"), louder(say("I lost my credit card."), -25), say("Stop.")]
    async with listening(options=ONE_THREAD) as first:

        async def turns_of(sound):
            ear = Ear(first.hearing)
            await ear.hear(silence(0.3), sound, silence(2), step=0.2)
            return ear.turns

        alone = [await turns_of(sound) for sound in sounds]
        assert await asyncio.gather(*map(turns_of, sounds)) == alone
    assert [words_of(turn)[-1] for [turn] in alone] == ["balance", "card", "stop"]


async def test_the_language_is_the_services(say):
    async with listening(language="es-MX", options=ONE_THREAD) as ear:
        await ear.hear(say("Buenos días, muchas gracias.", "es"), silence(2), step=0.2)
    assert "gracias" in words_of(" ".join(ear.turns))


async def test_a_converted_folder_loads_directly_and_finds_no_sentence_in_hiss():
    settings = SttSettings(model=str(model_folder(DEFAULT_MODEL)), options=ONE_THREAD)
    recogniser = LocalRecogniser(settings, None, ())
    await recogniser.start()
    hiss = Sound(to_samples(np.random.default_rng(0).normal(0, 500, 8000)), 8000)
    assert len(words_of((await recogniser.transcribe(hiss)).text)) <= 3


def test_an_interrupted_conversion_leaves_nothing_that_looks_whole(tmp_path, monkeypatch):
    source = fetch(DEFAULT_MODEL, ["model.safetensors"], ["*.json"], fault=OSError)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    write = convert._write

    def interrupted(source, files, folder):
        (folder / "model.bin").write_bytes(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr(convert, "_write", interrupted)
    with pytest.raises(KeyboardInterrupt):
        convert.converted(source)
    monkeypatch.setattr(convert, "_write", write)
    folder = convert.converted(source)
    assert (folder / "model.bin").stat().st_size > 10**7
    monkeypatch.setattr(convert, "_write", interrupted)
    assert convert.converted(source) == folder


@pytest.mark.parametrize(
    "settings, language, reason",
    [
        ({"model": "./no/such/folder"}, "en", "does not exist"),
        ({"options": {"beam": 5}}, "en", "option beam"),
        ({"options": ONE_THREAD}, "xx", "does not know the language 'xx'"),
    ],
)
async def test_bad_settings_get_one_sentence(settings, language, reason):
    with pytest.raises(AudioError, match=reason):
        await LocalRecogniser(SttSettings(**settings), language, ()).start()


@pytest.mark.parametrize("files", [[], ["model.bin"]])
async def test_a_folder_that_is_no_model_gets_one_sentence(tmp_path, files):
    for name in files:
        (tmp_path / name).write_bytes(b"damaged")
    with pytest.raises(AudioError, match="Whisper model"):
        await LocalRecogniser(SttSettings(model=str(tmp_path)), "en", ()).start()


def test_a_gpu_that_cannot_be_used_is_warned_of(monkeypatch, caplog):
    on_cpu = Mock()
    loads = Mock(side_effect=[RuntimeError("Library libcublas.so.12 is not found"), on_cpu])
    monkeypatch.setattr(whisper, "Whisper", loads)
    monkeypatch.setattr(whisper.ctranslate2, "get_cuda_device_count", lambda: 1)
    assert whisper.shared_whisper("a model on a broken GPU", "auto", 1) is on_cpu
    assert "libcublas" in caplog.text
