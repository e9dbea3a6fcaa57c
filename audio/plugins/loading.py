"""LiveKit plugins, loaded by name."""

import importlib
import inspect
import pkgutil
from importlib.util import find_spec
from typing import Any, Literal

from audio.errors import AudioError

Kind = Literal["STT", "TTS", "LLM"]


def module_name(provider: str) -> str:
    return "livekit.plugins." + provider.replace("-", "_")


def is_installed(provider: str) -> bool:
    """Whether there is such a plugin, found without importing it."""
    try:
        return provider.replace("-", "_").isidentifier() and bool(find_spec(module_name(provider)))
    except ModuleNotFoundError:
        return False


def plugin_class(provider: str, kind: Kind) -> Any:
    """`deepgram` gives its class named `kind`, and a path such as `openai.responses.LLM` that one.

    LiveKit lets a plugin be imported only on the main thread.
    """
    name, _, path = provider.partition(".")
    if not is_installed(name):
        raise AudioError(
            f"The provider {name!r} is not local, openai or an installed LiveKit plugin "
            f"(pip install livekit-plugins-{name.replace('_', '-')})."
        )
    try:
        importlib.import_module(module_name(name))
    except (ImportError, RuntimeError) as error:
        raise AudioError(f"The LiveKit plugin {name!r} cannot be loaded: {error}.") from error
    try:
        found = pkgutil.resolve_name(module_name(provider))
        found = getattr(found, kind) if inspect.ismodule(found) else found
    except (AttributeError, ValueError):
        raise AudioError(f"The LiveKit plugin {name!r} has no {path or kind}.") from None
    if not callable(found):
        raise AudioError(f"{provider} is not a class.")
    return found
