"""Which of a caller's facts a question asks for."""

from collections.abc import Collection

from gateway.scripts.expectations import contains
from gateway.scripts.service_tools import ServiceTools
from gateway.scripts.simulation.moves import Heard
from gateway.service.types import Speaker
from holdless.language.awaited import Awaited, asking_part
from subagents.local.embedding import Embedder, in_background, open_embedder
from subagents.runs.wording import spaced

LEAST_LIKENESS = 0.5


class Topics:
    """The surest evidence goes first, so the matching model is loaded only if it is needed."""

    def __init__(self, facts: Collection[str], tools: ServiceTools, speaker: Speaker) -> None:
        self._speaker = speaker
        self._by_name = {spaced(fact): fact for fact in facts}
        self._questions = list(tools.questions())

    async def asked_for(self, heard: Heard) -> str | None:
        question, language = heard.question or "", self._speaker.language
        own = (name for name, text in self._questions if contains(question, text) and "?" in text)
        arguments = [heard.argument] if heard.argument else list(own)
        detail = Awaited(question).likely_detail(language)
        kind = heard.kind or (detail.kind if detail else "")
        part = asking_part(question, language)
        known = (self._by_name.get(spaced(name)) for name in (*arguments, kind))
        if fact := next(filter(None, known), None):
            return fact
        # A fact that is named for one argument is no answer to a question about another.
        taken = {spaced(name) for name, _ in self._questions} if arguments else set()
        names = [name for name in self._by_name if name not in taken]
        named = [name for name in names if contains(part, name)]
        widest = [a for a in named if not any(a != b and contains(b, a) for b in named)]
        if len(widest) == 1:
            return self._by_name[widest[0]]
        if not names:
            return None
        embedder = await open_embedder(self._speaker.matcher, language)
        asked = [part, *map(spaced, arguments)]
        likeness, name = await in_background(
            lambda: max((self._likeness(embedder, asked, each), each) for each in widest or names)
        )
        return self._by_name[name] if widest or likeness >= LEAST_LIKENESS else None

    def _likeness(self, embedder: Embedder, asked: list[str], name: str) -> float:
        wordings = [name, *(text for each, text in self._questions if spaced(each) == name)]
        return float((embedder.embed_all(asked) @ embedder.embed_all(wordings).T).max())
