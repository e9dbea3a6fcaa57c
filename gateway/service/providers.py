"""The entries of `models` and `speech`: their short forms, and the checks that need the folder."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from audio.plugins import is_installed
from audio.settings import SttSettings, TtsSettings
from gateway.service.faults import Faults, nearest, quoted, suggestion
from gateway.service.node import Node
from gateway.service.validation import validate
from gateway.service.values import is_url
from holdless.shutdowns import shutdown_of
from subagents.chat.settings import ModelSettings
from subagents.local.settings import LocalOptions

REALTIME = "openai-realtime"
LIVE = "openai-live"
SPEECH_TO_SPEECH = {
    REALTIME: re.compile(r"gpt-(4o-(mini-)?)?realtime(?!-whisper|-translate)"),
    LIVE: re.compile(r"gpt-live-\d"),
}
"""The providers, and how the names of their models begin."""
_BUILT_IN = ("local", "openai", *SPEECH_TO_SPEECH)
_BUILT_IN_KEYS = {"api", "headers", "query"}
_PATH_STARTS = ("./", "../", "/", "~")


def is_embedded_front(settings: ModelSettings) -> bool:
    return settings.provider == "local" and settings.model is None


def expand_short_forms(root: Node, faults: Faults) -> None:
    """Rewrite lists, named fallbacks and plugins' own keys as the settings models spell them."""
    for entry, _ in _entries(root):
        _list_as_fallbacks(entry)
    if models := root.child("models"):
        for entry in models.children():
            _copy_named_fallbacks(entry, models, faults)
    for entry, settings in _entries(root):
        for each in (entry, *_fallbacks(entry)):
            _gather_options(each, settings)
            if settings is ModelSettings:
                _choose_api(each, faults, is_fallback=each is not entry)


def check_providers(root: Node, folder: Path, faults: Faults) -> None:
    """Check every entry, and make the paths of local models absolute."""
    _resolve_local_model(root.child("matcher"), folder, faults)
    for entry, settings in _entries(root):
        for each in (entry, *_fallbacks(entry)):
            if not isinstance(each.value, dict) or each.at("provider").unset:
                continue
            if _provider(each) == "local":
                if settings is ModelSettings and (options := each.child("options")):
                    validate(options, LocalOptions, faults)
                _check_local(each, folder, faults)
            else:
                _check_hosted(each, settings is ModelSettings, faults)


def _entries(root: Node) -> Iterator[tuple[Node, type[BaseModel]]]:
    if (models := root.child("models")) and isinstance(models.value, dict):
        yield from ((entry, ModelSettings) for entry in models.children())
    for key, settings in (("stt", SttSettings), ("tts", TtsSettings)):
        if (speech := root.child("speech")) and (entry := speech.child(key)):
            yield entry, settings


def _provider(entry: Node) -> str:
    return named.text if (named := entry.child("provider")) else "local"


def _fallbacks(entry: Node) -> list[Node]:
    fallback = entry.child("fallback")
    return fallback.value if fallback and isinstance(fallback.value, list) else []


def _list_as_fallbacks(entry: Node) -> None:
    if isinstance(entry.value, list) and entry.value and isinstance(entry.value[0].value, dict):
        first, *rest = entry.value
        assert isinstance(first.value, dict)
        if "fallback" not in first.value:
            listed = Node(entry.file, entry.line, rest, (*entry.keys, "fallback"))
            entry.value = {**first.value, "fallback": listed}
    fallback = entry.child("fallback")
    if fallback and fallback.value and not isinstance(fallback.value, list):
        fallback.value = [fallback.copy((*fallback.keys, 0))]


