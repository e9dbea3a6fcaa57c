"""Choosing and starting a speech-to-speech model, on either API."""

from contextlib import aclosing

import pytest

from gateway.client.phone import Phone
from gateway.runtime.models import create_audio_model
from gateway.service.loader import load_service
from subagents.chat.settings import ModelSettings
from subagents.errors import ModelError
from tests.gateway.front.audio_model import LiveModel, RealtimeModel, desk_on, entry_for
from tests.support.callers import until
from tests.support.commands import holdless
from tests.support.line import environment, providers, write_desk
from tests.support.scripts import BALANCE

either_api = pytest.mark.parametrize("kind", [RealtimeModel, LiveModel])


async def start(model, /, **settings):
    async with aclosing(create_audio_model(ModelSettings(**entry_for(model, **settings)))) as audio:
        await audio.start()


@pytest.mark.parametrize(
    ("name", "provider"),
    [
        ("gpt-live-1.2", "openai-live"),
        ("gpt-realtime-2.1-mini", "openai-realtime"),
        ("gpt-live-transcribe", "openai"),
        ("my-realtime-llama", "openai"),
    ],
)
def test_the_models_name_picks_the_front(tmp_path, name, provider):
    folder = write_desk(tmp_path, {"service.yaml": {"models": {"fast": {"model": name}}}})
    service = load_service(folder, environ={"MODEL_URL": "http://127.0.0.1/v1", "MODEL_KEY": "k"})
    assert service.catalog.models["desk/fast"].provider == provider


@either_api
async def test_headers_query_and_audio_options_are_sent(kind):
    output = {"speed": 1.2} if kind is RealtimeModel else {"voice": "cedar"}
    async with kind(None).serving() as model:
        extras = {"headers": {"X-Team": "desk"}, "query": {"api-version": "7"}}
        await start(model, voice=None, options={"audio": {"output": output}}, **extras)
    (handshake,), (session,) = model.handshakes, model.sessions
    assert handshake.headers["X-Team"] == "desk" and "api-version=7" in handshake.path
    assert session["audio"]["output"].items() >= output.items()
    assert "audio/pcm" in str(session["audio"])


@either_api
@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"api_key": "a-wrong-key"}, r"status 401: Incorrect API key provided: \*\*\*\.$"),
        ({"model": "gpt-nothing"}, "refused the session: gpt-nothing does not exist"),
        ({"options": {"warmth": 1}}, "refused the session: Unknown parameter: warmth"),
    ],
)
async def test_a_refusal_stops_start_up_with_the_providers_words(kind, settings, words):
    async with kind(None).serving() as model:
        with pytest.raises(ModelError, match=words):
            await start(model, **settings)
        model.refusals.clear()


async def test_check_live_finds_a_wrong_key(tmp_path):
    async with providers() as stand_ins, LiveModel(None).serving() as model:
        front = entry_for(model, api_key="a-wrong-key")
        folder = write_desk(tmp_path, {"service.yaml": {"models": {"fast": front}}})
        ran = await holdless("check", folder, "--live", env=environment(stand_ins))
    assert ran.code != 0 and "Incorrect API key provided: ***" in ran.out + ran.err


async def test_a_typed_call_is_answered_by_the_text_front_and_opens_no_session():
    model, events = LiveModel(None), []
    async with desk_on(model, fallback=["text"]) as line:
        phone = Phone(line.url, text_only=True)
        phone.on_event = events.append
        await phone.dial()
        phone.type("What is my balance?")
        await until(lambda: any(each.get("text") == BALANCE for each in events))
        await phone.hang_up()
    assert len(model.sessions) == 1  # The one at start-up.
