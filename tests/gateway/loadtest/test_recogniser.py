import av
import numpy as np
import pytest

from audio.codecs import decode_mulaw, encode_mulaw
from audio.resample import resample
from audio.sound import Sound
from gateway.loadtest.recogniser import WaveformMatcher

TEXTS = ["Yes.", "No.", "okay", "Stop.", "What is my balance?", "I lost my card.", "my number is"]
TEXTS += ["Hello? Still there?", "No, I meant the savings account, not the other one."]


@pytest.fixture(scope="module")
def recogniser():
    recogniser = WaveformMatcher()
    for text in TEXTS:
        recogniser.speech(text)
    return recogniser


def spoken(recogniser, *texts):
    pause = np.zeros(2403, np.int16)
    pieces = [piece for text in texts for piece in (recogniser.speech(text).samples, pause)]
    return Sound(np.concatenate([pause, *pieces]), 8000)


def through_mulaw(sound):
    return resample(Sound(decode_mulaw(encode_mulaw(sound.samples // 8)), 8000), 16_000)


def through_opus(sound):
    encoder, decoder = av.CodecContext.create("libopus", "w"), av.CodecContext.create("opus", "r")
    encoder.sample_rate, encoder.layout, encoder.format = 48_000, "mono", "s16"
    encoder.bit_rate, encoder.options = 24_000, {"application": "voip"}
    decoder.layout = "mono"
    frame = av.AudioFrame.from_ndarray(resample(sound, 48_000).samples[None], "s16", "mono")
    frame.sample_rate = 48_000
    decoded = [
        out.to_ndarray()[0] for each in encoder.encode(frame) for out in decoder.decode(each)
    ]
    return Sound((np.concatenate(decoded) * 32767).astype(np.int16), 48_000)


@pytest.mark.parametrize("line", [through_mulaw, through_opus])
def test_each_utterance_is_known_after_a_codec(recogniser, line):
    assert [recogniser.transcribe(line(spoken(recogniser, text))) for text in TEXTS] == TEXTS


def test_several_utterances_come_back_in_their_order(recogniser):
    texts = ["No.", "I lost my card.", "No.", "my number is"]
    assert recogniser.transcribe(through_mulaw(spoken(recogniser, *texts))) == " ".join(texts)


def test_half_an_utterance_yields_half_its_words(recogniser):
    samples = recogniser.speech("What is my balance?").samples
    first, second = np.split(samples, 2)
    assert recogniser.transcribe(Sound(first, 8000)) == "What is"
    assert recogniser.transcribe(Sound(np.pad(second, 2000), 8000)) == "my balance?"


def test_silence_noise_and_a_mumble_hold_no_words(recogniser):
    noise = np.random.default_rng(1).normal(0, 3000, 16_000).astype(np.int16)
    for samples in (np.zeros(8000, np.int16), noise, recogniser.speech("").samples):
        assert recogniser.transcribe(Sound(samples, 8000)) == ""
