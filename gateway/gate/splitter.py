"""Cuts a stream of text into sentences and blocks.

It only looks back, so chunk sizes cannot change its output. Characters that can decide nothing are
taken in runs, and the others one at a time.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

from gateway.gate.blocks import Block, Kind, Mark, find_mark
from holdless.language import Language

MAX_SENTENCE = 600
"""Characters after which a sentence is cut at the next space, or at twice that, anywhere."""
PARAGRAPH = 400

_INERT = r"[^\s<>\]{(`~?!。！？।॥۔]"
_WORD = re.compile(f"{_INERT}+")
_WORDS = re.compile(f"(?: ?(?:{_INERT}|[?!。！？।॥۔]))+")
_ENDED = re.compile(r"(\S*?)([.…!?؟]+)[\"'”’»)\]*_`]*$")
_LIST_NUMBER = re.compile(r"[\s*#]*(\d{1,2}|[a-z])\.\**")
_IN_ATTRIBUTE = re.compile(r'<\w+ [^<>]*="[^"<>]*$')
_DATA = re.compile(r"""["':=@]|^\W*$|\(\)""")
_LINE_ITEM = re.compile(r"\s*([-*+•#>|]|\d{1,2}[.)])")


@dataclass(frozen=True, slots=True)
class Prose:
    text: str
    """One sentence, with its markup."""
    broken: bool = False
    """Part of a sentence that had JSON or a call in it."""


@dataclass(frozen=True, slots=True)
class Hidden:
    text: str
    kind: Kind
    lead: str = ""
    """The prose just before it, which may name a tool."""


Piece = Prose | Hidden


