"""Which answers are heard a second time, and what may come of it."""

import asyncio

import pytest

from audio.hearing.expectations import Expectations
from audio.hearing.review import Review
from holdless.language.awaited import Awaited
from holdless.language.details import Detail
from holdless.language.hearing import word_lists
from tests.audio.hearing.ear import Scripted, listening, silence, voice

NAME = Awaited("Who is calling?", Detail("name"))
EMAIL = Awaited("Where shall I send it?", Detail("email"))
READ_BACK = Awaited("Shall I pay $300?", confirmation=True)


class Again:
    """Finds a text the likelier the more of `said` it has, word for word."""

    def __init__(self, *guesses, said=""):
        self._guesses, self._said, self.asked = guesses, said.split(), 0

    async def guesses(self, example, words=()):
        self.asked += 1
        return list(self._guesses)

    async def scores(self, texts, said_before=""):
        self.asked += 1
        return [-5 * sum(word not in text.split() for word in self._said) for text in texts]

    def rarity(self, words):
        return len(words)


async def reviewed(text, awaited, again, language="en", seconds=60):
    return await Review(again, awaited, word_lists(language), language).of(text, seconds)


@pytest.mark.parametrize(
    ("heard", "said"),
    [
        ("San Patel, that's S-A-M-P-E-T-E-L.", "Sam Patel, that's S-A-M, P-A-T-E-L."),
        ("Daniel Voss, that's R-O-S-S.", "Daniel Voss, that's V-O-S-S."),
        ("Ruth Kella. That's our U-T-H-K-E-L-L-E-R.", "Ruth Keller. That's R-U-T-H, K-E-L-L-E-R."),
        ("Victor Lang, Vi-C-T-O-R-L-A-M-G, thanks.", "Victor Lang, V-I-C-T-O-R, L-A-N-G, thanks."),
        ("Ian McKay, that's N-C-K-A-Y.", "Ian McKay, that's M-C-K-A-Y."),
    ],
)
async def test_one_name_accounts_for_the_words_and_the_letters(heard, said):
    assert await reviewed(heard, NAME, Again(heard, said=said)) == said


async def test_letters_are_never_changed_in_a_way_that_a_read_back_would_hide():
    heard, likelier = "Jo Smith, S-M-Y-T-H.", "Jo Smith, S-M-I-T-H."
    assert await reviewed(heard, NAME, Again(heard, said=likelier)) == "Jo Smyth, S-M-Y-T-H."


@pytest.mark.parametrize(
    ("heard", "guesses", "wanted"),
    [
        ("No, it's an ADI-A at gmail.com.", ["No, it's N-A-D-I-A at gmail.com."], 0),
        ("No, the postcode is M145.", ["The postcode is N7 6QD.", "Yes."], None),
        ("No, it's Jo at gmail.com.", ["K-I-M dot V-U-Y-3-8, at gmail dot com.", "Yes."], None),
    ],
)
async def test_a_correction_becomes_the_first_guess_that_has_a_value(heard, guesses, wanted):
    text = await reviewed(heard, READ_BACK, Again(*guesses))
    assert text == (heard if wanted is None else guesses[wanted])


@pytest.mark.parametrize(
    ("heard", "guess", "said"),
    [
        ("Fiona Backster, F-I-O-N-A-V-A-X-T-E-R.", "", "Fiona Baxter, F-I-O-N-A, B-A-X-T-E-R."),
        (
            "No, the name is E and L, that's I, A, N, B, E, L, L.",
            "",
            "No, the name is Ian Bell, that's I-A-N, B-E-L-L.",
        ),
        ("No, the name is spelled H-A-L-W-A-R-D.", "", "No, the name is spelled H-A-L-W-A-R-D."),
        ("Ben Fork, that's B-E-N-T-H-O-R-T-E.", "", "Ben Thorpe, that's B-E-N, T-H-O-R-P-E."),
        (
            "No, it's L, I, and dot W, you at example dot com.",
            "No, it's L-I-M dot W-U at example dot com.",
            "No, it's L-I-N dot W-U at example dot com.",
        ),
        ("No, the postcode is M145, Dp.", "No, M14 5TP.", "No, the postcode is M14 5TP."),
        (
            "No, the email addresses J-O-Y-A-D example.talk",
            "No, the email address is J-O-Y at example dot org.",
            "No, the email address is J-O-Y at example dot org.",
        ),
        (
            "No, it's B-E-M dot H-O-L-T at gmail dot com. And make it Friday.",
            "",
            "No, it's B-E-N dot H-O-L-T at gmail dot com. And make it Friday.",
        ),
    ],
)
async def test_a_spelling_is_mended_by_a_guess_or_by_a_listed_name(heard, guess, said):
    assert await reviewed(heard, READ_BACK, Again(guess or heard, said=said)) == said


