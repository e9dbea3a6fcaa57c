"""A short answer that fits nothing, weighed against what was expected.

The scores are log probabilities, of the size that Whisper gives.
"""

from pathlib import Path

import pytest

import configs
from audio.hearing.expectations import Expectations
from audio.hearing.review import Review
from gateway.runtime.choices import choices_of
from gateway.service.loader import load_service
from holdless.language.awaited import Awaited
from holdless.language.consent import Verdict, read_consent
from holdless.language.details import Detail
from holdless.language.hearing import word_lists
from tests.audio.hearing.ear import Scripted, listening, silence, voice

SHOW = Awaited("Which show is it, Hamlet, Cabaret or Cinderella?")
SEAT = Awaited("Would you like the orchestra or the balcony?")
TASK = Awaited("Would you like me to move your booking to another day, or cancel your booking?")
COUNT = Awaited("How many tickets would you like?")
DAY = Awaited("Which day?", Detail("date"))
READ_BACK = Awaited("Shall I pay $300?", confirmation=True)
WAS_IT_YES = Awaited("Was that a yes?", confirmation=True)


class Sound:
    """The first transcript scores -2, and a text that is not listed -20."""

    def __init__(self, heard, others, own=-2):
        self._scores, self._others, self.asked = {heard: own, **others}, others, 0

    async def guesses(self, example, words=()):
        self.asked += 1
        return sorted(self._others, key=self._others.get, reverse=True)

    async def scores(self, texts, said_before=""):
        self.asked += 1
        return [self._scores.get(text, -20) for text in texts]


async def reviewed(heard, awaited, sound):
    awaited = Expectations({}, "en").of(awaited)
    return await Review(sound, awaited, word_lists("en"), "en").of(heard, 60)


@pytest.mark.parametrize(
    ("awaited", "options"),
    [
        (SHOW, "Hamlet, Cabaret, Cinderella"),
        (SEAT, "orchestra, balcony"),
        (TASK, "move my booking, cancel my booking"),
        (Awaited("Which size: small, medium or extra large?"), "small, medium, extra large"),
        (Awaited("Checking or savings?"), "Checking, savings"),
        (Awaited("Do you mean 9:00 or 10:30?"), ""),
        (Awaited("What is your name or initial?", Detail("name")), ""),
        (COUNT, ""),
    ],
)
def test_the_options_of_a_question(awaited, options):
    assert ", ".join(each[0] for each in Expectations({}, "en").of(awaited).options) == options


def test_a_service_knows_the_choices_that_its_question_does_not_list():
    bank = load_service(Path(configs.__file__).with_name("bank"))
    call = Expectations(choices_of(bank.catalog), "en")
    assert ("water",) in call.of(Awaited("Which bill would you like to pay in full?")).options
    assert not call.of(Awaited("How much would you like to pay?")).options


@pytest.mark.parametrize(
    ("awaited", "heard", "said"),
    [
        (SHOW, "Aparri.", "Cabaret."),
        (SHOW, "A parry.", "Cabaret."),
        (SEAT, "The Balkan, please.", "The balcony please."),
        (Awaited("Which bill: water or credit card?"), "The washer bill.", "The water bill."),
        (TASK, "Leave my booking.", "Move my booking."),
        (COUNT, "Free.", "Three."),
        (DAY, "Thirsty.", "Thursday."),
    ],
)
async def test_an_expected_answer_is_taken_only_if_the_sound_nearly_fits_it(awaited, heard, said):
    assert await reviewed(heard, awaited, Sound(heard, {said: -5})) == said
    assert await reviewed(heard, awaited, Sound(heard, {said: -13})) == heard


@pytest.mark.parametrize(
    ("awaited", "heard"),
    [
        (SHOW, "Hamlet, please."),
        (SHOW, "No."),
        (SHOW, "Hold on."),
        (SEAT, "What's the difference in price?"),
        (SEAT, "Whichever is nearer to the way out, I think."),
        (TASK, "Cancel it."),
        (COUNT, "Three."),
        (COUNT, "Operator."),
        (DAY, "Friday."),
        (Awaited("How can I help?"), "Aparri."),
        *(
            (WAS_IT_YES, each)
            for each in ("Yes.", "No.", "Wait.", "Um.", "Thank you.", "Not yet.", "50.")
        ),
    ],
)
async def test_an_answer_that_makes_sense_does_not_wait(awaited, heard):
    sound = Sound(heard, {"Yes.": -2})
    assert await reviewed(heard, awaited, sound) == heard
    assert not sound.asked


@pytest.mark.parametrize(
    ("heard", "wanted"), [("9 " * 29 + "9", "9999."), ("19992.", "1992."), ("12345.", "12345.")]
)
async def test_a_repeated_digit_that_was_miscounted(heard, wanted):
    pin = Awaited("What is your PIN?", Detail("digits", 4))
    assert await reviewed(heard, pin, Sound(heard, {wanted: -3})) == wanted
    assert await reviewed(heard, pin, Sound(heard, {})) == heard


async def test_a_noise_becomes_no_answer():
    assert await reviewed("Music", COUNT, Sound("Music", {"One.": -8}, own=-5.5)) == "Music"


async def test_a_phone_number_with_one_five_too_many():
    heard, said = "It's 415 5555 0188.", "It's 415 555 0188."
    asked = Awaited("What is your number?", Detail("phone"))
    assert await reviewed(heard, asked, Sound(heard, {said: -3})) == said


async def test_what_only_sounds_like_a_yes_approves_nothing_until_it_is_asked_about():
    sound = Sound("Yet.", {"Yes.": -3})
    doubtful = await reviewed("Yet.", READ_BACK, sound)
    assert read_consent(doubtful, READ_BACK.question, "en").verdict is Verdict.UNCLEAR
    assert await reviewed("Yet.", WAS_IT_YES, sound) == "Yes."


@pytest.mark.parametrize(
    "scores", [{"Yes.": -3, "No.": -2.5}, {"Yes.": -3, "Nope.": -5}, {"Yes.": -5}, {"Yes.": -9}]
)
async def test_a_sound_that_may_be_something_else_is_never_a_yes(scores):
    text = await reviewed("Note.", WAS_IT_YES, Sound("Note.", scores))
    assert read_consent(text, READ_BACK.question, "en").verdict is not Verdict.YES


@pytest.mark.parametrize(
    ("heard", "refusal"),
    [
        ("Pay, send it.", "No, don't send it."),
        ("Do it.", "Don't do it."),
        ("Please send it.", "Don't send it."),
    ],
)
async def test_an_order_that_may_have_been_a_refusal_is_asked_about(heard, refusal):
    doubtful = await reviewed(heard, READ_BACK, Sound(heard, {refusal: -5}))
    assert read_consent(doubtful, READ_BACK.question, "en").verdict is not Verdict.YES
    assert await reviewed(heard, READ_BACK, Sound(heard, {refusal: -12})) == heard


async def test_a_call_hears_the_option():
    class Careful(Scripted):
        def hear_again(self, sound):
            return Sound("Aparri.", {"Cabaret.": -3})

    async with listening(Careful("Aparri.")) as ear:
        ear.listener.expect(SHOW)
        await ear.hear(silence(0.3), voice(), silence(3))
    assert ear.turns == ["Cabaret."]
