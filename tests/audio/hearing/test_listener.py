import asyncio
import zlib

import numpy as np
import pytest

from audio.errors import AudioError
from audio.hearing.types import (
    Draft,
    HearingFailed,
    NothingHeard,
    TurnEnded,
    VoicePaused,
    VoiceResumed,
    VoiceStarted,
)
from audio.resample import to_samples
from audio.sound import Sound
from benchmarks.understanding.feed import by_phone
from holdless.language.awaited import Awaited
from tests.audio.hearing.ear import Ear, Scripted, joined, listening, mixed, silence, voice

REQUEST = "What is my balance?"
TIME = np.arange(16000) / 8000


def tones(*frequencies, on=1.0, every=1.0):
    wave = sum(np.sin(2 * np.pi * hertz * TIME) for hertz in frequencies) / len(frequencies)
    return Sound(to_samples(9000 * wave * (TIME % every < on)), 8000)


def hiss(loudness, seconds=2):
    return Sound(to_samples(np.random.default_rng(0).normal(0, loudness, 8000 * seconds)), 8000)


@pytest.mark.parametrize("text", [REQUEST, "what is my balance", "Stop.", "yes"])
async def test_a_finished_request_is_read_at_once_and_ends_soon(text):
    async with listening(Scripted(text)) as ear:
        await ear.hear(silence(0.5), voice(1), silence(0.5))
    assert ear.kinds == [VoiceStarted, VoicePaused, Draft, TurnEnded]
    started, turn = ear.of(VoiceStarted)[0], ear.of(TurnEnded)[0]
    assert ear.time_of(VoiceStarted) <= 0.66
    assert ear.time_of(VoiceStarted) - started.ago == pytest.approx(0.5, abs=0.03)
    assert ear.time_of(Draft) == pytest.approx(1.6, abs=0.021)
    assert ear.time_of(TurnEnded) == pytest.approx(1.74, abs=0.021)
    assert (turn.text, turn.silence) == (text, pytest.approx(0.24, abs=0.021))


@pytest.mark.parametrize(("after", "requests", "heard"), [(0.1, 1, 1.36), (0.04, 2, 1.3)])
async def test_a_head_start_costs_a_request_at_each_gap_and_changes_no_event(
    after, requests, heard
):
    recogniser = Scripted(lambda sound: REQUEST if sound.seconds > 1 else "What is")
    async with listening(recogniser, transcribe_after=after) as ear:
        await ear.hear(voice(0.6), silence(0.06), voice(0.6), silence(0.5))
    assert ear.kinds == [VoiceStarted, VoicePaused, Draft, TurnEnded]
    assert ear.turns == [REQUEST]
    assert len(recogniser.sounds) == requests
    assert recogniser.sounds[-1].seconds == pytest.approx(heard, abs=0.021)


async def test_a_reading_is_void_once_the_caller_goes_on():
    first = asyncio.Event()
    async with listening(Scripted(first, REQUEST)) as ear:
        await ear.hear(voice(0.6), silence(0.3), wait=False)
        await ear.until(VoicePaused)
        await ear.hear(voice(0.2), wait=False)
        await ear.until(VoiceResumed)
        first.set()
        await ear.hear(silence(0.4))
    assert ear.drafts == ear.turns == [REQUEST]


@pytest.mark.parametrize(
    "drafts",
    [("I lost my", "I lost my card."), ("4111", "4111 2222", "4111 2222 3333")],
)
async def test_long_gaps_after_unfinished_words_stay_in_one_turn(drafts):
    recogniser = Scripted(*drafts)
    async with listening(recogniser) as ear:
        await ear.hear(*[voice(0.8), silence(1.3)] * len(drafts), silence(1), step=0.1)
    assert ear.turns == [drafts[-1]]
    assert len(ear.of(VoiceResumed)) == len(drafts) - 1
    assert 0.8 * len(drafts) < recogniser.sounds[-1].seconds < 1.4 * len(drafts)


async def test_a_question_makes_a_fragment_a_whole_turn():
    async with listening(Scripted("The debit.")) as ear:
        ear.listener.expect(Awaited("Which card is it?"))
        await ear.hear(voice(0.5), silence(0.3), step=0.1)
    assert ear.turns == ["The debit."]


@pytest.mark.parametrize("gain", [-30, 0, 15])
async def test_a_word_of_200_ms_is_a_turn_at_any_loudness(gain):
    async with listening(Scripted("Yes.")) as ear:
        await ear.hear(silence(0.3), by_phone(voice(0.2, gain=gain)), silence(0.6), step=0.1)
    assert ear.turns == ["Yes."]


async def test_a_turn_ends_on_a_noisy_line():
    async with listening(Scripted(REQUEST)) as ear:
        await ear.hear(mixed(joined(silence(1), voice(1)), hiss(800, 3)), step=0.1)
    assert ear.kinds == [VoiceStarted, VoicePaused, Draft, TurnEnded]
    assert ear.time_of(TurnEnded) < 2.55


@pytest.mark.parametrize("text", ["", " . ", "[coughing]", "Thanks for watching!"])
async def test_a_mumble_is_no_turn(text):
    async with listening(Scripted(text)) as ear:
        await ear.hear(voice(0.6), silence(1), step=0.1)
    assert ear.kinds == [VoiceStarted, VoicePaused, NothingHeard]
    assert ear.of(NothingHeard)[0].seconds == pytest.approx(0.6, abs=0.1)


