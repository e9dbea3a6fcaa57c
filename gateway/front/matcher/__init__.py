"""Matches a caller's words against the `examples` of a speaker's tools and replies."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from gateway.delegation.events import Match
from gateway.front.matcher.reader import Reader, Reading
from gateway.front.matcher.scores import Guess, Label
from gateway.front.types import Matcher
from gateway.service.types import Reply, Speaker
from holdless.language.cues import Cues, cues_for
from subagents.local.embedding import Embedder, in_background, open_embedder, while_indexing

END_CALL_BAR = 0.6
"""Hanging up cannot be taken back."""


async def create_matcher(speaker: Speaker) -> Matcher:
    """Load the model, unless the speaker has no examples."""
    if not any(examples_of(speaker).values()):
        return NoMatcher()
    return ExampleMatcher(await create_reader(speaker), speaker.replies)


async def create_reader(
    speaker: Speaker, more: Mapping[Label, Sequence[str]] | None = None
) -> Reader:
    """`more` adds examples to some labels. Raises `SubagentError` if the model cannot be had."""
    embedder = await open_embedder(speaker.matcher, speaker.language)
    by_label = examples_of(speaker)
    for label, texts in (more or {}).items():
        by_label[label] = (*by_label.get(label, ()), *texts)
    examples = tuple(by_label.items())
    return await while_indexing(lambda: _reader(embedder, examples, cues_for(speaker.language)))


def examples_of(speaker: Speaker) -> dict[Label, tuple[str, ...]]:
    tools = {Label("tool", name): manners.examples for name, manners in speaker.manners.items()}
    replies = enumerate(speaker.replies)
    return tools | {Label("reply", str(index)): reply.examples for index, reply in replies}


def reply_for(guess: Guess, replies: Sequence[Reply]) -> Reply | None:
    if not guess.sure or guess.labels[0].kind != "reply":
        return None
    reply = replies[int(guess.labels[0].name)]
    return None if reply.end_call and guess.score < END_CALL_BAR else reply


@lru_cache(maxsize=32)
def _reader(
    embedder: Embedder, examples: tuple[tuple[Label, tuple[str, ...]], ...], cues: Cues
) -> Reader:
    return Reader(embedder, dict(examples), cues.language.code)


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
        return [
            Match(tool, p.request, p.guess.score, p.guess.example)
            for p in parts
            if (tool := p.guess.tool)
        ]

    async def reply(self, text: str) -> Reply | None:
        if not self._replies:
            return None
        part, *others = (await self._read(text)).parts
        return None if others else reply_for(part.guess, self._replies)

    async def _read(self, text: str) -> Reading:
        return await in_background(lambda: self._reader.read(text))
