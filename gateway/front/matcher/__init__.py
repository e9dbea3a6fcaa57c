"""Matches a caller's words against the `examples` of a speaker's tools and replies."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import lru_cache

from audio.hub import fetch
from gateway.front.matcher.reader import Reader, Reading
from gateway.front.matcher.scores import Label
from gateway.front.types import Match, Matcher
from gateway.gate.wording import base_language
from gateway.service.types import Reply, Speaker
from subagents.local.embedding import MODEL_FILES, Embedder, in_background, load_embedder

ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


async def create_matcher(speaker: Speaker) -> Matcher:
    """Load the model, unless the speaker has no examples."""
    if not any(examples_of(speaker).values()):
        return NoMatcher()
    return ExampleMatcher(await create_reader(speaker), speaker.replies)


async def create_reader(
    speaker: Speaker, more: Mapping[Label, tuple[str, ...]] | None = None
) -> Reader:
    """Raises `AudioError` or `SubagentError` when the model cannot be had."""
    english = base_language(speaker.language) == "en"
    model = speaker.matcher or (ENGLISH_MODEL if english else MULTILINGUAL_MODEL)
    folder = await asyncio.to_thread(fetch, model, MODEL_FILES)
    examples = tuple({**examples_of(speaker), **(more or {})}.items())
    return await in_background(lambda: _reader(load_embedder(folder), examples, speaker.language))


def examples_of(speaker: Speaker) -> dict[Label, tuple[str, ...]]:
    tools = {Label("tool", name): manners.examples for name, manners in speaker.manners.items()}
    replies = enumerate(speaker.replies)
    return tools | {Label("reply", str(index)): reply.examples for index, reply in replies}


@lru_cache(maxsize=32)
def _reader(
    embedder: Embedder, examples: tuple[tuple[Label, tuple[str, ...]], ...], language: str
) -> Reader:
    return Reader(embedder, dict(examples), language)


class NoMatcher:
    async def sure(self, text: str) -> Sequence[Match]:
        return ()

    async def reply(self, text: str) -> Reply | None:
        return None


class ExampleMatcher:
    def __init__(self, reader: Reader, replies: Sequence[Reply]) -> None:
        self._reader = reader
        self._replies = replies

    async def sure(self, text: str) -> Sequence[Match]:
        parts = (await self._read(text)).parts
        return [Match(tool, p.request, p.guess.score) for p in parts if (tool := p.guess.tool)]

    async def reply(self, text: str) -> Reply | None:
        if not self._replies:
            return None
        part, *others = (await self._read(text)).parts
        if others or not part.guess.sure or part.guess.labels[0].kind != "reply":
            return None
        return self._replies[int(part.guess.labels[0].name)]

    async def _read(self, text: str) -> Reading:
        return await in_background(lambda: self._reader.read(text))
