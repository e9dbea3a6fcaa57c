"""Turns whose end, and whose transcription, follow what was asked."""

import pytest

from audio.hearing.recogniser import Transcript
from audio.hearing.types import TurnEnded
from holdless.language.awaited import Awaited
from holdless.language.details import Detail
from tests.audio.hearing.ear import Scripted, listening, silence, voice

PIN = Awaited("What is your PIN?", Detail("digits", 4))
EMAIL = Awaited("Where shall I send it?", Detail("email"))
NAME = Awaited("Who is calling?", Detail("name"))
TIME = Awaited("Which would suit you?", Detail("time"), "I have 9:00 AM and 10:30 AM.")


@pytest.mark.parametrize(
    ("awaited", "pieces"),
    [
        (EMAIL, "Jo.| Dot Lee.| At example.| Dot com."),
        (Awaited("What's your email address?"), "It's Jo Lee| at example| dot co| dot uk"),
        (Awaited(), "My email is Jo| dot Lee| at example.com."),
        (Awaited("What is your address?"), "29 Main Street.| Forest Ranch.| Oregon."),
        (Awaited(), "I live at 29 Main Street.| Forest Ranch."),
        (Awaited(), "29 Main Street.| Forest Ranch."),
        (Awaited(), "R.| U.| I.| Z."),
        (Awaited("How do you spell that?"), "Why?| O.| You.| N, G."),
        (NAME, "Ruiz, R.| U.| I.| Z."),
        (Awaited(), "The name is Dana, D-A.| N-A."),
        (Awaited("When were you born?"), "The second of May.| 1980."),
        (Awaited("What is your postcode?"), "SW9.| 8PQ."),
    ],
)
async def test_dictation_with_long_gaps_is_one_turn(awaited, pieces):
    pieces = pieces.split("|")
    drafts = ["".join(pieces[: n + 1]) for n in range(len(pieces))]
    async with listening(Scripted(*drafts)) as ear:
        ear.listener.expect(awaited)
        await ear.hear(*[voice(0.4), silence(1.2)] * len(pieces), silence(1.5), step=0.2)
    assert ear.turns == drafts[-1:]


@pytest.mark.parametrize(
    ("awaited", "text", "wait"),
    [
        (PIN, "Two four six eight.", 0.24),
        (PIN, "246", 2.56),
        (PIN, "Never mind.", 0.24),
        (PIN, "Why do you need it?", 0.24),
        (Awaited("What is the 6-digit code?"), "246 801", 0.24),
        (Awaited("Do you have your PIN or your 6-digit code?"), "246 801", 1.7),
        (Awaited("What is your date of birth?"), "2 May 1980", 0.24),
        (Awaited("What is your phone number?"), "415 555 0142", 0.24),
        (EMAIL, "jo.lee@example.com", 0.24),
        (EMAIL, "I don't have one.", 0.24),
        (NAME, "Ana Ruiz.", 0.24),
        (TIME, "10.30", 0.7),
        (Awaited("Shall I send it to your address?"), "Yes, that would be great.", 0.24),
        (Awaited("Shall I change your address?", confirmation=True), "Use my work address.", 0.24),
        (Awaited(), "Book it for nine a.m.", 0.24),
        (Awaited(), "Book it for nine on the dot.", 0.24),
        (Awaited(), "Does it work in the U.S.?", 0.24),
    ],
)
async def test_an_answer_is_waited_for_only_while_it_may_be_unfinished(awaited, text, wait):
    async with listening(Scripted(text)) as ear:
        ear.listener.expect(awaited)
        await ear.hear(voice(0.4), silence(3), step=0.1)
    assert ear.of(TurnEnded)[0].silence == pytest.approx(wait, abs=0.1)


@pytest.mark.parametrize(
    ("language", "question", "detail"),
    [
        ("es", "¿Cuál es su correo electrónico?", Detail("email")),
        ("fr", "Quel est votre code à quatre chiffres ?", Detail("digits", 4)),
        ("de", "Wie lautet Ihre Postleitzahl?", Detail("postcode")),
        ("it", "Qual è la sua data di nascita?", Detail("birth_date")),
        ("pt", "Qual é o seu telefone?", Detail("phone")),
        ("en", "What are your date of birth and postcode?", None),
        ("en", "Which card is it?", None),
    ],
)
def test_a_question_that_names_one_detail_awaits_it(language, question, detail):
    assert Awaited(question).likely_detail(language) == detail


class Suggestible(Scripted):
    takes_hints = True

    def __init__(self, hinted, plain):
        super().__init__(plain)
        self.hinted, self.prompts = hinted, []

    async def transcribe_answer(self, sound, hint):
        self.prompts.append(hint.prompt)
        return Transcript(self.hinted(hint))


async def heard(awaited, recogniser):
    async with listening(recogniser) as ear:
        ear.listener.expect(awaited)
        await ear.hear(voice(2), silence(3), step=0.5)
    return ear.turns


async def test_the_recogniser_is_told_the_question_and_what_was_offered():
    recogniser = Suggestible(lambda hint: "10:30", "Then dirty.")
    assert await heard(TIME, recogniser) == ["10:30"]
    assert recogniser.prompts[0].startswith("I have 9:00 AM and 10:30 AM. Which would suit you.")


@pytest.mark.parametrize("recital", [lambda hint: hint.prompt, lambda hint: hint.example[-8:]])
async def test_a_hint_that_comes_back_is_not_the_callers_answer(recital):
    assert await heard(PIN, Suggestible(recital, "")) == []


@pytest.mark.parametrize(
    "awaited", [Awaited("Shall I pay $50?", confirmation=True), Awaited("How can I help?")]
)
async def test_a_read_back_or_an_open_question_gives_no_hint(awaited):
    assert await heard(awaited, Suggestible(lambda hint: "Yes.", "No.")) == ["No."]
