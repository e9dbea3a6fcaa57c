"""How much of the model's commentary may be heard."""

import numpy as np
import pytest

from audio.errors import AudioError
from gateway.front.live import recital, speech
from gateway.front.realtime.request import RATE

WORD = RATE * 2 // 5


async def heard(sentence, said, language="en"):
    """The words that play, and whether the sentence was whole. Each word has its own level."""
    stretches, words = [], said.split()
    commentary = recital.Recital(lambda: next(iter(stretches), None), language)
    stretches.append(stretch := speech.Speech())
    for index, word in enumerate(words):
        stretch.add_audio(np.repeat(np.int16([1000 + index, 0]), [WORD * 3 // 4, WORD // 4]))
        stretch.add_words(f" {word}", 7000 + 400 * index, 7300 + 400 * index)
    levels, whole = set(), True
    try:
        async for sound in commentary.say(sentence, RATE):
            levels.update(sound.samples.tolist())
    except AudioError:
        whole = False
    return " ".join(words[level - 1000] for level in sorted(levels - {0})), whole


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(recital, "BEGINS_WITHIN", 0.5)
    monkeypatch.setattr(recital, "_LAST_WORD_WAITS", 0.0)
    monkeypatch.setattr(speech, "STALL_SECONDS", 0.4)


@pytest.mark.parametrize(
    ("sentence", "said", "language"),
    [
        ("Your balance is $42.", "Your balance is forty-two dollars.", "en"),
        ("Your balance is forty dollars.", "Your balance is $40.", "en"),
        ("Il reste 22 places.", "Il reste vingt-deux places.", "fr"),
    ],
)
async def test_a_figure_may_be_written_either_way(sentence, said, language):
    assert await heard(sentence, said, language) == (said, True)


async def test_what_the_model_adds_around_the_sentence_is_left_out():
    said = "Okay, your card is on its way. It was free."
    assert await heard("Your card is on its way.", said) == ("your card is on its way.", True)


@pytest.mark.parametrize(
    ("said", "unheard"),
    [
        ("The total on your bill is forty five dollars.", "forty"),
        ("The total on your bill is not forty dollars.", "not"),
        ("The total on your bill is forty dollars and ten cents.", "dollars"),
        ("The total on your bill is", "is"),
        ("You owe forty dollars.", "You"),
    ],
)
async def test_the_sound_stops_before_the_model_departs(said, unheard):
    words, whole = await heard("The total on your bill is forty dollars.", said)
    assert not whole and unheard not in words.split()
