import numpy as np
import pytest

from audio.codecs import decode_mulaw, encode_mulaw
from audio.resample import resample
from gateway.client.ear import Ear
from gateway.client.tones import Tones
from gateway.loadtest.babble import babble

SHORT, LONG = "One second.", "Your balance is forty dollars."


def voice(tones, text):
    return decode_mulaw(encode_mulaw(resample(tones.of(text).sound(24_000), 8000).samples))


def about(seconds):
    return pytest.approx(seconds, abs=0.025)


@pytest.fixture
def ear():
    return Ear(Tones())


@pytest.mark.parametrize("offset", [0, 13, 80, 150])
def test_sentences_with_no_break_between_are_told_apart_wherever_the_frames_fall(ear, offset):
    texts = [f"Sentence {number}." for number in range(60)]
    ear.play(np.zeros(offset, np.int16), 5.0)
    for text in texts:
        ear.play(voice(ear.tones, text), 5.0)
    for now in np.arange(5, 60, 0.13):
        heard = ear.heard(now)
    assert [(each.text, each.complete, each.gaps) for each in heard] == [
        (text, True, []) for text in texts
    ]
    assert heard[0].start == pytest.approx(5 + offset / 8000, abs=0.002)


def test_audio_sent_ahead_is_heard_only_as_it_plays(ear):
    ear.play(voice(ear.tones, LONG), 1.0)
    assert ear.heard(1.0) == []
    (half,) = ear.heard(1.9)
    assert (half.fraction, half.complete) == (about(0.5), False)
    assert ear.heard(3.0)[0].complete


def test_cleared_audio_is_never_heard_and_a_second_try_is_a_new_sentence(ear):
    ear.play(voice(ear.tones, LONG), 1.0)
    ear.play(voice(ear.tones, SHORT), 1.0)
    ear.clear(1.45)
    ear.play(voice(ear.tones, LONG), 1.5)
    cut, again = ear.heard(9)
    assert (cut.text, cut.fraction, cut.cleared) == (LONG, about(0.25), True)
    assert (again.text, again.start, again.complete) == (LONG, about(1.5), True)


def test_a_sentence_that_is_paused_and_resumed_is_one_sentence_with_a_gap(ear):
    samples = voice(ear.tones, LONG)
    ear.play(samples, 1.0)
    ear.clear(1.5)
    ear.play(samples[4000:], 2.5)
    ear.play(voice(ear.tones, SHORT), 2.5)
    assert [(each.text, each.complete, each.gaps) for each in ear.heard(9)] == [
        (LONG, True, [about(1.0)]),
        (SHORT, True, []),
    ]


def test_a_sentence_played_twice_with_no_break_counts_twice(ear):
    ear.play(np.tile(voice(ear.tones, SHORT), 2), 1.0)
    assert [(each.text, each.complete) for each in ear.heard(9)] == [(SHORT, True)] * 2


def test_audio_that_comes_late_leaves_a_gap(ear):
    samples = voice(ear.tones, LONG)
    ear.play(samples[:4000], 1.0)
    ear.play(samples[4000:], 1.7)
    (heard,) = ear.heard(9)
    assert (heard.gaps, heard.complete) == ([about(0.2)], True)


def test_a_phrase_rendered_elsewhere_is_still_known_by_its_kind():
    elsewhere, ear = Tones([LONG]), Ear(Tones([LONG]))
    for text in (SHORT, "Sorry, that failed.", "The result is pending.", LONG):
        ear.play(voice(elsewhere, text), 1.0)
    heard = ear.heard(20)
    assert [each.tone.kind for each in heard] == ["phrase", "apology", "pending", "expected"]
    assert [each.text for each in heard] == ["", "", "", LONG]


def test_a_real_voice_is_heard_as_stretches():
    ear = Ear()
    for start in (1.0, 2.2, 6.0):
        ear.play(babble("four words are spoken").samples, start)
    assert [(each.start, each.end) for each in ear.heard(9)] == [
        (about(1.0), about(3.24)),
        (about(6.0), about(7.04)),
    ]


def test_a_late_packet_delays_its_own_sentence_and_not_the_next(ear):
    quiet, sound = np.zeros(160, np.int16), voice(ear.tones, SHORT).reshape(-1, 160)
    packets = [*sound, *[quiet] * 50, *sound]
    for number, samples in enumerate(packets):
        arrival = max(number * 0.02, 0.3 if number >= 5 else 0)
        ear.play_packet(samples, arrival, silent=samples is quiet)
    first, second = ear.heard(10)
    assert first.gaps == [about(0.2)] and first.complete
    assert second.start == about((len(sound) + 50) * 0.02) and second.complete
