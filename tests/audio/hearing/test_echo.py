import numpy as np
import pytest

from audio.hearing.types import Glimpse, VoiceStarted
from audio.resample import resample, to_samples
from audio.sound import Sound
from benchmarks.understanding.feed import by_phone
from tests.audio.hearing.ear import Scripted, joined, listening, louder, mixed, silence, voice

AGENT = joined(voice(2, "agent.", gain=6), silence(0.3), voice(1.7, "agent again.", gain=6))


def echo_of(sound, decibels=-20, delay=0.2):
    return by_phone(joined(silence(delay), louder(sound, decibels), silence(1)))


def in_a_room(sound):
    response = np.random.default_rng(1).normal(0, 1, 800) * np.exp(-np.arange(800) / 150)
    return Sound(to_samples(np.convolve(sound.samples, response / np.linalg.norm(response))), 8000)


@pytest.mark.parametrize(
    "echo",
    [
        echo_of(AGENT),
        echo_of(AGENT, -30, 0.05),
        echo_of(AGENT, -10, 0.6),
        echo_of(AGENT, -3),
        echo_of(in_a_room(AGENT)),
    ],
)
async def test_the_agents_own_voice_is_not_the_callers(echo):
    async with listening(Scripted("Your balance is low.")) as ear:
        ear.listener.playing(resample(AGENT, 24000))
        await ear.hear(echo, step=0.5)
    assert ear.kinds == []


async def test_echo_that_begins_in_mid_call_is_not_the_caller():
    async with listening(Scripted("Your balance is low.")) as ear:
        ear.listener.playing(AGENT)
        ear.listener.playing(AGENT)
        await ear.hear(silence(AGENT.seconds), echo_of(AGENT), step=0.5)
    assert ear.kinds == []


async def test_echo_whose_delay_slips_is_not_the_caller():
    echo = echo_of(AGENT).samples
    async with listening(Scripted("Your balance is low.")) as ear:
        ear.listener.playing(AGENT)
        await ear.hear(Sound(np.r_[echo[:9600], echo[9760:]], 8000), step=0.5)
    assert ear.kinds == []


@pytest.mark.parametrize("gain", [0, -14])
async def test_a_caller_is_heard_over_the_echo_and_without_it(gain):
    recogniser = Scripted("Stop.")
    async with listening(recogniser) as ear:
        ear.listener.playing(AGENT)
        await ear.hear(
            mixed(echo_of(AGENT), joined(silence(1.5), voice(0.4, gain=gain))), step=0.04
        )
    assert ear.turns == ["Stop."]
    assert ear.time_of(VoiceStarted) < 1.75
    assert np.count_nonzero(recogniser.sounds[-1].samples) < 0.6 * 8000


async def test_a_quiet_caller_can_interrupt_on_a_line_with_no_echo():
    async with listening(Scripted("Stop.")) as ear:
        ear.listener.playing(AGENT)
        await ear.hear(silence(1), voice(0.4, gain=-22), silence(0.5), step=0.1)
    assert ear.turns == ["Stop."]


async def test_a_yes_over_the_last_word_of_a_question_is_a_turn():
    async with listening(Scripted("Yes.")) as ear:
        ear.listener.playing(AGENT)
        await ear.hear(mixed(echo_of(AGENT), joined(silence(3.85), voice(0.2))), step=0.1)
    assert ear.turns == ["Yes."]


async def test_audio_that_was_cleared_masks_nothing():
    async with listening(Scripted("Stop.")) as ear:
        ear.listener.playing(AGENT)
        await ear.hear(Sound(echo_of(AGENT).samples[:12000], 8000), step=0.1)
        ear.listener.playback_cleared()
        await ear.hear(silence(0.8), voice(0.4, gain=-22), silence(0.5), step=0.1)
    assert ear.turns == ["Stop."]


async def test_speech_over_the_agent_is_glimpsed_once_and_other_speech_is_not():
    recogniser = Scripted("Stop", "Stop talking.", "Go on.")
    async with listening(recogniser) as ear:
        ear.listener.playing(AGENT)
        await ear.hear(silence(1), voice(0.4), step=0.1)
        await ear.until(Glimpse)
        ear.listener.playback_cleared()
        await ear.hear(voice(0.4), silence(1), voice(0.8), silence(0.5), step=0.1)
    assert ear.of(Glimpse) == [Glimpse("Stop")]
    assert ear.turns == ["Stop talking.", "Go on."]
