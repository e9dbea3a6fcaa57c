import numpy as np
import pytest

from audio.codecs import decode_mulaw, encode_mulaw
from gateway.transports.sip.keypad import Presses
from gateway.transports.sip.tones import FREQUENCIES, LAYOUT, ToneDetector

ALL_KEYS = "".join(LAYOUT)


def keyed(keys, rate=8000, *, seconds=0.08, gap=0.06, levels=(5000, 5000), detune=1.0):
    time, pause = np.arange(round(seconds * rate)) / rate, np.zeros(round(gap * rate))
    parts = [pause]
    for key in keys:
        row, column = divmod(ALL_KEYS.index(key), 4)
        pitches = np.array([FREQUENCIES[row], FREQUENCIES[4 + column]]) * detune
        parts += [np.sin(2 * np.pi * np.outer(time, pitches)) @ levels, pause]
    return np.concatenate(parts).astype(np.int16)


def detected(samples, rate=8000):
    keys, frame = [], rate // 50
    detector = ToneDetector(rate, keys.append)
    for start in range(0, len(samples), frame):
        detector.without_tones(samples[start : start + frame])
    return "".join(keys)


@pytest.mark.parametrize(
    "line",
    [
        {},
        {"seconds": 0.04, "gap": 0.04},
        {"seconds": 1.5},
        {"levels": (500, 500)},
        {"levels": (5000, 2000)},
        {"levels": (3150, 5000)},
        {"detune": 1.015},
        {"detune": 0.985},
    ],
    ids=str,
)
def test_every_key_is_heard_once_through_noise_and_mu_law(line):
    samples = keyed(keys := ALL_KEYS + "1100", **line)
    noise = np.random.default_rng(1).normal(0, samples.max() / 30, len(samples)).astype(np.int16)
    assert detected(decode_mulaw(encode_mulaw(samples + noise))) == keys


def test_keys_are_heard_in_wideband():
    assert detected(keyed(ALL_KEYS, 16000), 16000) == ALL_KEYS


@pytest.mark.parametrize("line", [{"seconds": 0.015}, {"levels": (5000, 0)}, {"detune": 1.05}])
def test_a_blip_a_whistle_and_a_wrong_pitch_are_not_keys(line):
    assert detected(keyed(ALL_KEYS, **line)) == ""


def test_a_dropout_does_not_double_a_key_and_the_tone_is_silenced():
    samples, keys = keyed("5", seconds=0.4), []
    samples[1600:1680] = 0
    assert not ToneDetector(8000, keys.append).without_tones(samples).any()
    assert keys == ["5"]


def test_a_press_reported_by_several_means_counts_once_and_a_repeat_counts_again():
    presses = Presses()
    reports = ["event", "tone", "event", "info", "tone", "info"]
    assert [presses.is_new("1", means, 0) for means in reports].count(True) == 2
    assert presses.is_new("2", "tone", 0)
    assert presses.is_new("2", "event", 5)
