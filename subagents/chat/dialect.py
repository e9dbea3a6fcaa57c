"""How a model wants to be asked: a first guess from its name and host, mended by its refusals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from subagents.chat.server import Server
from subagents.chat.settings import Api, ModelSettings

_EFFORTS = ("none", "minimal", "low", "medium", "high")
_NEVER_REASONS = re.compile(r"^(ft:)?(chat)?gpt-[34]|chat-latest|^gpt-audio")
_ALWAYS_REASONS = re.compile(r"^o\d|-astra|-codex|^gpt-6\.\d+-sol")
_WANTS_REASONING_BACK = re.compile(r"(^|\.)(deepseek|moonshot|kimi)\.\w+$")
_DISPENSABLE = ("stream_options", "include")
_TUNING = re.compile(
    r"(?:Unsupported|Unknown) (?:parameter|value): '(temperature|top_p|\w+_penalty|stop|seed)'"
)
_EFFORT = re.compile(r"reasoning.effort|'reasoning'")
_NO_RESPONSES = re.compile(r"operation is unsupported|not supported \w+ (the )?responses", re.I)
_STALE_REASONING = re.compile(r"encrypted.content|\brs_\w+|thought.signature", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Dialect:
    api: Api = "chat"
    effort: str | None = None
    """The reasoning effort to ask for, if `options` name none."""
    omitted: frozenset[str] = frozenset()
    """Fields of the request that the server does not take."""
    signs_calls: bool = False
    """Gemini 3 wants a signature on each step's first tool call, even on another model's."""
    reasoning_content: Literal["own", "always", "never"] = "own"
    """DeepSeek and Kimi want it on every assistant message, even on another model's."""
    takes_choice: bool = True
    takes_kept: bool = True

    def lasting(self) -> "Dialect":
        """Without what was true of one request only."""
        return replace(self, takes_choice=True, takes_kept=True)


def first_guess(settings: ModelSettings, server: Server, *, hurried: bool) -> Dialect:
    """A `hurried` model, the front, reasons as little as it can."""
    name = (settings.model or "").lower()
    reasons = server.is_openai and not _NEVER_REASONS.search(name)
    api = settings.api or ("responses" if reasons and server.has_responses else "chat")
    least = "low" if _ALWAYS_REASONS.search(name) else "none"
    return Dialect(
        api,
        least if reasons and hurried else None,
        signs_calls="gemini" in name,
        reasoning_content="always" if _WANTS_REASONING_BACK.search(server.host) else "own",
    )


def mended(dialect: Dialect, settings: ModelSettings, said: str) -> Iterator[Dialect]:
    """What might be tried after a refusal with these words, the likeliest first."""
    for field in (*_TUNING.findall(said), *(name for name in _DISPENSABLE if name in said)):
        yield replace(dialect, omitted=dialect.omitted | {field})
    if dialect.api == "chat" and "/responses" in said:  # Here it has no tools while it reasons.
        yield replace(dialect, effort=dialect.effort or "none")
        yield replace(dialect, api=settings.api or "responses")
    elif dialect.effort and _EFFORT.search(said):
        higher = _EFFORTS[_EFFORTS.index(dialect.effort) + 1 :]
        yield from (replace(dialect, effort=each) for each in higher if f"'{each}'" in said)
        yield replace(dialect, effort=None)
    if _NO_RESPONSES.search(said):
        yield replace(dialect, api=settings.api or "chat")
    if "thought_signature" in said:
        yield replace(dialect, signs_calls=True)
    if _STALE_REASONING.search(said):
        yield replace(dialect, takes_kept=False)
    if "reasoning_content" in said:
        yield replace(dialect, reasoning_content="always")
        yield replace(dialect, reasoning_content="never")
    if "tool_choice" in said and "tool_use_failed" not in said:
        yield replace(dialect, takes_choice=False)
