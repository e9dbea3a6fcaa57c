"""The front's clarifying question, and the caller's answer to it."""

from collections.abc import Mapping, Sequence

from gateway.front.matcher.reader import Reader
from gateway.front.matcher.scores import MARGIN, Label
from gateway.gate.known import content, words_of
from gateway.language import Phrases, base_language, lexicon_for
from gateway.language.lexicon import words_of as tokens_of
from holdless.language.cues import cues_for

MAX_ANSWER_WORDS = 8


class Questions:
    def __init__(
        self, topics: Mapping[str, str], phrases: Phrases, language: str, reader: Reader
    ) -> None:
        self._topics = topics
        self._phrases = phrases
        self._language = base_language(language)
        self._reader = reader

    def about(self, tools: Sequence[str]) -> str:
        """Ask whether the caller means one tool, or which of two."""
        template = self._phrases.which[0] if len(tools) > 1 else self._phrases.is_it[0]
        first, second = self._topics[tools[0]], self._topics[tools[:2][-1]]
        return template.replace("{first}", first).replace("{second}", second)

    def asked_in(self, prompt: str) -> tuple[str, ...]:
        """The tools that the agent's last words asked about, even if the caller cut them off."""
        heard = words_of(prompt)
        named = [tool for tool, topic in self._topics.items() if words_of(topic) in heard]
        pairs = [(first, second) for first in named for second in named if first != second]
        for tools in (*pairs, *((tool,) for tool in named)):
            if heard.endswith(words_of(self.about(tools))):
                return tools
        return ()

    def chosen(self, answer: str, tools: Sequence[str]) -> Sequence[str] | None:
        """The tools that the answer picks, perhaps none. None if it is no answer at all."""
        cues, lexicon = cues_for(self._language), lexicon_for(self._language)
        words = words_of(answer)
        tokens = tokens_of(answer)
        if len(tokens) > MAX_ANSWER_WORDS:
            return None
        if cues.neither.search(words) or lexicon.no.make_up(tokens, lexicon.filler, lexicon.thanks):
            return ()
        if len(tools) == 1 and lexicon.yes.after(tokens, lexicon.filler) is not None:
            return tools
        for cue, picked in ((cues.both, tools), (cues.first, tools[:1]), (cues.second, tools[1:])):
            if len(tools) > 1 and cue.search(words):
                return picked
        return self._by_topic(answer, tools)

    def adds_detail(self, answer: str) -> bool:
        """A bare "yes" or "the first one" would only puzzle a subagent."""
        cues, lexicon = cues_for(self._language), lexicon_for(self._language)
        words = words_of(answer)
        points = any(cue.search(words) for cue in (cues.first, cues.second, cues.both))
        return not points and not lexicon.yes.make_up(
            tokens_of(answer), lexicon.filler, lexicon.thanks
        )

    def _by_topic(self, answer: str, tools: Sequence[str]) -> Sequence[str] | None:
        reading = self._reader.read(answer)
        if not reading.asks:
            return None
        wanted = reading.parts[0].request
        said = content(words_of(wanted), self._language)
        named = [t for t in tools if said & content(words_of(self._topics[t]), self._language)]
        if len(named) == 1:
            return named
        if any(part.guess.sure for part in reading.parts):
            tool = reading.parts[0].guess.tool
            return [tool] if tool and tool in tools else None
        scores = self._reader.scorer.scores(wanted)
        best, *rest = sorted(((scores[Label("tool", tool)], tool) for tool in tools), reverse=True)
        ahead = rest and best[0] - rest[0][0] > MARGIN and best[0] > 0.2
        return [best[1]] if ahead else None
