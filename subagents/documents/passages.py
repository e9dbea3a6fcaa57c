"""Cuts Markdown or plain text into passages that can be spoken."""

import html
import re
import textwrap
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from subagents.documents.types import Passage

MAX_PASSAGE_CHARACTERS = 600
_TITLE_CHARACTERS = 60
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(?=[\w#\"' -]+[:=])(?:.*\n){1,100}?\1 *(?:\n|\Z)")
# An initial, or a title such as "Dr.", ends no sentence.
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.) (?=[^a-zà-ÿ0-9])")
_LABEL = re.compile(r"^[A-Z]: ")
"""As in "Q: " and "A: "."""
_STOPS = tuple(".!?:;,。！？")
_HIDDEN_HTML = re.compile(r"\s*<(!--|script|style)", re.IGNORECASE)


def passages_in(text: str, *, markdown: bool = True) -> list[Passage]:
    """Front matter, code, comments and images are left out, and a link is only its words."""
    parser = MarkdownIt().enable(["table", "strikethrough"])
    if not markdown:
        parser.disable(["code", "emphasis"])
    passages: list[Passage] = []
    heading, lead, unused = "", "", ""
    for block in SyntaxTreeNode(parser.parse(_FRONT_MATTER.sub("", text))).children:
        if block.type == "heading":
            heading, lead, unused = _words(block)[:MAX_PASSAGE_CHARACTERS], "", ""
            continue
        if block.type == "table":
            texts = list(_rows(block))
        elif block.type == "paragraph":
            title, rest = _titled(block)
            if title and unused:  # Two short lines together are facts, not headings.
                passages.append(Passage("", (_stopped(unused),)))
            heading, unused = title or heading, "" if rest else title
            texts = [rest] if rest else []
        else:
            texts = [_listed(block) if block.type.endswith("_list") else _words(block)]
        for each in filter(None, texts):
            if each.endswith(":") and not lead:
                lead = f"{each} "
            else:
                passages += _cut(heading, lead + each)
                lead, unused = "", ""
    return passages + [Passage("", (_stopped(each),)) for each in (lead.strip(), unused) if each]


def _titled(paragraph: SyntaxTreeNode) -> tuple[str, str]:
    """A first line that is a question, or a short one alone with no stop, serves as a heading."""
    first, _, rest = _text(paragraph).partition("\n")
    first, rest = _LABEL.sub("", first.strip()), _LABEL.sub("", " ".join(rest.split()))
    is_title = len(first) <= _TITLE_CHARACTERS and not (rest or first.endswith(_STOPS))
    if (first.endswith("?") and not _SENTENCE_END.search(first)) or (
        is_title and not re.search(r"[\d@:]", first)
    ):
        return first, rest
    return "", " ".join(f"{first} {rest}".split())


def _rows(table: SyntaxTreeNode) -> Iterator[str]:
    names, *rows = (list(map(_words, row.children)) for row in table.walk() if row.type == "tr")
    for first, *cells in rows:
        pairs = zip(names[1:], cells, strict=True)
        named = cells if len(cells) == 1 else [f"{name} {cell}" for name, cell in pairs if cell]
        yield f"{first}: {', '.join(named)}".strip(": ")


def _listed(items: SyntaxTreeNode) -> str:
    texts = [_words(node) for node in items.walk() if node.type == "inline"]
    if all(text[:1].islower() and not text.endswith(_STOPS) for text in texts):
        return ", ".join(texts)
    return " ".join(map(_stopped, filter(None, texts)))


def _cut(heading: str, text: str) -> Iterator[Passage]:
    sentences: list[str] = []
    for whole in _SENTENCE_END.split(_stopped(text)):
        for sentence in textwrap.wrap(whole, MAX_PASSAGE_CHARACTERS, break_on_hyphens=False):
            if sum(map(len, sentences)) + len(sentence) > MAX_PASSAGE_CHARACTERS:
                yield Passage(heading, tuple(sentences))
                sentences = []
            sentences.append(sentence)
    yield Passage(heading, tuple(sentences))


def _stopped(text: str) -> str:
    return text if text.rstrip("\"')”").endswith(_STOPS) else f"{text}."


def _words(node: SyntaxTreeNode) -> str:
    return " ".join(_text(node).split())


def _text(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text" | "code_inline":
            return node.content
        case "softbreak" | "hardbreak":
            return "\n"
        case "html_inline":
            return " " if node.content.startswith("<br") else ""
        case "html_block":
            words = html.unescape(re.sub("<[^<>]*>", " ", node.content))
            return "" if _HIDDEN_HTML.match(node.content) else words
        case "image" | "s":
            return ""
    return (" " if node.type != "inline" and node.block else "").join(map(_text, node.children))
