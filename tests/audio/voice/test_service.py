import asyncio

import pytest

from audio.errors import AudioError
from audio.reports import Usage
from audio.voice import service
from tests.audio.voice.conftest import pitch, spoken, tone
from tests.support.callers import until

SPARE_TONE = tone(24000, hertz=880).tobytes()


async def test_a_phrase_is_rendered_once_and_is_always_the_same_object(speech_server, started):
    server = await speech_server()
    voice = await started(server.settings, ["One second.", "One second."])
    [sound] = [sound async for sound in voice.speak("One second.", 8000)]
    assert sound is voice.phrase("One second.", 8000)
    assert voice.phrase("One second.", 48000).seconds == pytest.approx(sound.seconds, abs=0.001)
    assert voice.phrase("Another.", 8000) is None
    assert len(server.requests) == 1


async def test_the_cache_is_keyed_by_text_voice_model_and_endpoint(speech_server, started):
    server, other = await speech_server(), await speech_server()
    await started(server.settings, ["Hello."])
    await started(server.settings | {"api_key": "rotated"}, ["Hello."])
    assert server.texts == ["Hello."]
    await started(server.settings, ["Goodbye."])
    await started(server.settings | {"voice": "other"}, ["Hello."])
    await started(server.settings | {"model": "other"}, ["Hello."])
    await started(other.settings, ["Hello."])
    assert (len(server.texts), len(other.texts)) == (4, 1)


@pytest.mark.parametrize("kept", [0, 20, 44, 5000])
async def test_a_damaged_phrase_is_rendered_again(kept, speech_server, started, cache_folder):
    server = await speech_server()
    await started(server.settings, ["Hello."])
    [file] = cache_folder.iterdir()
    file.write_bytes(file.read_bytes()[:kept])
    voice = await started(server.settings, ["Hello."])
    assert voice.phrase("Hello.", 8000).seconds == pytest.approx(0.5, abs=0.01)


async def test_a_cache_that_cannot_be_written_is_harmless(speech_server, started, cache_folder):
    cache_folder.write_text("a file, not a folder")
    voice = await started((await speech_server()).settings, ["Hello."])
    assert voice.phrase("Hello.", 8000).seconds > 0.4


async def test_a_server_that_is_down_fails_the_start_even_with_a_full_cache(speech_server, started):
    server = await speech_server()
    await started(server.settings, ["Hello."])
    await server.http.close()
    with pytest.raises(AudioError, match="cannot be reached"):
        await started(server.settings, ["Hello."])


@pytest.mark.parametrize("fault", [{"status": 503}, {"stall_after": 0}])
async def test_a_fallback_takes_over_and_the_failed_voice_rests(fault, speech_server, started):
    first, spare = await speech_server(), await speech_server(body=SPARE_TONE)
    voice = await started(first.settings | {"fallback": [spare.settings]})
    vars(first).update(fault)
    for sentence in ("One.", "Two."):
        assert pitch(await spoken(voice, sentence), 8000) == pytest.approx(880, abs=4)
    assert first.texts == ["One."]


async def test_a_fallbacks_phrase_is_not_cached_as_the_first_voices(speech_server, started):
    first, spare = await speech_server(status=503), await speech_server(body=SPARE_TONE)
    settings = first.settings | {"fallback": [spare.settings]}
    await started(settings, ["Hello."])
    first.status = 200
    phrase = (await started(settings, ["Hello."])).phrase("Hello.", 8000)
    assert pitch(phrase.samples, 8000) == pytest.approx(440, abs=4)


@pytest.mark.parametrize("stall_after", [0, 9000])
async def test_a_stall_ends_the_sentence(stall_after, speech_server, started, monkeypatch):
    monkeypatch.setattr(service, "FIRST_AUDIO_SECONDS", 0.3)
    monkeypatch.setattr(service, "STALL_SECONDS", 0.3)
    server = await speech_server()
    voice = await started(server.settings)
    server.stall_after = stall_after
    with pytest.raises(AudioError, match="sent no audio for"):
        await spoken(voice, "Hello.")


async def test_punctuation_alone_is_not_synthesised(speech_server, started):
    server = await speech_server()
    voice = await started(server.settings)
    assert [sound async for sound in voice.speak("...", 8000)] == []
    assert server.texts == []


async def test_a_sentence_reports_its_characters_and_seconds(speech_server, started):
    voice, reports = await started((await speech_server()).settings | {"model": "m"}), []
    assert [sound async for sound in voice.speak("Hello.", 8000, report=reports.append)]
    assert reports == [Usage("tts", "m", pytest.approx(0.5), 6)]


async def test_requests_beyond_the_cap_wait_their_turn(speech_server, started):
    server = await speech_server()
    voice = await started(server.settings | {"max_requests": 2})
    server.stall_after = 0
    sentences = asyncio.gather(*(spoken(voice, "Hello.") for _ in range(5)))
    await until(lambda: len(server.texts) == 2)
    server.resumed.set()
    assert len(await sentences) == 5
    assert len(server.peers) == 2


@pytest.mark.parametrize(("wait", "requests"), [("0.05", 2), ("30", 1)])
async def test_a_lone_voice_is_asked_again_if_retry_after_allows(
    wait, requests, speech_server, started
):
    server = await speech_server()
    voice = await started(server.settings)
    server.status, server.headers = 429, {"Retry-After": wait}
    with pytest.raises(AudioError, match="rate limit"):
        await spoken(voice, "Hello.")
    assert len(server.texts) == requests
