import numpy as np
import pytest

from audio.codecs import decode_alaw, decode_mulaw, encode_alaw, encode_mulaw

EVERY_SAMPLE = np.arange(-32768, 32768).astype(np.int16)


@pytest.mark.parametrize(
    "encode, decode", [(encode_mulaw, decode_mulaw), (encode_alaw, decode_alaw)]
)
def test_every_sample_survives_within_one_step(encode, decode):
    error = np.abs(decode(encode(EVERY_SAMPLE)).astype(int) - EVERY_SAMPLE)
    assert (error <= np.abs(EVERY_SAMPLE.astype(int)) / 28 + 12).all()


def test_the_codes_are_those_of_g711():
    extremes = np.array([0, 32767, -32768], np.int16)
    assert encode_mulaw(extremes) == b"\xff\x80\x00"
    assert encode_alaw(extremes) == b"\xd5\xaa\x2a"
    assert decode_mulaw(b"\xff\x80\x00").tolist() == [0, 32124, -32124]
    assert decode_alaw(b"\xd5\xaa\x2a").tolist() == [8, 32256, -32256]
