"""Our settings under the names, and in the forms, that a plugin's signature asks for."""

import inspect
import locale
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from types import SimpleNamespace
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

from pydantic import BaseModel, SecretStr

from holdless.language import base_language

_OTHER_NAMES = {
    "model": ("model_name", "model_id"),
    "voice": ("voice_id", "voice_name"),
    "api_key": ("speech_key",),
    "base_url": ("speech_endpoint",),
}
_LANGUAGE = ("language", "languages", "language_codes", "language_code", "language_hint")
_VOCABULARY = ("keyterm", "keyterms", "keyterms_prompt", "phrase_list", "keywords")
_BOOST = 10.0  # The middle of Google's scale.
_LOCALE = re.compile(r"[a-z]{2,3}-[A-Z]{2}\b")


class Parameters:
    def __init__(self, factory: Any) -> None:
        self._module = factory.__module__
        self._parameters = inspect.signature(factory).parameters

    def __contains__(self, name: str) -> bool:
        return name in self._parameters

    def default(self, name: str) -> Any:
        return getattr(self._parameters.get(name), "default", None)

    def arguments(self, options: Mapping[str, Any]) -> dict[str, Any]:
        arguments = {}
        for key, value in options.items():
            if value is not None:
                name = self._first_of((key, *_OTHER_NAMES.get(key, ()))) or key
                arguments[name] = self._converted(name, value)
        return arguments

    def language(self, tag: str | None, options: Mapping[str, Any]) -> dict[str, Any]:
        name = self._first_of(_LANGUAGE)
        if not tag or not name or any(each in options for each in _LANGUAGE):
            return {}
        if name == "language_hint":  # A model of one language refuses a hint.
            return {name: [base_language(tag)]} if "multi" in str(options.get("model")) else {}
        return {name: self._spelled(name, tag.replace("_", "-"), str(options.get("voice")))}

    def vocabulary(self, terms: Sequence[str]) -> dict[str, Any]:
        if not terms or not (name := self._first_of(_VOCABULARY)):
            return {}
        boosted = any(get_origin(kind) is tuple for kind in self._types(name))
        return {name: [(term, _BOOST) if boosted else term for term in terms]}

    def _spelled(self, name: str, tag: str, voice: str) -> str:
        """The tag, its language or a locale, by the codes that are listed or else the default."""
        code = base_language(tag)
        named = (tag, voice, locale.normalize(code).replace("_", "-"))
        matches = (_LOCALE.match(each) for each in named if each.startswith(f"{code}-"))
        regional = next((match[0] for match in matches if match), tag)
        listed = [each for each in self._types(name) if isinstance(each, str)]
        kin = [each for each in listed if base_language(each) == code]
        if kin:
            return next(each for each in (tag, code, regional, *kin) if each in kin)
        default = self.default(name)
        # Azure takes only locales, and nothing in its signature says so.
        if _LOCALE.match(str(default)) or ".azure." in self._module:
            return regional
        return code if "code" in name or (isinstance(default, str) and len(default) == 2) else tag

    def _converted(self, name: str, value: Any) -> Any:
        """YAML has mappings only, where a plugin may want an object of its own."""
        if isinstance(value, SecretStr):
            return value.get_secret_value()
        for kind in self._types(name) if isinstance(value, dict) else ():
            if is_typeddict(kind) or (get_origin(kind) or kind) is dict:
                break
            if isinstance(kind, type) and (is_dataclass(kind) or issubclass(kind, BaseModel)):
                return kind(**value)
        return value

    def _first_of(self, names: Sequence[str]) -> str | None:
        return next((name for name in names if name in self), None)

    def _types(self, name: str) -> Iterator[Any]:
        """Every type and literal in an annotation. Some name types that only checkers import."""
        try:
            alone = SimpleNamespace(__annotations__={name: self._parameters[name].annotation})
            pending = [get_type_hints(alone, vars(sys.modules[self._module]))[name]]
        except (KeyError, NameError, AttributeError, TypeError):
            return
        for kind in pending:
            pending += get_args(kind)
            yield kind
