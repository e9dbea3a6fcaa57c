"""One configured plugin: its instance, and its faults in words that hold no secret."""

import json
import logging
import os
import re
import traceback
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations
from typing import Any

from pydantic import SecretStr

from audio.errors import AudioError
from audio.plugins.connection import Connection
from audio.plugins.loading import Kind, module_name, plugin_class
from audio.plugins.parameters import Parameters
from holdless.web import excerpt

_CREDENTIAL = re.compile(r"key(?![a-z])|token(?![a-z])|secret|password|authorization", re.I)
_MESSAGE_FIELDS = ("error", "detail", "message", "err_msg")

logger = logging.getLogger(__name__)


class Plugin:
    def __init__(self, provider: str, kind: Kind, options: Mapping[str, Any]) -> None:
        self.connection = Connection()
        self._provider, self._kind, self._options = provider, kind, options
        self._secrets = [*filter(None, _secrets({"options": options, "environment": os.environ}))]
        own = module_name(provider.partition(".")[0])
        self._loggers = [logging.getLogger(name) for name in (own, "livekit.agents")]
        self._last_logged = ""
        self._instance: Any = None

    @property
    def parameters(self) -> Parameters:
        return Parameters(plugin_class(self._provider, self._kind))

    def create(self, **offers: Any) -> Any:
        """The instance. An offer is left out if the options set it or the plugin will not have it.

        Only some of a provider's models take a language or a vocabulary.
        """
        if self._instance is None:
            for each in self._loggers:
                each.addFilter(self._tidy)
            self._instance = self._create(offers)
        return self._instance

    def reason(self, error: BaseException) -> str:
        """What the provider said, as far as the plugin's error tells."""
        said = [_message(getattr(error, "message", None) or str(error) or type(error).__name__)]
        if body := getattr(error, "body", None):
            said = [_message(body)] if isinstance(body, dict) else [*said, _message(body)]
        elif (cause := error.__cause__) is not None:
            said.append(_message(getattr(cause, "message", None) or type(cause).__name__))
        status = getattr(error, "status_code", None) or getattr(error, "status", None)
        return self._quote(": ".join(dict.fromkeys(said)), status)

    def failure(self, name: str, error: BaseException, since: float) -> AudioError:
        """For a request that began at `since`. What came over the wire outranks the plugin."""
        refusal = self.connection.refusal_since(since)
        reason = self._quote(_message(refusal.said), refusal.status) if refusal else None
        failure = AudioError(f"{name} failed: {reason or self.reason(error)}.")
        failure.retry_after = refusal.retry_after if refusal else None
        return failure

    async def aclose(self) -> None:
        instance, self._instance = self._instance, None
        if instance is not None:
            await instance.aclose()
        await self.connection.aclose()
        for each in self._loggers:
            each.removeFilter(self._tidy)

    def _create(self, offers: Mapping[str, Any]) -> Any:
        factory = plugin_class(self._provider, self._kind)
        name = f"The {self._provider} {self._kind} plugin"
        parameters = Parameters(factory)
        speech = self._kind != "LLM" and "http_session" in parameters
        fixed = {"http_session": self.connection.session()} if speech else {}
        wanted = [key for key in offers if key in parameters and key not in self._options]
        for count in range(len(wanted), -1, -1):
            for kept in combinations(wanted, count):
                try:
                    arguments = {key: offers[key] for key in kept} | fixed
                    instance = factory(**arguments | parameters.arguments(self._options))
                except Exception as error:  # Each plugin refuses its options in a way of its own.
                    refusal = self.reason(error)
                    continue
                if self._kind not in (each.__name__ for each in type(instance).__mro__):
                    raise AudioError(f"{self._provider} is not a LiveKit {self._kind} class.")
                if count < len(wanted):
                    logger.warning("%s goes without a setting: %s.", name, refusal)
                return instance
        raise AudioError(f"{name} refused its settings: {refusal}.")

    def _quote(self, said: str, status: object) -> str:
        said = excerpt(said, self._secrets)
        return f"{said} ({status})" if isinstance(status, int) and status >= 400 else said

    def _tidy(self, record: logging.LogRecord) -> bool:
        """Plugins log what a provider said, key and all, and some repeat a warning every turn."""
        text = record.getMessage()
        error = record.exc_info[1] if record.exc_info else None
        shown = "".join([text, *(traceback.format_exception(error) if error else ())])
        # A refusal is no fault in the plugin's code, and needs no traceback.
        if hasattr(error, "retryable") or any(secret in shown for secret in self._secrets):
            text += f": {self.reason(error)}" if error else ""
            record.msg = excerpt(text, self._secrets, len(text))
            record.args = record.exc_info = None
        repeated, self._last_logged = text == self._last_logged, text
        return not (repeated and record.levelno == logging.WARNING)


def _secrets(values: Mapping[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        if isinstance(value, SecretStr):
            yield value.get_secret_value()
        elif isinstance(value, Mapping):
            yield from _secrets(value)
        elif isinstance(value, str) and _CREDENTIAL.search(str(name)):
            yield value


def _message(said: Any) -> str:
    """The sentence inside an error's body."""
    with suppress(ValueError, TypeError, RecursionError):
        said = json.loads(said)
    while isinstance(said, dict) and (inner := [*filter(None, map(said.get, _MESSAGE_FIELDS))]):
        said = inner[-1]
    return str(said).rstrip(".")
