"""A television behind the caller, and callers who are only quiet."""

import numpy as np
import pytest

from audio.hearing import listener
from audio.hearing.frames import frames_in
from audio.hearing.types import TurnEnded, VoiceStarted
from audio.sound import Sound
from tests.audio.hearing.ear import Scripted, joined, listening, mixed, silence, voice

REQUEST = "What is my balance?"
GREETING = voice(2, "agent.", gain=6)


def television(seconds, gain):
    sentences = [joined(voice(1.7, f"news {n}", gain), silence(0.3)) for n in range(seconds // 2)]
    return joined(*sentences)


def seconds_of_sound(sound):
    return np.count_nonzero(sound.samples) / sound.rate


@pytest.mark.parametrize(("caller", "below"), [(6, 15), (0, 20), (-12, 15)])
async def test_a_television_starts_no_turn_and_keeps_none_open(caller, below):
    speech = joined(silence(4), voice(1, gain=caller), silence(3), voice(0.3, gain=caller))
    async with listening(Scripted(REQUEST, "Yes.")) as ear:
        ear.listener.playing(GREETING)
        await ear.hear(mixed(speech, television(12, caller - below)), step=0.2)
    assert ear.turns == [REQUEST, "Yes."]
    starts = [at for at, event in ear.timed if isinstance(event, VoiceStarted)]
    ends = [at for at, event in ear.timed if isinstance(event, TurnEnded)]
    assert starts == pytest.approx([4.2, 8.2], abs=0.21)
    assert ends == pytest.approx([5.5, 8.8], abs=0.21)
    assert seconds_of_sound(ear.of(TurnEnded)[0].sound) < 1.6


async def test_a_television_that_comes_on_later_is_cut_out_of_the_turn():
    speech = joined(silence(3), voice(1), silence(4), voice(1))
    recogniser = Scripted(REQUEST)
    async with listening(recogniser) as ear:
        await ear.hear(mixed(speech, joined(silence(1.5), voice(10, "news", -18))), step=0.2)
    assert [round(turn.sound.seconds) for turn in ear.of(TurnEnded)] == [1, 2]
    assert len(ear.of(VoiceStarted)) == 2


@pytest.mark.parametrize("seconds", [0.4, 4])
async def test_a_quiet_caller_who_speaks_at_once_is_heard_whole_and_then_promptly(seconds):
    async with listening(Scripted(REQUEST)) as ear:
        ear.listener.playing(voice(0.6, "agent.", gain=-12))
        await ear.hear(voice(seconds, gain=-15), silence(3), step=0.2)
        assert seconds_of_sound(ear.of(TurnEnded)[0].sound) == pytest.approx(seconds, abs=0.15)
        await ear.hear(voice(0.5, gain=-15), silence(0.4), step=0.1)
    assert ear.turns == [REQUEST] * 2


async def test_a_caller_who_moves_away_from_the_phone_is_still_heard():
    async with listening(Scripted(REQUEST)) as ear:
        await ear.hear(silence(1), voice(1), silence(1), voice(3, gain=-18), silence(3), step=0.2)
    assert [round(seconds_of_sound(turn.sound)) for turn in ear.of(TurnEnded)] == [1, 3]


async def test_a_held_voice_is_heard_when_the_client_ends_the_turn():
    async with listening(Scripted(REQUEST)) as ear:
        await ear.hear(voice(1, gain=-20), step=0.2)
        ear.listener.end_turn()
        assert (await ear.until(TurnEnded)).text == REQUEST


async def test_speech_that_never_pauses_gives_up_the_floor_at_the_cap(monkeypatch):
    monkeypatch.setattr(listener, "_LONGEST_TURN", frames_in(3))
    endless = Sound(np.tile(voice(2).samples, 5), 8000)
    async with listening(Scripted(REQUEST)) as ear:
        await ear.hear(silence(0.5), endless, step=0.25)
        assert (len(ear.of(VoiceStarted)), ear.kinds[-1]) == (1, TurnEnded)
        await ear.hear(silence(3), voice(0.5), silence(2), step=0.25)
    assert ear.turns == [REQUEST] * 2
