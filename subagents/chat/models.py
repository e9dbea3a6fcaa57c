"""From an entry of a service's `models` to a chat model."""

from collections.abc import Callable, Iterator

from subagents.chat.compatible import CompatibleModel
from subagents.chat.fallback import Candidate, FallbackModel
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatModel
from subagents.errors import SubagentError

PluginFactory = Callable[[ModelSettings], ChatModel]


def create_chat_model(settings: ModelSettings, plugin: PluginFactory | None = None) -> ChatModel:
    """The model with its fallbacks. `plugin` makes those that are neither openai nor local.

    Raises `SubagentError` for a fault that trying again cannot mend, such as a missing key.
    """
    return FallbackModel(
        [
            Candidate(
                entry.model or entry.provider, _create_one(entry, plugin), entry.context_tokens
            )
            for entry in _flattened(settings)
        ]
    )


def _flattened(settings: ModelSettings) -> Iterator[ModelSettings]:
    yield settings
    for fallback in settings.fallback:
        yield from _flattened(fallback)


def _create_one(settings: ModelSettings, plugin: PluginFactory | None) -> ChatModel:
    if settings.provider == "openai":
        return CompatibleModel(settings)
    if settings.provider == "local":
        from subagents.local.model import create_local_model

        return create_local_model(settings)
    if plugin is None:
        raise SubagentError(f"There is no chat model provider named {settings.provider}.")
    return plugin(settings)