NOISES = {
    "silence": silence(2),
    "hiss": hiss(2000),
    "hum": tones(*range(60, 1000, 60)),
    "keys": joined(tones(697, 1209, on=0.1, every=0.2), tones(941, 1336, on=0.3, every=0.5)),
    "ringing": tones(440, 480),
    "music": joined(
        *(tones(hertz, 2 * hertz, 1.5 * hertz, on=0.4, every=0.5) for hertz in (220, 294))
    ),
}


@pytest.mark.parametrize("name", NOISES)
async def test_noise_is_not_even_a_voice(name):
    recogniser = Scripted("Thank you.")
    async with listening(recogniser) as ear:
        await ear.hear(silence(0.3), by_phone(NOISES[name]), silence(1), step=0.5)
    assert ear.kinds == recogniser.sounds == []


async def test_every_rate_and_chunk_size_gives_the_same_turns():
    call = joined(silence(0.3), voice(0.9), silence(0.9), voice(0.4, "again."), silence(0.9))
    heard = []
    for rate, sound, step in [
        (8000, by_phone(call), 0.02),
        (48000, call, 0.037),
        (44100, call, 0.1),
    ]:
        async with listening(Scripted(REQUEST), rate=rate) as ear:
            await ear.hear(sound, step=step)
        heard.append((ear.kinds, [turn.sound.seconds for turn in ear.of(TurnEnded)]))
    for kinds, lengths in heard:
        assert kinds == [VoiceStarted, VoicePaused, Draft, TurnEnded] * 2
        assert lengths == pytest.approx(heard[0][1], abs=0.11)


async def test_audio_sent_all_at_once_gives_the_same_turns():
    async with listening(Scripted(REQUEST, "Stop.")) as ear:
        await ear.hear(joined(*[voice(0.6), silence(1)] * 2), step=10)
    assert ear.turns == [REQUEST, "Stop."]


async def test_each_of_many_callers_is_heard_as_if_alone():
    def fingerprint(sound):
        return f"It is {zlib.crc32(sound.samples)} in all."

    calls = [joined(silence(n / 50), voice(0.5 + n / 40, f"{n}."), silence(0.6)) for n in range(20)]
    async with listening(Scripted(fingerprint)) as first:
        alone, together = ([Ear(first.hearing) for _ in calls] for _ in range(2))
        for ear, call in zip(alone, calls, strict=True):
            await ear.hear(call, step=0.3)
        await asyncio.gather(
            *(ear.hear(c, step=0.3) for ear, c in zip(together, calls, strict=True))
        )
    assert [ear.turns for ear in together] == [ear.turns for ear in alone]
    assert len({text for ear in alone for text in ear.turns}) == 20


@pytest.mark.parametrize("breath", [0, 0.5])
async def test_a_long_speech_is_read_in_parts_and_none_is_lost(breath):
    def loud_samples(sound):
        return int((np.abs(sound.samples) > 500).sum())

    recogniser = Scripted(lambda sound: f"{loud_samples(sound)} and")
    speech = joined(*[voice(4.5), silence(breath)] * 10)
    async with listening(recogniser) as ear:
        await ear.hear(speech, silence(2), step=0.25)
    [turn] = ear.turns
    assert sum(int(word) for word in turn.split()[::2]) == loud_samples(speech)
    assert max(sound.seconds for sound in recogniser.sounds) <= 21


async def test_audio_that_stops_coming_is_silence():
    now = [0.0]
    async with listening(Scripted(REQUEST), clock=lambda: now[0]) as ear:
        await ear.hear(voice(0.6), step=0.1)
        now[0] += 0.5
        assert (await ear.until(TurnEnded)).silence == pytest.approx(0.5, abs=0.03)


async def test_manual_turns_end_only_when_told_and_in_order():
    async with listening(Scripted("Hello.", REQUEST, "Stop."), manual_turns=True) as ear:
        await ear.hear(voice(0.5), silence(3), step=0.5)
        assert not ear.turns
        for _ in range(2):
            await ear.hear(voice(0.5), step=1, wait=False)
            ear.listener.end_turn()
        ear.listener.end_turn()
        await ear.until(NothingHeard)
    assert ear.turns == [REQUEST, "Stop."]
    assert ear.kinds[-1] is NothingHeard


async def test_a_discarded_turn_has_no_closing_event():
    async with listening(Scripted(REQUEST)) as ear:
        await ear.hear(voice(0.5), step=0.1)
        ear.listener.discard()
        await ear.hear(silence(2), step=0.5)
    assert ear.kinds == [VoiceStarted]


async def test_a_failed_turn_is_reported_and_the_next_is_heard():
    down = AudioError("It is down.")
    async with listening(Scripted(down, down, REQUEST)) as ear:
        await ear.hear(*[voice(0.5), silence(1)] * 2, step=0.1)
    assert ear.of(HearingFailed) == [HearingFailed("It is down.")]
    assert ear.turns == [REQUEST]


async def test_a_handler_that_raises_harms_no_other_call():
    async with listening(Scripted(REQUEST)) as ear:
        broken = ear.hearing.listen(8000, lambda event: 1 / 0)
        broken.hear(voice(1).samples)
        await ear.hear(voice(0.5), silence(0.5), step=0.1)
        await broken.aclose()
    assert ear.turns == [REQUEST]


async def test_closing_in_mid_turn_leaves_no_task():
    before = asyncio.all_tasks()
    async with listening(Scripted(asyncio.Event())) as ear:
        await ear.hear(voice(0.5), silence(0.2), wait=False)
        await ear.until(VoicePaused)
    if left := asyncio.all_tasks() - before:
        await asyncio.wait(left, timeout=10)
    assert asyncio.all_tasks() == before
    assert ear.kinds == [VoiceStarted, VoicePaused]
