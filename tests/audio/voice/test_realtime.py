import asyncio

import numpy as np
import pytest

from audio import realtime
from audio.errors import AudioError, Departure
from audio.reports import Retried, Usage
from audio.voice import service
from gateway.loadtest.standins.steps import HttpError
from tests.audio.voice.conftest import pitch, spoken, tone
from tests.support.callers import until
from tests.support.speech import KEY

PLAIN = "Your new card is on its way to you."
READ_BACK = "Shall I pay the gas company?"


def departs(provider, text, *sayings):
    """The voice says each of `sayings` in place of `text`, and then gets it right."""
    left = list(sayings)
    provider.says = lambda asked: left.pop(0) if asked == text and left else asked


def is_only(samples, provider, text):
    right = provider.tones.of(text).sound(8000).samples
    same_pitch = pitch(samples, 8000) == pytest.approx(pitch(right, 8000), abs=2)
    return same_pitch and len(samples) == pytest.approx(len(right), abs=100)


async def collected(stream, into):
    async for sound in stream:
        into.append(sound.samples)
    return np.concatenate(into)


async def test_openai_gets_a_realtime_voice_with_its_options(openai, started):
    options = {"speed": 1.1, "instructions": "Be calm.", "reasoning": {"effort": "minimal"}}
    voice, reports = await started(openai.entry | {"voice": "marin", "options": options}), []
    samples = await collected(voice.speak(PLAIN, 8000, report=reports.append), [])
    assert is_only(samples, openai, PLAIN)
    assert openai.requests[-1].query["model"] == "gpt-realtime-2.1-mini"
    assert openai.configs[0]["audio"]["output"]["speed"] == 1.1
    seconds = pytest.approx(openai.tones.of(PLAIN).seconds, abs=0.01)
    assert reports == [Usage("tts", "gpt-realtime-2.1-mini", seconds, len(PLAIN), 30, 12)]
    assert not openai.refused


async def test_a_plain_sentence_plays_before_its_response_has_ended(openai, started):
    voice = await started(openai.entry)
    openai.finish.clear()
    stream = voice.speak(PLAIN, 8000)
    assert (await anext(stream)).seconds > 0
    await stream.aclose()
    openai.finish.set()
    assert is_only(await spoken(voice, "Goodbye now."), openai, "Goodbye now.")


@pytest.mark.parametrize(("text", "read_back"), [(READ_BACK, True), ("You have $40 left.", False)])
async def test_a_read_back_or_a_figure_is_held_and_that_is_no_stall(
    text, read_back, openai, started, monkeypatch
):
    voice, heard = await started(openai.entry), []
    monkeypatch.setattr(service, "FIRST_AUDIO_SECONDS", 1.0)
    openai.finish.clear()
    speaking = asyncio.create_task(collected(voice.speak(text, 8000, read_back=read_back), heard))
    await asyncio.sleep(1.1)
    assert not heard
    openai.finish.set()
    assert is_only(await speaking, openai, text)


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        (READ_BACK, "Shall I pay the gas board?"),
        (READ_BACK, ""),
        ("You have $40 left.", "You have fourteen dollars left."),
        (PLAIN, "Sure, I can read that out for you: your new card is on its way to you."),
    ],
)
async def test_a_departure_is_never_heard_and_is_asked_for_again(text, wrong, openai, started):
    voice, reports = await started(openai.entry), []
    departs(openai, text, wrong)
    stream = voice.speak(text, 8000, read_back=text == READ_BACK, report=reports.append)
    assert is_only(await collected(stream, []), openai, text)
    assert [each.what for each in reports if isinstance(each, Retried)] == ["voice_retried"]


async def test_a_sentence_that_strays_midway_stops_before_it_and_starts_again(openai, started):
    wrong = "Your new card is cancelled for good."
    voice = await started(openai.entry)
    departs(openai, PLAIN, wrong)
    samples = await spoken(voice, PLAIN)
    whole = len(openai.tones.of(PLAIN).sound(8000).samples)
    right_part = openai.tones.of(wrong).seconds * len("Your new card is") / len(wrong)
    assert 0 < (len(samples) - whole) / 8000 < right_part
    assert is_only(samples[-whole:], openai, PLAIN)


async def test_figures_in_words_are_no_departure(openai, started):
    voice = await started(openai.entry)
    departs(openai, "You have $40 left.", "You have forty dollars left.")
    assert is_only(
        await spoken(voice, "You have $40 left."), openai, "You have forty dollars left."
    )


@pytest.mark.parametrize("wrong", ["No.", "Your new card is cancelled for good."])
async def test_two_departures_go_to_the_fallback_and_demote_nobody(
    wrong, openai, speech_server, started
):
    spare = await speech_server(body=tone(24000, hertz=3500).tobytes())
    voice = await started(openai.entry | {"fallback": [spare.settings]})
    departs(openai, PLAIN, wrong, wrong)
    assert pitch((await spoken(voice, PLAIN))[-4000:], 8000) == pytest.approx(3500, abs=4)
    assert is_only(await spoken(voice, READ_BACK), openai, READ_BACK)


