"""The front's clarifying question, and the caller's answer to it."""

from collections.abc import Mapping, Sequence

from gateway.delegation.turn import AGREEING
from gateway.front.matcher.reader import Reader
from gateway.front.matcher.scores import MARGIN, Label
from holdless.language.cues import Cues
from holdless.language.phrases import Phrases
from holdless.language.turns import Act, read_turn
from subagents.runs.wording import wording_for

MAX_ANSWER_WORDS = 8


class Questions:
    def __init__(
        self, topics: Mapping[str, str], phrases: Phrases, cues: Cues, reader: Reader
    ) -> None:
        self._topics = topics
        self._phrases = phrases
        self._cues = cues
        self._reader = reader

    def about(self, tools: Sequence[str]) -> str:
        """Ask whether the caller means one tool, or which of two."""
        template = self._phrases.which[0] if len(tools) > 1 else self._phrases.is_it[0]
        first, second = self._topics[tools[0]], self._topics[tools[:2][-1]]
        return template.replace("{first}", first).replace("{second}", second)

    def asked_in(self, prompt: str) -> tuple[str, ...]:
        """The tools that the agent's last words asked about, even if the caller cut them off."""
        words_of = self._cues.words
        heard = words_of(prompt)
        named = [tool for tool, topic in self._topics.items() if words_of(topic) in heard]
        pairs = [(first, second) for first in named for second in named if first != second]
        for tools in (*pairs, *((tool,) for tool in named)):
            if heard.endswith(words_of(self.about(tools))):
                return tools
        return ()

    def offers_tasks(self, prompt: str) -> bool:
        """Whether a subagent has just asked which of its own tools is meant."""
        return wording_for(self._cues.language.code).offers_tasks(prompt)

    def chosen(self, answer: str, act: Act, tools: Sequence[str]) -> Sequence[str] | None:
        """The tools that the answer picks, perhaps none. None if it is no answer at all."""
        cues, words = self._cues, self._cues.words(answer)
        if len(words.split()) > MAX_ANSWER_WORDS:
            return None
        if cues.neither.search(words) or act is Act.NO:
            return ()
        if len(tools) == 1 and (act in AGREEING or self._opens_with_yes(answer)):
            return tools
        for cue, picked in ((cues.both, tools), (cues.first, tools[:1]), (cues.second, tools[1:])):
            if len(tools) > 1 and cue.search(words):
                return picked
        return self._by_topic(answer, tools)

    def adds_detail(self, answer: str, act: Act, tool: str, wish: str) -> bool:
        """A bare "yes" or "the first one" would only puzzle a subagent.

        So would the topic itself, unless it tells what the "it" of a short wish is.
        """
        cues, words, subject = self._cues, self._cues.words(answer), self._cues.language.subject
        points = any(each.search(words) for each in (cues.first, cues.second, cues.both))
        if act.bare or (points and len(words.split()) <= MAX_ANSWER_WORDS):
            return False
        is_the_topic = subject(answer) == subject(self._topics[tool])
        is_short = len(wish.split()) <= MAX_ANSWER_WORDS
        return not is_the_topic or (is_short and bool(cues.pronoun.search(cues.words(wish))))

    def _opens_with_yes(self, answer: str) -> bool:
        first_word = self._cues.words(answer).partition(" ")[0]
        return read_turn(first_word, self._cues.language.code).act is Act.YES

    def _by_topic(self, answer: str, tools: Sequence[str]) -> Sequence[str] | None:
        reading = self._reader.read(answer)
        if not reading.asks:
            return None
        wanted = reading.parts[0].request
        subject = self._cues.language.subject
        named = [tool for tool in tools if set(subject(wanted)) & set(subject(self._topics[tool]))]
        if len(named) == 1:
            return named
        if any(part.guess.sure for part in reading.parts):
            tool = reading.parts[0].guess.tool
            return [tool] if tool and tool in tools else None
        scores = self._reader.scorer.scores(wanted)
        best, *rest = sorted(((scores[Label("tool", tool)], tool) for tool in tools), reverse=True)
        ahead = rest and best[0] - rest[0][0] > MARGIN and best[0] > 0.2
        return [best[1]] if ahead else None
