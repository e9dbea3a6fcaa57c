import asyncio
import socket
from contextlib import aclosing

import pytest

from audio.errors import AudioError
from audio.hearing import live
from audio.hearing.plugin import PluginRecogniser
from audio.hearing.service import create_hearing
from audio.hearing.types import Draft
from audio.settings import SttSettings, TtsSettings
from audio.voice.service import create_voice
from holdless.web import proxy_for
from tests.audio.hearing.ear import listening, silence, voice
from tests.gateway.plugins.conftest import WRONG_KEY
from tests.support.callers import until

WHOLE = "What is my balance?"
RECOGNISERS = ["nova", "flux", "assemblyai", "ink", "scribe"]
VOICES = ["aura", "sonic", "eleven"]


async def start(vendor, language="en", **changes):
    """As a service starts whose phrases are all in the cache."""
    if hasattr(vendor, "voice"):
        speaker = create_voice(TtsSettings(**vendor.settings(**changes)), language=language)
        async with aclosing(speaker):
            await speaker.start(())
    else:
        hearing = create_hearing(SttSettings(**vendor.settings(**changes)), language=language)
        async with aclosing(hearing):
            await hearing.start()


async def speak(ear, seconds=0.8):
    """Until the recogniser has answered, audio and time both stand still."""
    drafts = len(ear.drafts)
    await ear.hear(voice(seconds), silence(0.4), step=0.02, wait=False)
    await ear.until(Draft, drafts + 1)


@pytest.mark.parametrize("name", RECOGNISERS + VOICES)
async def test_a_wrong_key_shows_at_start_up_in_the_providers_words(vendors, name):
    with pytest.raises(AudioError, match=r"The key \*\*\* is not valid"):
        await start(vendors[name], api_key=WRONG_KEY)


@pytest.mark.parametrize("name", RECOGNISERS + VOICES)
async def test_an_unknown_model_shows_at_start_up(vendors, name):
    settings, vendors[name].model = vendors[name].settings(), "its-successor"
    with pytest.raises(AudioError, match=f"There is no model {settings['model']}"):
        await start(vendors[name], **settings)


@pytest.mark.parametrize("name", ["sonic", "eleven"])
async def test_a_dead_voice_shows_at_start_up(vendors, name):
    with pytest.raises(AudioError, match="The voice gone was not found"):
        await start(vendors[name], voice="gone")


@pytest.mark.parametrize("name", ["sonic", "eleven"])
async def test_the_language_reaches_a_voice(vendors, name):
    await start(vendors[name], "pt-BR")
    assert vendors[name].languages == {"pt"}


@pytest.mark.parametrize(
    "name, model, expected",
    [
        ("nova", "nova-3", {"language": "pt-BR", "keyterm": "Pix"}),
        ("flux", "flux-general-multi", {"language_hint": "pt", "keyterm": "Pix"}),
        ("assemblyai", "u3-rt-pro", {"language_codes": '["pt"]', "keyterms_prompt": '["Pix"]'}),
        ("assemblyai", "universal-streaming-multilingual", {"keyterms_prompt": '["Pix"]'}),
        ("scribe", "scribe_v2_realtime", {"language_code": "pt", "keyterms": "Pix"}),
    ],
)
async def test_language_and_vocabulary_reach_a_recogniser(vendors, name, model, expected):
    vendors[name].model = model
    await start(vendors[name], "pt-BR", vocabulary=["Pix"])
    assert expected.items() <= dict(vendors[name].queries[0]).items()


@pytest.mark.parametrize("options", [{}, {"buffer_size_seconds": 0.08}])
async def test_a_flush_never_sends_assemblyai_a_short_chunk(vendors, monkeypatch, options):
    monkeypatch.setattr(live, "_GIVE_UP_AFTER", 30)
    monkeypatch.setattr(live, "_FLUSH_AFTER", 0)
    vendor = vendors["assemblyai"]
    async with listening(**vendor.settings(options=options)) as ear:
        for turn, seconds in enumerate((0.62, 0.8, 0.94), 1):
            await speak(ear, seconds)
            await ear.hear(silence(0.5), step=0.02, wait=False)
            await until(lambda turn=turn: len(ear.turns) == turn)
    assert ear.turns == [WHOLE] * 3
    assert (vendor.refusals, vendor.utterances) == ([], 3)


