import asyncio
import io
from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from audio.errors import AudioError
from audio.files import decode_sound
from audio.hearing import remote
from audio.hearing.service import create_hearing
from audio.hearing.types import HearingFailed, VoicePaused, VoiceResumed
from audio.settings import SttSettings
from holdless.language.awaited import Awaited
from tests.audio.hearing.ear import listening, silence, voice
from tests.support.callers import until


@asynccontextmanager
async def server(answer):
    """Yields the settings that reach it, and the forms that it was sent."""
    forms = []

    async def transcribe(request):
        form = dict(await request.post())
        with form["file"].file as file:
            form["file"] = decode_sound(io.BytesIO(file.read()))
        forms.append(form | {"key": request.headers["Authorization"], "socket": request.transport})
        return await answer(form)

    app = web.Application()
    app.router.add_post("/v1/audio/transcriptions", transcribe)
    async with TestServer(app) as running:
        yield (
            {"provider": "openai", "base_url": str(running.make_url("/v1")), "api_key": "k"},
            forms,
        )


def answering(body, status=200):
    async def answer(_):
        return web.Response(text=body, status=status)

    return answer


async def test_a_turn_is_sent_with_its_model_language_hints_and_options():
    more = {"model": "ears", "vocabulary": ["Pix", "boleto"], "options": {"temperature": 0}}
    async with (
        server(answering('{"text": "Sim."}')) as (settings, forms),
        listening(language="pt-BR", **settings, **more) as ear,
    ):
        assert not forms
        await ear.hear(voice(0.5), silence(0.4), step=0.1)
    [form] = forms
    assert ear.turns == ["Sim."]
    assert (form["model"], form["language"], form["prompt"]) == ("ears", "pt", "Pix, boleto")
    assert (form["temperature"], form["key"]) == ("0", "Bearer k")
    assert form["file"].seconds == pytest.approx(0.6, abs=0.05)


@pytest.mark.parametrize(
    "body, turns",
    [("Stop.\n", ["Stop."]), ('"Stop."', ["Stop."]), ("4111", ["4111"]), ('{"text": null}', [])],
)
async def test_json_and_text_bodies_are_understood(body, turns):
    async with server(answering(body)) as (settings, _), listening(**settings) as ear:
        await ear.hear(voice(0.5), silence(2), step=0.5)
    assert ear.turns == turns
    assert not ear.of(HearingFailed)


@pytest.mark.parametrize(
    "body, status", [("Busy", 503), ("<html>Log in", 200), ('{"error": "k"}', 200), ('{"te', 200)]
)
async def test_an_error_is_never_taken_for_the_callers_words(body, status):
    async with server(answering(body, status)) as (settings, _), listening(**settings) as ear:
        await ear.hear(voice(0.5), silence(1), step=0.5)
    assert not ear.turns
    assert ear.of(HearingFailed)[0].reason.startswith("The transcription server at 127.0.0.1")


async def test_a_configured_fallback_takes_over():
    async def answer(form):
        return web.Response(text="Stop.", status=200 if form["model"] == "spare" else 500)

    async with (
        server(answer) as (settings, _),
        listening(**settings, fallback=[settings | {"model": "spare"}]) as ear,
    ):
        await ear.hear(voice(0.5), silence(0.5), step=0.1)
    assert ear.turns == ["Stop."]


@pytest.mark.parametrize(("allowed", "dropped"), [(60, False), (0, True)])
async def test_a_void_request_keeps_its_connection_unless_it_is_slow(allowed, dropped, monkeypatch):
    monkeypatch.setattr(remote, "ABANDONED_SECONDS", allowed)
    asked, resumed = asyncio.Event(), asyncio.Event()

    async def answer(_):
        asked.set()
        await resumed.wait()
        return web.Response(text="Stop.")

    async with server(answer) as (settings, forms), listening(**settings) as ear:
        await ear.hear(voice(0.5), silence(0.14), wait=False)
        await asked.wait()
        await ear.hear(voice(0.5), wait=False)
        await ear.until(VoiceResumed)
        await until(lambda: forms[0]["socket"].is_closing() or not dropped)
        resumed.set()
        await ear.hear(silence(0.4))
        assert forms[0]["socket"].is_closing() == dropped
    assert (len(ear.of(VoicePaused)), ear.turns, len(ear.reports)) == (2, ["Stop."], 2)


@pytest.mark.parametrize(("wait", "requests"), [("0.05", 2), ("100", 1)])
async def test_a_lone_recogniser_is_asked_again_if_retry_after_allows(wait, requests):
    async def answer(_):
        return web.Response(text="Slow down.", status=429, headers={"Retry-After": wait})

    async with server(answer) as (settings, forms), listening(**settings) as ear:
        await ear.hear(voice(0.5), silence(1), step=0.5)
    assert len(forms) == requests
    assert "Slow down" in ear.of(HearingFailed)[0].reason


async def test_a_server_that_is_down_fails_the_start():
    async with server(answering("")) as (settings, _):
        hearing = create_hearing(SttSettings(**settings), language="en")
    with pytest.raises(AudioError, match="cannot be reached"):
        await hearing.start()
    await hearing.aclose()


@pytest.mark.parametrize(
    ("model", "field", "sent"),
    [
        ("ears", "prompt", "Pix, What is your email address. It's "),
        ("gpt-transcribe", "keywords[]", "Pix"),
    ],
)
async def test_an_answer_is_sent_with_what_its_model_can_take_of_the_question(model, field, sent):
    async with (
        server(answering("jo@example.com")) as (settings, forms),
        listening(**settings, model=model, vocabulary=["Pix"]) as ear,
    ):
        ear.listener.expect(Awaited("What is your email address?"))
        await ear.hear(voice(0.5), silence(0.4), step=0.1)
    [form] = forms
    assert form[field].startswith(sent)
    assert ("prompt" in form) == (field == "prompt")