def _copy_named_fallbacks(entry: Node, models: Node, faults: Faults) -> None:
    """A name stands for that model alone, without its fallbacks, so two may name each other."""
    others = {str(each.keys[-1]): each for each in models.children() if each is not entry}
    for name in [each for each in _fallbacks(entry) if each.text and not each.unset]:
        if (model := others.get(name.text)) is None:
            advice = suggestion(name.text, others, "Declare it under `models`.")
            faults.add(name, f"There is no other model {quoted(name.text)}.", advice)
            entry.at("fallback").drop(name)
        elif isinstance(model.value, dict):
            own = {key: node for key, node in model.value.items() if key != "fallback"}
            name.value = {key: node.copy((*name.keys, key)) for key, node in own.items()}


def _choose_api(entry: Node, faults: Faults, *, is_fallback: bool) -> None:
    """`openai` with the name of a speech-to-speech model means that model's provider."""
    if _provider(entry) == "openai" and (model := entry.child("model")) and not entry.child("api"):
        for provider, names in SPEECH_TO_SPEECH.items():
            if names.match(model.text):
                entry.at("provider").value = provider
    if is_fallback and _provider(entry) in SPEECH_TO_SPEECH:
        faults.add(entry, "A speech-to-speech model cannot be a fallback.", "Name a text model.")


def _gather_options(entry: Node, settings: type[BaseModel]) -> None:
    if not isinstance(entry.value, dict) or _provider(entry) in _BUILT_IN:
        return
    options = entry.child("options") or Node(entry.file, entry.line, {}, (*entry.keys, "options"))
    if not isinstance(options.value, dict):
        return
    # A key that is nearly one of ours is a slip, and stays to be reported.
    ours = settings.model_fields.keys() - _BUILT_IN_KEYS
    for key in [key for key in entry.value if not nearest(key, ours, 0.8)]:
        if key not in options.value:
            options.value[key] = entry.value.pop(key)
    entry.value["options"] = options


def _check_local(entry: Node, folder: Path, faults: Faults) -> None:
    if entry.child("base_url") and not entry.damaged:
        faults.add(
            entry, "A local model has no `base_url`.", "For a server, add `provider: openai`."
        )
    for key in ("model", "voice"):
        _resolve_local_model(entry.child(key), folder, faults)


def _resolve_local_model(node: Node | None, folder: Path, faults: Faults) -> None:
    if node is None or not node.text or node.unset:
        return
    if found := existing_path(folder, node.text):
        node.value = str(found)
    elif node.text.startswith(_PATH_STARTS):
        advice = "A relative path starts at the service's folder."
        faults.add(node, f"There is no model at {quoted(node.written)}.", advice)


def _check_hosted(entry: Node, chat: bool, faults: Faults) -> None:
    provider, where = _provider(entry), entry.at("provider")
    if provider in SPEECH_TO_SPEECH and not chat:
        faults.add(where, f"`{provider}` is a provider for `models`.", "Use `openai` here.")
    elif provider not in _BUILT_IN and not is_installed(provider.partition(".")[0]):
        close = nearest(provider, _BUILT_IN, 0.7)
        advice = (
            f"Did you mean {quoted(close)}?"
            if close
            else "Use `local`, `openai` for any compatible server, or install its LiveKit plugin."
        )
        faults.add(where, f"Unknown provider {quoted(provider)}.", advice)
    elif provider in ("openai", LIVE) and chat and not entry.child("model") and not entry.damaged:
        faults.add(entry, f"{entry.label} lacks `model`.", "Add the name that its server uses.")
    url = entry.child("base_url")
    if url and url.text and not is_url(url.text, "http", "https", "ws", "wss"):
        faults.add(url, "`base_url` must be a URL such as https://api.example.com/v1.")
    model = entry.child("model")
    built_in = provider in _BUILT_IN
    if built_in and model and (ending := shutdown_of(model.text, url.text if url else None)):
        faults.warn(model, str(ending))


def existing_path(folder: Path, written: str) -> Path | None:
    """The file or folder that a path in a service's file means, if there is one."""
    for spelling in (written, unicodedata.normalize("NFD", written)):
        with suppress(OSError, RuntimeError, ValueError):
            path = folder / Path(spelling.replace("\\", "/")).expanduser()
            if path.exists():
                return path
    return None
