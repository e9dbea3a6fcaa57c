"""The manual's pages, as blocks, links and anchors."""

import re
import shlex
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
MARKS = {"title", "append", "fails", "skip", "background", "expect"}


def page_paths():
    patterns = ("README.md", "docs/README.md", "docs/measurements.md", "docs/*/*.md")
    return [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]


@dataclass(frozen=True)
class Block:
    language: str
    marks: dict
    text: str
    where: str


class Page:
    def __init__(self, path):
        self.path = path
        self.text = path.read_text("utf-8")
        self._tokens = MarkdownIt("commonmark").enable("table").parse(self.text)

    @property
    def blocks(self):
        return [self._block(token) for token in self._tokens if token.type == "fence"]

    @property
    def code_spans(self):
        return [token.content for token in self._inline("code_inline")]

    @property
    def links(self):
        found = self._inline("link_open", "image")
        return [token.attrGet("href") or token.attrGet("src") for token in found]

    @property
    def anchors(self):
        """As GitHub makes them from the headings."""
        seen, anchors = Counter(), set()
        for opening, heading in zip(self._tokens, self._tokens[1:], strict=False):
            if opening.type == "heading_open":
                words = "".join(part.content for part in heading.children)
                slug = re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")
                anchors.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
                seen[slug] += 1
        return anchors

    def _inline(self, *kinds):
        parts = (part for token in self._tokens for part in token.children or ())
        return [part for part in parts if part.type in kinds]

    def _block(self, token):
        where = f"{self.path.name}:{token.map[0] + 1}"
        language, *words = shlex.split(token.info) or [""]
        marks = {name: value for name, _, value in (word.partition("=") for word in words)}
        assert marks.keys() <= MARKS, f"{where}: the marks of a block are {sorted(MARKS)}."
        assert marks.get("skip") != "", f"{where}: say why it is skipped."
        assert language not in ("bash", "shell", "console"), f"{where}: write sh, which is run."
        return Block(language, marks, token.content, where)
