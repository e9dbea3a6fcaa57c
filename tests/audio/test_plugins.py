import pytest
from pydantic import SecretStr

from audio.errors import AudioError
from audio.plugins import create_plugin, hide_secrets


def test_a_plugin_gets_its_options_and_only_the_offers_it_takes():
    options = {"api_key": SecretStr("k"), "model": "nova-2", "base_url": None}
    plugin = create_plugin("deepgram", "STT", options, offered={"model": "nova-3", "colour": "red"})
    assert plugin.model == "nova-2"


@pytest.mark.parametrize(
    "provider, kind, options, reason",
    [
        ("nowhere", "STT", {}, "pip install livekit-plugins-nowhere"),
        ("../os", "STT", {}, "not local, openai or an installed"),
        ("deepgram", "LLM", {}, "has no LLM"),
        ("deepgram", "STT", {"api_key": "k", "colour": "red"}, "colour"),
        ("deepgram", "STT", {}, "API key is required"),
    ],
)
def test_a_plugin_that_cannot_be_made_says_why(provider, kind, options, reason, monkeypatch):
    monkeypatch.delenv("DEEPGRAM_API_KEY", raising=False)
    with pytest.raises(AudioError, match=reason):
        create_plugin(provider, kind, options)


def test_secrets_stay_out_of_messages():
    options = {"api_key": SecretStr("hunter2"), "auth_token": "abc123", "model": "nova"}
    assert hide_secrets("nova:\nhunter2 abc123", options) == "nova: *** ***"
