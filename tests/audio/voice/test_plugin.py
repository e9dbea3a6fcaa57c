import pytest
from aiohttp import web

from audio.errors import AudioError
from tests.audio.voice.conftest import pitch, spoken, tone


class Deepgram:
    """The socket of Deepgram's speech API."""

    def __init__(self):
        self.queries, self.texts = [], []

    async def speak(self, request):
        if request.headers["Authorization"] != "Token dg-secret":
            raise web.HTTPUnauthorized
        self.queries.append(dict(request.query))
        socket, text = web.WebSocketResponse(), ""
        await socket.prepare(request)
        async for message in socket:
            event = message.json()
            text += event.get("text", "")
            if event["type"] == "Close":
                await socket.close()
            elif event["type"] == "Flush" and text:
                self.texts.append(text.strip())
                text = ""
                await socket.send_bytes(tone(int(request.query["sample_rate"])).tobytes())
                await socket.send_json({"type": "Flushed"})
        return socket


@pytest.fixture
async def deepgram(serve):
    server = Deepgram()
    http = await serve(web.get("/v1/speak", server.speak))
    url = str(http.make_url("/v1/speak"))
    server.settings = {"provider": "deepgram", "base_url": url, "api_key": "dg-secret"}
    return server


async def test_a_real_plugin_streams_with_its_options_on_a_kept_socket(deepgram, started):
    voice = await started(deepgram.settings | {"model": "aura", "options": {"sample_rate": 16000}})
    for sentence in ("It is $12.", "Anything else?"):
        assert pitch(await spoken(voice, sentence), 8000) == pytest.approx(440, abs=4)
    assert deepgram.texts == ["OK.", "It is $12.", "Anything else?"]
    [query] = deepgram.queries
    assert (query["model"], query["sample_rate"]) == ("aura", "16000")


async def test_a_refused_key_fails_the_start_and_stays_secret(deepgram, started, caplog):
    with pytest.raises(AudioError, match="The deepgram voice failed") as failure:
        await started(deepgram.settings | {"api_key": "wrong-secret"}, ["Hello."])
    assert "wrong-secret" not in str(failure.value) + caplog.text


async def test_an_unknown_option_is_named(deepgram, started):
    with pytest.raises(AudioError, match="pitch"):
        await started(deepgram.settings | {"options": {"pitch": 2}})
