import pytest

from audio.errors import AudioError
from audio.hearing import realtime
from audio.hearing.service import create_hearing
from audio.hearing.types import Draft, HearingFailed, VoicePaused
from audio.reports import Retried, Usage
from audio.settings import SttSettings
from tests.audio.hearing.ear import listening, silence, voice
from tests.support.callers import until
from tests.support.speech import KEY

BALANCE, HOURS = "What is my balance?", "When do you close?"


async def says(ear, provider, text, seconds=1.2):
    await ear.hear(provider.recogniser.speech(text, seconds), silence(0.5))


async def test_openai_streams_with_the_current_fields_and_sends_only_speech(openai):
    async with listening(language="en-GB", vocabulary=["Pix"], **openai.entry) as ear:
        await says(ear, openai, BALANCE)
        await ear.hear(silence(5), step=0.5)
        await says(ear, openai, HOURS)
    assert ear.turns == [BALANCE, HOURS]
    fields = {"model": "gpt-live-transcribe", "languages": ["en"], "keywords": ["Pix"]}
    assert openai.configs[0]["audio"]["input"]["transcription"] == fields
    _, *turns = openai.commits
    assert [sound.seconds < 2 for sound in turns] == [True, True]
    assert ear.reports == [Usage("stt", fields["model"], s.seconds, 0, 30, 12) for s in turns]
    assert not openai.refused


async def test_interim_text_comes_while_the_caller_is_speaking(openai):
    openai.hears = lambda sound: "What is"
    async with listening(**openai.entry) as ear:
        await ear.hear(voice(1))
        assert (await ear.until(Draft)).text == "What is"
        assert not ear.of(VoicePaused)


async def test_a_pause_in_mid_sentence_gives_one_turn(openai):
    async with listening(**openai.entry) as ear:
        await says(ear, openai, "I want to pay my")
        await says(ear, openai, "gas bill today.")
    assert ear.turns == ["I want to pay my gas bill today."]


async def test_a_discarded_turn_stays_out_of_the_next(openai):
    async with listening(**openai.entry) as ear:
        await ear.hear(openai.recogniser.speech(HOURS, 1.2))
        ear.listener.discard()
        await ear.hear(silence(0.5))
        await says(ear, openai, BALANCE)
    assert ear.turns == [BALANCE]
    assert not openai.refused


async def test_a_session_that_ends_between_turns_is_replaced(openai):
    async with listening(**openai.entry) as ear:
        await says(ear, openai, BALANCE)
        await openai.drop_sockets()
        await says(ear, openai, HOURS)
    assert ear.turns == [BALANCE, HOURS]
    await until(lambda: not openai.sockets)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [(RuntimeError(f"{KEY} has no credit"), "*** has no credit"), (None, "time")],
)
async def test_a_turn_that_the_stream_fails_is_read_again(fault, reason, openai, monkeypatch):
    monkeypatch.setattr(realtime, "GIVE_UP_AFTER", 0.5)
    async with listening(**openai.entry, model="gpt-transcribe", api="realtime") as ear:
        answers = [fault, BALANCE]
        openai.hears = lambda sound: answers.pop(0)
        await says(ear, openai, BALANCE)
    assert ear.turns == [BALANCE]
    assert reason in next(each for each in ear.reports if isinstance(each, Retried)).reason


async def test_a_lasting_refusal_is_the_reason_of_the_failure(openai):
    async with listening(**openai.entry) as ear:
        openai.hears = lambda sound: RuntimeError("You exceeded your quota.")
        await ear.hear(voice(0.5), silence(1))
    assert "You exceeded your quota" in ear.of(HearingFailed)[0].reason


@pytest.mark.parametrize(
    ("model", "options", "fields"),
    [
        ("gpt-transcribe", {}, {"languages": ["pt"], "keywords": ["Pix", "boleto"]}),
        ("whisper-1", {}, {"language": "pt", "prompt": "Pix, boleto"}),
        (
            "gpt-transcribe",
            {"languages": ["pt", "es"]},
            {"languages": ["pt", "es"], "keywords": ["Pix", "boleto"]},
        ),
    ],
)
async def test_an_upload_has_the_fields_that_its_model_takes(model, options, fields, openai):
    more = {"model": model, "options": options, "vocabulary": ["Pix", "boleto"]}
    async with listening(language="pt-BR", **openai.entry, **more) as ear:
        await says(ear, openai, "Qual é o meu saldo?")
    assert ear.turns == ["Qual é o meu saldo?"]
    assert openai.forms[-1] == {"model": model, **fields}
    assert (ear.reports[-1].model, ear.reports[-1].output_tokens) == (model, 12)


async def test_azures_api_version_follows_the_path(azure):
    url = f"{azure.origin}/openai/deployments/ears?api-version=2025-04-01-preview"
    async with listening(**azure.entry | {"base_url": url}) as ear:
        await says(ear, azure, BALANCE)
    assert ear.turns == [BALANCE]


@pytest.mark.parametrize("own_host", [True, False])
@pytest.mark.parametrize("api", ["realtime", "transcriptions"])
@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"api_key": "wrong-key-123"}, r"Incorrect API key provided: \*\*\*"),
        ({"headers": {"Authorization": "Bearer wrong-key-123"}}, r"provided: \*\*\*"),
        ({"model": "gpt-transcribe-0"}, "does not exist"),
        ({"model": "whisper-1"}, "has been deprecated"),
    ],
)
async def test_a_fault_fails_the_start(wrong, message, api, own_host, openai):
    openai.retired = {"whisper-1"}
    url = None if own_host else openai.url
    entry = openai.entry | {"base_url": url, "api": api, "model": "gpt-transcribe"} | wrong
    hearing = create_hearing(SttSettings(**entry), language="en")
    with pytest.raises(AudioError, match=message) as failure:
        await hearing.start()
    await hearing.aclose()
    assert "wrong-key" not in str(failure.value)
