import pytest

from tests.support.speech import SpeechProvider


@pytest.fixture
async def openai(monkeypatch):
    """A stand-in at the place of OpenAI's own host. `entry` is the settings that reach it."""
    async with SpeechProvider() as provider:
        provider.entry = provider.impersonate(monkeypatch)
        yield provider


@pytest.fixture
async def azure(monkeypatch):
    async with SpeechProvider(azure=True) as provider:
        provider.entry = provider.impersonate(monkeypatch)
        yield provider
