"""A service's chat models, those of LiveKit plugins included."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from subagents.catalog import Catalog
from subagents.chat.models import create_chat_model
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatModel

if TYPE_CHECKING:
    from gateway.front.audio_models import AudioModel


def subagent_models(catalog: Catalog) -> set[str]:
    """The keys of the models that serve an agent used as a tool."""
    return {agent.model for agent in catalog.subagents()}


def create_models(catalog: Catalog, keys: Iterable[str] | None = None) -> dict[str, ChatModel]:
    """The models named by `keys`, by default those of the subagents. Nothing is loaded yet."""
    chosen = subagent_models(catalog) if keys is None else keys
    return {key: create_model(catalog.models[key]) for key in chosen}


def create_model(settings: ModelSettings) -> ChatModel:
    return create_chat_model(settings, _other_provider)


def create_audio_model(settings: ModelSettings) -> "AudioModel":
    # The openai package takes a while to load, and only these fronts need it.
    from gateway.front.audio_models import AudioModel

    return AudioModel(settings, create_model)


def _other_provider(settings: ModelSettings) -> ChatModel:
    from gateway.front.plugin import PluginModel

    return PluginModel(settings)