async def test_a_rare_name_that_is_clearly_spelled_stays():
    heard = "No, it's V-E-M-U at gmail dot com."
    assert await reviewed(heard, READ_BACK, Again(heard, said=f"{heard} " * 2)) == heard


@pytest.mark.parametrize(
    ("read_back", "heard", "meant"),
    [
        ("Shall I send it to M 1 4, 5 D P?", "No, the postcode is M14 5DP.", "5TP."),
        ("Is it xsq@aol.com, spelled X-S-Q?", "No, it's X-S-Q at aol dot com.", "X-F-Q"),
    ],
)
async def test_a_value_that_was_refused_is_not_heard_again(read_back, heard, meant):
    call, asked = Expectations({}, "en"), Awaited(read_back, confirmation=True)
    assert meant in await reviewed(heard, call.of(asked), Again(heard, said=meant))


def test_a_read_back_is_remembered_only_until_one_is_agreed_to():
    call = Expectations({}, "en")
    call.note(READ_BACK, "No, that's wrong.")
    assert call.of(EMAIL).read_backs == (READ_BACK.question,)
    call.note(READ_BACK, "Yes.")
    assert call.of(EMAIL).read_backs == ()


async def test_now_at_a_read_back_is_no_unless_the_sound_is_clear():
    assert await reviewed("Now only 200.", READ_BACK, Again(said="only")) == "No, only 200."
    assert await reviewed("Now only 200.", READ_BACK, Again(said="Now")) == "Now only 200."


@pytest.mark.parametrize(
    ("text", "awaited"),
    [
        ("Book San Patel, S-A-M, for Friday.", Awaited("How can I help you?")),
        ("Book San Patel, S-A-M, for Friday.", Awaited()),
        ("Sam Patel.", NAME),
        ("Sam Patel, P-A-T-E-L.", NAME),
        ("Jo dot Lee at gmail dot com.", EMAIL),
        ("J-O dot L-E-E at", EMAIL),
        ("Yes, please.", READ_BACK),
        ("Now, what is my balance?", READ_BACK),
        ("Now.", Awaited("Shall I pay it now?", confirmation=True)),
        ("Now.", Awaited("When?")),
    ],
)
async def test_other_turns_do_not_wait_for_a_second_hearing(text, awaited):
    again = Again("Something else.")
    assert await reviewed(text, awaited, again) == text
    assert not again.asked


async def test_the_first_transcript_stands_if_the_second_is_late_or_fails():
    class Late(Again):
        async def guesses(self, example, words=()):
            await asyncio.Event().wait()

    class Broken(Again):
        async def guesses(self, example, words=()):
            raise RuntimeError

    text = "San Patel, S-A-M."
    assert await reviewed(text, NAME, Late(), seconds=0) == text
    assert await reviewed(text, NAME, Broken()) == text


async def test_the_turn_and_its_draft_have_the_second_hearing():
    class Careful(Scripted):
        def hear_again(self, sound):
            return Again(said="No,")

    async with listening(Careful("Now only 200.")) as ear:
        ear.listener.expect(READ_BACK)
        await ear.hear(silence(0.3), voice(), silence(3))
    assert ear.turns == ear.drafts == ["No, only 200."]
