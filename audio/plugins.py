"""LiveKit plugins, loaded by name."""

import importlib
import inspect
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any, Literal

from pydantic import SecretStr

from audio.errors import AudioError

Kind = Literal["STT", "TTS", "LLM"]


def _module_name(provider: str) -> str:
    return "livekit.plugins." + provider.replace("-", "_")


def is_installed(provider: str) -> bool:
    """Whether there is such a plugin, found without importing it."""
    try:
        return provider.replace("-", "_").isidentifier() and bool(find_spec(_module_name(provider)))
    except ModuleNotFoundError:
        return False


def plugin_class(provider: str, kind: Kind) -> Any:
    """A plugin's class. `deepgram` gives its class named `kind`, and `deepgram.STTv2` that one.

    LiveKit lets a plugin be imported only on the main thread.
    """
    name, _, attribute = provider.partition(".")
    if not is_installed(name):
        raise AudioError(
            f"The provider {name!r} is not local, openai or an installed LiveKit plugin "
            f"(pip install livekit-plugins-{name.replace('_', '-')})."
        )
    try:
        module = importlib.import_module(_module_name(name))
    except (ImportError, RuntimeError) as error:
        raise AudioError(f"The LiveKit plugin {name!r} cannot be loaded: {error}.") from error
    found = getattr(module, attribute or kind, None)
    if found is None:
        raise AudioError(f"The LiveKit plugin {name!r} has no {attribute or kind}.")
    return found


def create_plugin(
    provider: str,
    kind: Kind,
    options: Mapping[str, Any],
    *,
    offered: Mapping[str, Any] | None = None,
) -> Any:
    """An instance of a plugin's class, given each of `options` that is not None.

    Secrets are unwrapped. What is `offered`, such as `language` or `http_session`, is passed
    only if the class names that parameter and `options` does not set it.
    """
    factory = plugin_class(provider, kind)
    accepted = inspect.signature(factory).parameters
    arguments = {name: value for name, value in (offered or {}).items() if name in accepted}
    arguments |= {name: value for name, value in options.items() if value is not None}
    for name, value in arguments.items():
        if isinstance(value, SecretStr):
            arguments[name] = value.get_secret_value()
    try:
        return factory(**arguments)
    except Exception as error:  # Each plugin refuses its options in a way of its own.
        reason = hide_secrets(str(error), options).rstrip(".")
        raise AudioError(f"The {provider} {kind} plugin refused its settings: {reason}.") from None


def hide_secrets(text: str, options: Mapping[str, Any]) -> str:
    """`text` on one line, without the values of the options that look like credentials."""
    for name, value in options.items():
        if isinstance(value, SecretStr):
            value = value.get_secret_value()
        elif not any(word in name.lower() for word in ("key", "token", "secret", "password")):
            continue
        if value and isinstance(value, str):
            text = text.replace(value, "***")
    return " ".join(text.split())
