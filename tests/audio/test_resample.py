import numpy as np
import pytest

from audio.resample import StreamResampler, resample
from audio.sound import Sound

RATES = [(48000, 8000), (8000, 48000), (24000, 16000), (44100, 16000), (8000, 22050)]


def sine(hertz, rate):
    return (10000 * np.sin(2 * np.pi * hertz * np.arange(rate) / rate)).astype(np.int16)


@pytest.mark.parametrize("source, target", RATES)
def test_a_stream_keeps_a_tone_at_any_chunk_size(source, target):
    whole = StreamResampler(source, target).push(sine(1000, source))
    stream = StreamResampler(source, target)
    chunks = np.split(sine(1000, source), [1, 1, 8, 500, 501, 4000])
    assert np.array_equal(np.concatenate([stream.push(chunk) for chunk in chunks]), whole)
    spectrum = np.abs(np.fft.rfft(whole[target // 2 :])) * 4 / target
    assert spectrum[500] == pytest.approx(10000, rel=0.01)
    assert np.delete(spectrum, 500).max() < 10


@pytest.mark.parametrize("source, target", RATES)
def test_twenty_milliseconds_in_give_twenty_out(source, target):
    assert (
        len(StreamResampler(source, target).push(sine(440, source)[: source // 50])) == target // 50
    )


def test_what_the_lower_rate_cannot_hold_is_removed():
    assert np.abs(StreamResampler(48000, 8000).push(sine(4500, 48000))[100:]).max() < 30


def test_flush_returns_the_end():
    stream = StreamResampler(16000, 8000)
    assert np.abs(stream.push(np.r_[np.zeros(300), np.full(20, 9000)].astype(np.int16))).max() < 500
    assert stream.flush().max() > 8000


def test_silence_stays_silent_and_full_scale_does_not_wrap():
    assert not resample(Sound(np.zeros(800, np.int16), 8000), 16000).samples.any()
    assert resample(Sound(np.full(800, 32767, np.int16), 8000), 16000).samples.min() > 0
