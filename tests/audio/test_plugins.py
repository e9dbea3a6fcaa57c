import pytest
from pydantic import SecretStr

from audio.errors import AudioError
from audio.plugins.loading import plugin_class
from audio.plugins.parameters import Parameters
from audio.plugins.plugin import Plugin


def parameters(provider, kind):
    """Read from the class alone: Google's looks for credentials as soon as it is made."""
    return Parameters(plugin_class(provider, kind))


async def test_a_plugin_gets_its_options_and_only_the_offers_it_takes():
    options = {"api_key": SecretStr("k"), "model": "nova-2", "base_url": None}
    plugin = Plugin("deepgram", "STT", options)
    assert plugin.create(model="nova-3", colour="red", keyterm=["Pix"]).model == "nova-2"
    await plugin.aclose()


@pytest.mark.parametrize(
    "provider, kind, options, reason",
    [
        ("nowhere", "STT", {}, "pip install livekit-plugins-nowhere"),
        ("../os", "STT", {}, "not local, openai or an installed"),
        ("deepgram", "LLM", {}, "has no LLM"),
        ("deepgram.stt:x y", "STT", {}, "has no stt:x y"),
        ("deepgram.__version__", "STT", {}, "is not a class"),
        ("deepgram.TTS", "STT", {"api_key": "k"}, "is not a LiveKit STT class"),
        ("deepgram", "STT", {"api_key": "k", "colour": "red"}, "colour"),
        ("deepgram", "STT", {}, "API key is required"),
    ],
)
async def test_a_plugin_that_cannot_be_made_says_why(provider, kind, options, reason, monkeypatch):
    monkeypatch.delenv("DEEPGRAM_API_KEY", raising=False)
    plugin = Plugin(provider, kind, options)
    with pytest.raises(AudioError, match=reason):
        plugin.parameters.language("en", options)
        plugin.create()
    await plugin.aclose()


def test_secrets_stay_out_of_messages():
    options = {"api_key": SecretStr("hunter2"), "auth_token": "abc123", "model": "nova"}
    options["http_options"] = {"headers": {"Authorization": "Basic c2VjcmV0"}}
    error = ValueError("nova:\nhunter2 abc123 c2VjcmV0")
    assert Plugin("deepgram", "STT", options).reason(error) == "nova: *** *** ***"


@pytest.mark.parametrize(
    "provider, kind, tag, options, expected",
    [
        ("google", "STT", "fr", {}, {"languages": "fr-FR"}),
        ("google", "STT", "pt_BR", {}, {"languages": "pt-BR"}),
        ("google", "STT", "fr", {"languages": ["fr-CA", "en-CA"]}, {}),
        ("google", "TTS", "en", {}, {"language": "en-US"}),
        ("google", "TTS", "en", {"voice": "en-GB-Chirp3-HD-Kore"}, {"language": "en-GB"}),
        ("deepgram", "STT", "fr", {}, {"language": "fr"}),
        ("deepgram", "STT", "fr-FR", {}, {"language": "fr"}),
        ("deepgram", "TTS", "fr", {}, {}),
        ("deepgram.STTv2", "STT", "en", {}, {}),
        ("elevenlabs", "STT", "pt-BR", {}, {"language_code": "pt"}),
        ("assemblyai", "STT", "de", {"language_code": "en"}, {}),
        ("cartesia", "STT", "de", {}, {"language": "de"}),
        ("groq", "STT", "pt-BR", {}, {"language": "pt"}),
    ],
)
def test_the_language_takes_the_plugins_name_and_form(provider, kind, tag, options, expected):
    assert parameters(provider, kind).language(tag, options) == expected


def test_googles_vocabulary_has_a_boost():
    assert parameters("google", "STT").vocabulary(["Pix"]) == {"keywords": [("Pix", 10.0)]}


def test_azure_gets_a_locale_a_phrase_list_and_its_key():
    def recogniser(*, speech_key=None, language=None, phrase_list=None):
        """Azure's plugin is not installed, as it brings a large native SDK."""

    recogniser.__module__ = "livekit.plugins.azure.stt"
    azure = Parameters(recogniser)
    assert azure.language("de", {}) == {"language": "de-DE"}
    assert azure.vocabulary(["Pix"]) == {"phrase_list": ["Pix"]}
    assert azure.arguments({"api_key": SecretStr("k")}) == {"speech_key": "k"}


def test_a_mapping_becomes_the_object_that_a_plugin_wants():
    options = {"voice": "v", "voice_settings": {"stability": 0.5, "similarity_boost": 0.7}}
    arguments = parameters("elevenlabs", "TTS").arguments(options)
    assert (arguments["voice_id"], arguments["voice_settings"].stability) == ("v", 0.5)