@pytest.mark.parametrize("name", ["flux", "ink"])
@pytest.mark.parametrize("finishes, streams", [(True, 2), (False, 3)])
async def test_a_recogniser_that_ignores_a_flush_is_paid_once(
    vendors, monkeypatch, name, finishes, streams
):
    """An utterance that it has not finished by the next turn must not run into that turn."""
    monkeypatch.setattr(live, "_GIVE_UP_AFTER", 0.5)
    monkeypatch.setattr(live, "_OVERTIME", 0.05)
    vendor = vendors[name]
    vendor.endpoint = 3
    async with listening(**vendor.settings()) as ear:
        for _ in range(2):
            await speak(ear)
            await ear.hear(silence(4 if finishes else 1), step=0.1)
            await until(lambda: not finishes or not ear.listener._live._owes_final)
    assert ear.turns == [WHOLE] * 2
    # The first stream is the trial at start-up.
    assert (len(vendor.queries), vendor.utterances) == (streams, 2)


async def test_interim_text_that_fell_behind_the_voice_is_not_the_turn(vendors, monkeypatch):
    monkeypatch.setattr(live, "_GIVE_UP_AFTER", 0.2)
    monkeypatch.setattr(live, "_OVERTIME", 0.05)
    vendor = vendors["flux"]
    vendor.endpoint, write = 30, vendor.write

    def stalling(text, first, final):
        return write(text if final else "What is", first, final) if first or final else ()

    vendor.write = stalling
    async with listening(**vendor.settings()) as ear:
        await ear.hear(voice(0.6), silence(0.08), voice(0.2), step=0.02, wait=False)
        await ear.until(Draft)
        await ear.hear(voice(1.5), silence(1), step=0.1)
    assert ear.turns == [WHOLE]


@pytest.mark.parametrize("name", ["flux", "assemblyai", "ink", "scribe"])
async def test_a_recogniser_that_only_streams_reads_a_whole_turn_as_a_fallback(vendors, name):
    settings = SttSettings(**vendors[name].settings())
    async with aclosing(PluginRecogniser(settings, "en", ())) as recogniser:
        await recogniser.start()
        assert (await recogniser.transcribe(voice(0.83))).text == WHOLE


async def test_a_stream_reports_its_seconds_and_why_it_was_refused(vendors):
    vendor, reports = vendors["flux"], []
    async with listening(**vendor.settings()) as ear:
        async with aclosing(ear.hearing.listen(8000, print, report=reports.append)) as listener:
            listener.hear(silence(2).samples)
            await until(lambda: not listener.busy and len(vendor.queries) == 3)
        vendor.key = "another"
        async with aclosing(ear.hearing.listen(8000, print, report=reports.append)):
            await until(lambda: len(reports) == 2)
    assert (reports[0].model, reports[0].seconds) == (vendor.model, pytest.approx(2, abs=0.1))
    assert "The key *** is not valid (401)" in reports[1].reason


async def test_a_refused_upload_gives_the_providers_words(vendors):
    settings = SttSettings(**vendors["nova"].settings(api_key=WRONG_KEY))
    async with aclosing(PluginRecogniser(settings, "en", ())) as recogniser:
        with pytest.raises(AudioError):
            await recogniser.start()
        with pytest.raises(AudioError, match=r"The key \*\*\* is not valid"):
            await recogniser.transcribe(voice())


async def test_a_refusal_carries_the_time_that_the_provider_asks_for(vendors):
    with pytest.raises(AudioError) as failure:
        await start(vendors["flux"], api_key=WRONG_KEY)
    assert failure.value.retry_after == 0


@pytest.mark.parametrize("name", ["flux", "sonic"])
async def test_a_secure_socket_goes_through_the_environments_proxy(vendors, monkeypatch, name):
    asked = []

    async def refuse(reader, writer):
        asked.append((await reader.readuntil(b"\r\n\r\n")).decode())
        writer.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    # 127.0.0.1 itself is never proxied.
    with socket.socket() as held:
        held.bind(("127.0.0.2", 0))
        target = f"127.0.0.2:{held.getsockname()[1]}"
        async with await asyncio.start_server(refuse, "127.0.0.1", 0) as proxy:
            port = proxy.sockets[0].getsockname()[1]
            for variable in ("no_proxy", "NO_PROXY", "https_proxy"):
                monkeypatch.delenv(variable, raising=False)
            monkeypatch.setenv("HTTPS_PROXY", f"http://user:pass@127.0.0.1:{port}")
            proxy_for.cache_clear()
            with pytest.raises(AudioError, match="403"):
                await start(vendors[name], base_url=f"https://{target}")
    proxy_for.cache_clear()
    assert asked[0].startswith(f"CONNECT {target} ")
    assert "Proxy-Authorization: Basic" in asked[0]
