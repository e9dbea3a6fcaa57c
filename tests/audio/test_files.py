import tracemalloc
import wave

import av
import numpy as np
import pytest

from audio.codecs import encode_mulaw
from audio.errors import AudioError
from audio.files import read_sound, wav_bytes, write_wav
from audio.sound import Sound
from gateway.client.caller import speech_span


def tone(rate):
    return (8000 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)).astype(np.int16)


def assert_is_the_tone(sound):
    assert sound.rate == 8000
    assert sound.seconds == pytest.approx(1, abs=0.1)
    spectrum = np.abs(np.fft.rfft(sound.samples[2000:6000])) / 2000
    assert spectrum[220] == pytest.approx(8000, rel=0.1)


@pytest.mark.parametrize(
    "name, codec, rate, layout",
    [
        ("a.wav", "pcm_s24le", 44100, "stereo"),
        ("a.wav", "pcm_f32le", 48000, "mono"),
        ("a.wav", "pcm_u8", 11025, "mono"),
        ("a.wav", "pcm_mulaw", 8000, "mono"),
        ("olá: take 2.mp3", "mp3", 44100, "stereo"),
        ("a.m4a", "aac", 44100, "stereo"),
        ("a.ogg", "libopus", 48000, "mono"),
        ("a.flac", "flac", 22050, "stereo"),
    ],
)
def test_ordinary_files_read_alike(tmp_path, name, codec, rate, layout):
    samples = np.tile(tone(rate), (2 if layout == "stereo" else 1, 1))
    frame = av.AudioFrame.from_ndarray(samples, format="s16p", layout=layout)
    frame.sample_rate = rate
    with av.open(str(tmp_path / name), "w") as container:
        stream = container.add_stream(codec, rate, layout=layout)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    assert_is_the_tone(read_sound(tmp_path / name, 8000))


def test_headerless_mulaw_is_known_by_its_name(tmp_path):
    (tmp_path / "a.ulaw").write_bytes(encode_mulaw(tone(8000)))
    assert_is_the_tone(read_sound(tmp_path / "a.ulaw", 8000))


def test_a_file_cut_short_keeps_its_beginning(tmp_path):
    (tmp_path / "a.wav").write_bytes(wav_bytes(Sound(np.tile(tone(8000), 2), 8000))[:16045])
    assert_is_the_tone(read_sound(tmp_path / "a.wav", 8000))


@pytest.mark.parametrize(
    "content, reason",
    [
        (None, "no such file"),
        (b"", "not audio"),
        (b"Dear bank,\n" * 50, "not audio"),
        (wav_bytes(Sound(np.zeros(0, np.int16), 8000)), "no sound"),
    ],
)
def test_an_unreadable_file_gets_one_sentence(tmp_path, content, reason):
    if content is not None:
        (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(AudioError, match=rf"^Cannot read the audio file .*a\.wav: .*{reason}.*\.$"):
        read_sound(tmp_path / "a.wav", 8000)


def test_a_playlist_opens_no_other_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_wav("other.wav", Sound(tone(8000), 8000))
    (tmp_path / "a.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(AudioError):
        read_sound("a.wav", 8000)


def test_channels_of_different_rates_and_lengths_share_a_file(tmp_path):
    write_wav(tmp_path / "a.wav", Sound(tone(8000), 8000), Sound(tone(16000)[:100], 16000))
    with wave.open(str(tmp_path / "a.wav")) as file:
        assert (file.getnchannels(), file.getframerate(), file.getnframes()) == (2, 16000, 16000)


def test_a_long_file_takes_little_more_memory_than_its_sound(tmp_path):
    minute = Sound(np.tile(tone(48000), 60), 48000)
    write_wav(tmp_path / "a.wav", minute, minute)
    tracemalloc.start()
    try:
        sound = read_sound(tmp_path / "a.wav", 24000)
        span = speech_span(sound.samples)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(sound.samples) == span[1] == 60 * 24000
    assert peak < 3 * sound.samples.nbytes
