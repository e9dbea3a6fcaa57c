"""Stretches of a model's output that are not speech: reasoning, tool calls, JSON and code."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

MAX_KEPT = 32_000
"""Characters of a block that are remembered. The rest is still swallowed."""

Kind = Literal["reasoning", "call", "data", "machinery"]
"""A `call` or `data` may hold a real tool call. `data` stands inside a sentence."""

_REASONING = re.compile(
    r"(\w+:)?(think(ing)?|thoughts?|reason(ing)?|reflection|analysis|scratch_?pad|plan(ning)?"
    r"|internal\w*|inner_monologue)"
)
_ECHO = re.compile(
    r"(tool|function)[_-]?(response|result|output)s?|observation|system|script|style"
)
_CALL = re.compile(r"(\w+:)?(tools?|functions?|invoke|action|call|json)([_-]?(calls?|use|code))?")
_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*)((?:[\s=][^<>]*?)?)(/?)>$")
_SQUARE_TAG = re.compile(r"\[(/?)(THINK|TOOL_CALLS?|TOOL_REQUEST|TOOL_RESULTS?|ARGS|INST)\]$")
_TOKEN = re.compile(r"<[|｜]([^<>]{1,40}?)[|｜]?>$")
_CALLED = re.compile(r"(?:\[\s*|`)?(?:print\()?(?:\w+\.)*([A-Za-z_][\w-]*)\($")
_HIDDEN_CHANNEL = re.compile(r"<\|channel\|>\s*(analysis|commentary)$")
_TURN_ENDS = ("<|end|>", "<|call|>", "<|return|>")


@dataclass(slots=True)
class Block:
    """Takes characters up to one of its `closers` or, with none, until its brackets balance."""

    kind: Kind
    text: str
    closers: tuple[str, ...] = ()
    _depth: int = field(default=0, init=False)
    _quote: str = field(default="", init=False)
    _tail: str = field(default="", init=False)
    _escaped: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        self._depth = sum(self.text.count(bracket) for bracket in "{[(")

    def take_run(self, text: str, at: int) -> int:
        """Take the characters from `at` that cannot end the block, and return where they end."""
        ends = "".join(closer[-1] for closer in self.closers) or "\\\"'{}[]()"
        run = None if self._escaped else re.compile(f"(?i)[^{re.escape(ends)}]+").match(text, at)
        if not run:
            return at
        self.text += run[0][: max(0, MAX_KEPT - len(self.text))]
        self._tail = (self._tail + run[0][-80:].lower())[-80:] if self.closers else run[0][-1]
        return run.end()

    def take(self, character: str) -> bool:
        """Return whether the block has ended."""
        if len(self.text) < MAX_KEPT:
            self.text += character
        if self.closers:
            self._tail = (self._tail + character.lower())[-80:]
            return self._tail.endswith(self.closers)
        self._balance(character)
        return self._depth == 0

    def _balance(self, character: str) -> None:
        if self._escaped:
            self._escaped = False
        elif self._quote:
            self._escaped = character == "\\"
            if character == self._quote:
                self._quote = ""
        elif character == '"' or (character == "'" and not self._tail.isalnum()):
            self._quote = character
        else:
            self._depth += (character in "{[(") - (character in "}])")
        self._tail = character


@dataclass(frozen=True, slots=True)
class Mark:
    """Markup at the end of the text, from `start` on."""

    start: int
    effect: Block | Literal["skip", "break", "ends_reasoning"]
    complete: bool = False
    """The block is no more than this mark."""


def find_mark(text: str, tools: Collection[str]) -> Mark | None:
    """Recognise markup by its last character, so that nothing depends on what comes next."""
    match text[-1]:
        case ">":
            return _token(text) or _tag(text, tools)
        case "]":
            return _square_tag(text)
        case "{":
            start = len(text[:-1].rstrip("[ \n"))
            return Mark(start, Block("data", text[start:]))
        case "(":
            return _call(text, tools)
        case "`" | "~" if text.endswith(text[-1] * 3):
            return Mark(len(text) - 3, Block("call", text[-3:], (text[-3:],)))
        case "s" | "y" if found := _HIDDEN_CHANNEL.search(text[-30:]):
            kind: Kind = "reasoning" if found[1] == "analysis" else "call"
            return Mark(len(text) - len(found[0]), Block(kind, found[0], _TURN_ENDS))
        case "-" if text.endswith("<!--"):
            return Mark(len(text) - 4, Block("reasoning", "<!--", ("-->",)))
    return None


def _token(text: str) -> Mark | None:
    """A chat template's special token."""
    found = _TOKEN.search(text)
    if not found or found[1] == "channel":
        return None
    name = found[1].replace("▁", "_")
    if name == "message" and (header := re.search(r"(assistant)?<\|channel\|>.*$", text)):
        return Mark(header.start(), "break")
    if re.fullmatch(r"tool_calls?(_section)?_begin", name):
        closer = found[0].replace("begin", "end")
        return Mark(found.start(), Block("call", found[0], (closer,)))
    if name in ("begin_of_thought", "START_THINKING", "thinking", "think"):
        closers = ("<|end_of_thought|>", "<|end_thinking|>", f"<|/{name.lower()}|>")
        return Mark(found.start(), Block("reasoning", found[0], closers))
    return Mark(found.start(), "break")


def _tag(text: str, tools: Collection[str]) -> Mark | None:
    found = _TAG.search(text)
    if not found:
        return None
    closing, name, empty = found[1], found[2].lower(), found[4]
    if _REASONING.fullmatch(name) and closing:
        return Mark(found.start(), "ends_reasoning")
    kind = "call" if found[2] in tools else _kind_of(name)
    if kind and not closing:
        block = Block(kind, found[0], (f"</{name}>", f"</{name} >"))
        return Mark(found.start(), block, complete=bool(empty))
    breaks = re.fullmatch(r"br|p|li|div|tr|h\d|\w+_of_turn", name)
    if not breaks and found[2].isupper() and len(name) > 3:
        return None  # A code, as in <SAVE10>.
    return Mark(found.start(), "break" if breaks else "skip")


def _square_tag(text: str) -> Mark | None:
    found = _SQUARE_TAG.search(text)
    if not found:
        return None
    name = found[2].lower()
    if name == "think":
        block = Block("reasoning", found[0], ("[/think]",))
        return Mark(found.start(), "ends_reasoning" if found[1] else block)
    return Mark(found.start(), "skip" if name == "args" else "break")


def _kind_of(tag: str) -> Kind | None:
    if _REASONING.fullmatch(tag):
        return "reasoning"
    if _ECHO.fullmatch(tag):
        return "machinery"
    return "call" if _CALL.fullmatch(tag) else None


def _call(text: str, tools: Collection[str]) -> Mark | None:
    offset = max(0, len(text) - 120)
    found = _CALLED.search(text[offset:])
    if found and (found[1] in tools or "_" in found[1].strip("_")):
        return Mark(offset + found.start(), Block("data", found[0]))
    return None