class Splitter:
    def __init__(self, language: Language, tools: Collection[str]) -> None:
        self._language = language
        self._tools = tools
        self._held = ""
        self._gap = ""
        self._lead = ""
        self._block: Block | None = None
        self._after_data = False
        self._pieces: list[Piece] = []
        self.steps = 0
        """The work so far. A character that may end some markup takes a search."""
        self.in_paragraphs = False
        """Plain sentences are left together, up to about `PARAGRAPH` characters."""

    def push(self, text: str) -> list[Piece]:
        at = 0
        while (at := self._read_run(text, at)) < len(text):
            self._read(text[at])
            at += 1
        return self._drain()

    def flush(self) -> list[Piece]:
        """Release a sentence that only waits for the space after its full stop."""
        if not self._block and self._ending() == "sure" and not self._held[-2:-1].isdigit():
            self._end_sentence()
        return self._drain()

    def finish(self) -> list[Piece]:
        while self._block:
            self._close(self._block)
        if unfinished := re.search(r"<[|/]?[A-Za-z_|]*$|`{2}$", self._held):
            self._held = self._held[: unfinished.start()]
        self._end_sentence()
        return self._drain()

    def _drain(self) -> list[Piece]:
        pieces, self._pieces = self._pieces, []
        return pieces

    def _read_run(self, text: str, at: int) -> int:
        """Take what needs no close reading, and return where that ends."""
        if self._block:
            return self._block.take_run(text, at)
        if self._gap or not self._held or "<" in self._held[-30:]:
            return at
        together = self.in_paragraphs and len(self._held) < PARAGRAPH
        pattern, longest = (_WORDS, PARAGRAPH) if together else (_WORD, 2 * MAX_SENTENCE)
        if run := pattern.match(text, at, at + longest - len(self._held)):
            self._held += run[0]
        return run.end() if run else at

    def _read(self, character: str) -> None:
        self.steps += 5 if character in "(>]{" else 1
        if self._block:
            if self._block.take(character):
                self._close(self._block)
        elif character.isspace():
            self._read_space(character)
        else:
            self._read_visible(character)

    def _read_space(self, space: str) -> None:
        if not self._held:
            return
        first = not self._gap
        self._gap = (self._gap + "\n")[-2:] if space == "\n" else self._gap or " "
        if (self._gap == "\n\n" and not self._held.endswith("[")) or (
            first and (len(self._held) > MAX_SENTENCE or self._ending() == "sure")
        ):
            self._end_sentence()

    def _read_visible(self, character: str) -> None:
        if self._gap and self._starts_sentence(character):
            self._end_sentence()
        self._held += (" " if self._gap else "") + character
        self._gap = ""
        if mark := find_mark(self._held, self._tools):
            self._apply(mark)
        elif _ends_at_once(self._held) or len(self._held) > 2 * MAX_SENTENCE:
            self._end_sentence()

    def _starts_sentence(self, character: str) -> bool:
        if "\n" in self._gap and not self._held.endswith("["):
            wrapped = character.islower() or self._held.endswith(",")
            return not wrapped or bool(_LINE_ITEM.match(self._held))
        return character.isupper() and self._ending() == "unsure"

    def _apply(self, mark: Mark) -> None:
        self._held, markup = self._held[: mark.start], self._held[mark.start :]
        if self._held.endswith(" ") or markup.startswith(" "):
            self._held = self._held.rstrip()
            self._gap = " " if self._held else ""
        if mark.effect == "ends_reasoning":
            self._pieces.append(Hidden(self._held + markup, "reasoning"))
            self._held = self._gap = ""
        elif mark.effect == "break":
            self._end_sentence()
        elif isinstance(mark.effect, Block):
            self._open(mark.effect)
            if mark.complete:
                self._close(mark.effect)

    def _open(self, block: Block) -> None:
        self._block = block
        if self._ending() or block.kind in ("call", "machinery"):
            self._end_sentence()

    def _close(self, block: Block) -> None:
        self._block = None
        if block.kind == "data" and not self._holds_data(block.text):
            self._read_as_prose(block.text)
            return
        if block.kind == "data":
            self._end_sentence(broken=True)
            self._after_data = True
        self._pieces.append(Hidden(block.text, block.kind, self._lead))
        self._lead = ""

    def _holds_data(self, text: str) -> bool:
        return bool(_DATA.search(text)) or any(f"{tool}(" in text for tool in self._tools)

    def _read_as_prose(self, text: str) -> None:
        """Braces with no data in them hold a placeholder or an aside, as square brackets do."""
        for character in text.translate({ord("{"): "[", ord("}"): "]", ord("("): " ("}):
            self._read(character)

    def _end_sentence(self, *, broken: bool = False) -> None:
        if any(character.isalnum() for character in self._held):
            continues = self._after_data and self._held.lstrip("`*,)] ")[:1].islower()
            self._pieces.append(Prose(self._held, broken or continues))
            self._lead = self._held
        if self._held:
            self._after_data = False
        self._held = self._gap = ""

    def _ending(self) -> str | None:
        """Whether the text ends a sentence: `sure`, or `unsure` until a capital letter follows."""
        text = self._held
        found = _ENDED.match(text.rpartition(" ")[2][-80:])
        if not found or _LIST_NUMBER.fullmatch(text) or _IN_ATTRIBUTE.search(text):
            return None
        if found[2] != ".":
            return "sure"
        word = found[1].lstrip("(\"'“*")
        words = self._language.words(word)
        if words and self._language.listed("sentences", "titles").length_at(words, 0) == len(words):
            return None
        if len(words) == 1 and words[0] in self._language.listed("sentences", "abbreviations"):
            return "unsure" if " " in text or self._language.negates(word) else None
        return "unsure" if re.fullmatch(r"(\w\.)+[^\W\d]|[A-Z]", word) else "sure"


def _ends_at_once(text: str) -> bool:
    """These need no space after them, unless they are in an address, a quotation or an aside."""
    if text[-1] in "。！？।॥۔":
        return True
    if text[-1] not in "?!" or not text[-2:-1].isalnum():
        return False
    enclosed = text.count('"') % 2 or any(
        text.count(opener) > text.count(closer) for opener, closer in ("()", "[]", "<>", "“”")
    )
    return not enclosed and not re.search(r"[/.]", text.rpartition(" ")[2])
