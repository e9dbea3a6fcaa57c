"""Audio that waits whenever the listener allows it gives the same events, as soon."""

import pytest

from audio.hearing.types import REST_SECONDS, Draft, TurnEnded, VoicePaused, VoiceStarted
from audio.sound import Sound
from tests.audio.hearing.ear import Scripted, joined, listening, silence, voice


async def hear(sound, *, rests):
    """Also returns the number of times that the listener was woken."""
    async with listening(Scripted("What is my balance?")) as ear:
        paces, samples, wakes = [False], sound.samples, 0
        ear.listener.watch_pace(paces.append)
        while len(samples):
            step = REST_SECONDS if rests and paces[-1] else 0.02
            size = round(step * sound.rate)
            await ear.hear(Sound(samples[:size], sound.rate), step=step)
            samples, wakes = samples[size:], wakes + 1
    return ear, wakes


@pytest.mark.parametrize("lead", [1.0, 1.02, 1.04])
@pytest.mark.parametrize("length", [0.6, 0.62, 0.64])
async def test_rests_delay_neither_the_start_of_a_turn_nor_its_end(lead, length):
    sound = joined(silence(lead), voice(length), silence(1))
    prompt, frames = await hear(sound, rests=False)
    rested, wakes = await hear(sound, rests=True)
    assert rested.kinds == prompt.kinds == [VoiceStarted, VoicePaused, Draft, TurnEnded]
    for kind in prompt.kinds:
        assert rested.time_of(kind) == pytest.approx(prompt.time_of(kind))
    assert wakes < frames / 2
