import io

import av
import numpy as np
import pytest

from audio.errors import AudioError
from audio.files import wav_bytes
from audio.sound import Sound
from tests.audio.voice.conftest import pitch, spoken, tone


def encoded(container, codec, rate):
    buffer = io.BytesIO()
    with av.open(buffer, "w", container) as output:
        stream = output.add_stream(codec, rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(tone(rate)[None], layout="mono")
        frame.sample_rate = rate
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return buffer.getvalue()


WAV = wav_bytes(Sound(tone(22050), 22050))
BODIES = {
    "pcm": (tone(24000).tobytes(), "application/octet-stream"),
    "pcm that states its rate": (tone(16000).tobytes(), "audio/pcm;rate=16000"),
    "pcm labelled mp3": (tone(24000).tobytes(), "audio/mpeg"),
    "wav labelled pcm": (WAV, "audio/pcm"),
    "wav with no lengths": (WAV[:4] + bytes(4) + WAV[8:40] + bytes(4) + WAV[44:], "audio/wav"),
    "stereo wav": (wav_bytes(*[Sound(tone(44100), 44100)] * 2), "audio/wav"),
    "mp3": (encoded("mp3", "mp3", 24000), "audio/mpeg"),
    "opus": (encoded("ogg", "libopus", 48000), "audio/ogg"),
}


@pytest.mark.parametrize("form", BODIES)
async def test_audio_keeps_its_pitch_and_length_in_any_container(form, speech_server, started):
    body, content_type = BODIES[form]
    server = await speech_server(body=body, content_type=content_type)
    samples = await spoken(await started(server.settings), "Hello.")
    assert pitch(samples, 8000) == pytest.approx(440, abs=4)
    assert len(samples) == pytest.approx(4000, abs=250)


async def test_the_request_has_the_text_as_written_and_the_options(speech_server, started):
    server = await speech_server()
    voice = await started(server.settings | {"model": "m", "voice": "v", "options": {"speed": 1.2}})
    await spoken(voice, "It is $1,204.37.")
    assert server.requests[1:] == [
        {
            "model": "m",
            "voice": "v",
            "speed": 1.2,
            "response_format": "pcm",
            "input": "It is $1,204.37.",
            "key": "Bearer sk-secret",
        }
    ]


async def test_sentences_share_a_connection(speech_server, started):
    server = await speech_server()
    voice = await started(server.settings)
    for sentence in ("One.", "Two.", "Three."):
        await spoken(voice, sentence)
    assert len(server.peers) == 1


@pytest.mark.parametrize("form", ["pcm", "wav labelled pcm"])
async def test_audio_plays_before_the_server_has_finished(form, speech_server, started):
    server = await speech_server(body=BODIES[form][0])
    stream = (await started(server.settings)).speak("Hello.", 8000)
    server.stall_after = 9000
    assert (await anext(stream)).seconds > 0
    server.resumed.set()
    await stream.aclose()


async def test_leading_silence_is_trimmed(speech_server, started):
    server = await speech_server(body=bytes(14400) + tone(24000).tobytes())
    samples = await spoken(await started(server.settings), "Hello.")
    assert np.abs(samples[:120]).max() > 4000


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [
        ({"status": 401}, "did not accept the API key"),
        ({"status": 500}, "HTTP 500"),
        ({"body": b""}, "without audio"),
        ({"body": b'{"error": 1}', "content_type": "application/json"}, "in place of audio"),
        ({"body": b"OggS" + bytes(900)}, "damaged"),
    ],
)
async def test_a_failure_names_its_cause_and_no_secret(behaviour, cause, speech_server, started):
    server = await speech_server(**behaviour)
    with pytest.raises(AudioError, match=cause) as failure:
        await started(server.settings, ["Hello."])
    assert "sk-secret" not in str(failure.value)


async def test_a_missing_key_is_named_before_any_request(started, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with pytest.raises(AudioError, match="needs an api_key"):
        await started({"provider": "openai"})