async def test_a_departure_is_not_cached_as_a_phrase(openai, started, cache_folder):
    departs(openai, "One second.", *["One second, please."] * 3)
    with pytest.raises(Departure, match="other than its text"):
        await started(openai.entry, ["One second."])
    assert not cache_folder.exists()
    await started(openai.entry, ["One second."])
    openai.says = lambda text: "Something else."
    voice = await started(openai.entry, ["One second."])
    assert is_only(voice.phrase("One second.", 8000).samples, openai, "One second.")


async def test_sessions_are_reused_bounded_and_let_go(openai, started, monkeypatch):
    voice = await started(openai.entry | {"max_requests": 4})
    await asyncio.gather(*(spoken(voice, "Thank you.") for _ in range(12)))
    assert 4 <= len(openai.configs) <= 4 + realtime.SPARES
    monkeypatch.setattr(realtime, "IDLE_SECONDS", 0)
    await spoken(voice, "Thank you.")
    await until(lambda: len(openai.sockets) <= realtime.SPARES + 1)
    await voice.aclose()
    await until(lambda: not openai.sockets)


async def test_a_session_that_drops_is_replaced(openai, started):
    voice = await started(openai.entry)
    openai.finish.clear()
    speaking = asyncio.create_task(collected(voice.speak(READ_BACK, 8000, read_back=True), []))
    await until(lambda: READ_BACK in openai.texts)
    await openai.drop_sockets()
    openai.finish.set()
    assert is_only(await speaking, openai, READ_BACK)


async def test_a_failed_response_gives_its_message_without_the_key_or_the_sentence(openai, started):
    voice = await started(openai.entry)
    openai.says = lambda text: RuntimeError(f"{KEY} has no credit to say {text}")
    with pytest.raises(AudioError, match=r"\*\*\* has no credit to say the sentence"):
        await spoken(voice, PLAIN)


@pytest.mark.parametrize("model", ["gpt-realtime-2.1-mini", "tts-1"])
@pytest.mark.parametrize("fault", ["key", "retired", "quota"])
async def test_a_dead_voice_fails_the_start_though_every_phrase_is_cached(
    fault, model, openai, started
):
    entry = openai.entry | {"model": model}
    await started(entry, ["Hello there."])
    if fault == "key":
        entry, message = entry | {"api_key": "wrong-key-123"}, "Incorrect API key provided"
    elif fault == "retired":
        openai.retired, message = {model}, "has been deprecated"
    else:
        openai.refusal, message = HttpError(429, message="You exceeded your quota."), "your quota"
        openai.says = lambda text: RuntimeError(message)
    with pytest.raises(AudioError, match=message) as failure:
        await started(entry, ["Hello there."])
    assert entry["api_key"] not in str(failure.value)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"voice": "nova"}, "'nova' is not a supported voice"),
        ({"model": "gpt-realtime-0"}, "does not exist"),
        ({"options": {"response_format": "wav"}}, "Invalid parameter"),
    ],
)
async def test_a_wrong_setting_fails_the_start(wrong, message, openai, started):
    with pytest.raises(AudioError, match=message):
        await started(openai.entry | wrong)


async def test_a_dead_fallback_and_a_near_shutdown_are_warned_of(openai, started, caplog):
    openai.shutdown_dates = {"gpt-realtime-2.1-mini": "2020-01-02"}
    openai.retired = {"tts-1-hd"}
    await started(openai.entry | {"fallback": [openai.entry | {"model": "tts-1-hd"}]})
    assert "gpt-realtime-2.1-mini was shut down on 2020-01-02" in caplog.text
    assert "tts-1-hd has been deprecated" in caplog.text


@pytest.mark.parametrize(
    ("path", "model", "route"),
    [
        ("", "gpt-realtime-2.1-mini", "/openai/v1/realtime"),
        (
            "/openai/deployments/gpt-realtime-2.1?api-version=1",
            "gpt-realtime-2.1",
            "/openai/realtime",
        ),
        (
            "/openai/deployments/talk/?api-version=1",
            "tts-1",
            "/openai/deployments/talk/audio/speech",
        ),
    ],
)
async def test_azures_shapes_of_url(path, model, route, azure, started):
    extras = {"headers": {"X-Team": "cards"}, "query": {"tenant": "a&b"}}
    voice = await started(azure.entry | extras | {"base_url": azure.origin + path, "model": model})
    assert is_only(await spoken(voice, PLAIN), azure, PLAIN)
    last = azure.requests[-1]
    assert (last.path, last.headers["X-Team"], last.query["tenant"]) == (route, "cards", "a&b")
