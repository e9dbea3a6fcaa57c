import pytest

from audio.openai_models import resolved
from audio.settings import SttSettings, TtsSettings
from holdless.shutdowns import shutdown_dates

AZURE = {"base_url": "https://acme.openai.azure.com/openai/v1"}
OTHER = {"base_url": "https://speech.example/v1"}


@pytest.mark.parametrize(
    ("kind", "entry", "api"),
    [
        (SttSettings, {}, "realtime"),
        (SttSettings, {"model": "gpt-realtime-whisper"}, "realtime"),
        (SttSettings, {"model": "gpt-transcribe"}, "transcriptions"),
        (SttSettings, {"model": "gpt-transcribe", "api": "realtime"}, "realtime"),
        (SttSettings, AZURE | {"model": "gpt-live-transcribe"}, "realtime"),
        (SttSettings, OTHER | {"model": "gpt-live-transcribe"}, "transcriptions"),
        (TtsSettings, {}, "realtime"),
        (TtsSettings, {"model": "tts-1"}, "speech"),
        (TtsSettings, AZURE | {"model": "my-voice"}, "speech"),
        (TtsSettings, OTHER, "speech"),
        (TtsSettings, OTHER | {"model": "realtime-tts"}, "speech"),
        (TtsSettings, OTHER | {"api": "realtime"}, "realtime"),
    ],
)
def test_the_host_and_the_model_pick_the_api_unless_it_is_named(kind, entry, api):
    assert resolved(kind(provider="openai", **entry)).api == api


def test_no_default_for_openai_is_due_to_shut_down():
    entries = [SttSettings(provider="openai", api=api) for api in (None, "transcriptions")]
    models = {resolved(each).model for each in (*entries, TtsSettings(provider="openai"))}
    assert len(models) == 3
    assert not models & shutdown_dates().keys()
