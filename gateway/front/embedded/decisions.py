"""What the embedded front does about a turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gateway.front.embedded.conversation import Conversation
from gateway.front.embedded.questions import Questions
from gateway.front.embedded.transfers import named_transfer, transfer_to_a_person
from gateway.front.matcher import reply_for
from gateway.front.matcher.reader import Part, Reader, Reading
from gateway.front.matcher.scores import TALK_BAR, Label
from gateway.gate.known import words_of
from gateway.language import lexicon_for, phrases_for
from gateway.language.lexicon import words_of as tokens_of
from gateway.service.types import Speaker
from holdless.language.cues import cues_for
from subagents.catalog import Tool
from subagents.chat.types import ChatRequest

MAX_FOLLOW_UP_WORDS = 7
MAX_OFFERED = 4
STILL_FITS = 0.2
"""How far behind another tool the one last used may score, and still keep a follow-up."""


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    arguments: dict[str, Any]


Step = str | Call


class Decider:
    """Blocks for a few milliseconds a turn."""

    def __init__(self, speaker: Speaker, tools: Sequence[Tool], reader: Reader) -> None:
        self._speaker = speaker
        self._reader = reader
        self._tools = {tool.name: tool for tool in tools if _needs_only_words(tool)}
        self._topics = {name: _topic(speaker, tool) for name, tool in self._tools.items()}
        self._phrases = phrases_for(speaker.language, speaker.phrases)
        self._cues = cues_for(speaker.language)
        self._lexicon = lexicon_for(speaker.language)
        self._questions = Questions(self._topics, self._phrases, speaker.language, reader)

    def decide(self, request: ChatRequest) -> list[Step]:
        conversation = Conversation(request.messages)
        if (result := conversation.fresh_result()) is not None:
            return [result or self._phrases.dismissed[0]]
        reading = self._reader.read(conversation.turn())
        steps = (
            self._transfer(reading, request)
            or self._answered(conversation)
            or self._follow_up(reading, conversation)
            or [step for part in reading.parts for step in self._respond(part, reading)]
        )
        offered = {tool.name for tool in request.tools if request.tool_choice != "none"}
        allowed = [step for step in steps if isinstance(step, str) or step.name in offered]
        return allowed or [self._phrases.cannot_help[0]]

    def _transfer(self, reading: Reading, request: ChatRequest) -> list[Step]:
        part = reading.parts[-1]
        words = words_of(" ".join(each.request for each in reading.parts))
        person = part.guess.sure and part.guess.labels[0] == Label("talk", "person")
        asks = self._cues.connect.search(words)
        transfer = None
        if asks or (len(words.split()) <= 2 and not part.guess.tool):
            transfer = named_transfer(words[asks.end() if asks else 0 :], request.tools)
        if person or (asks and self._cues.somebody.search(words[asks.end() :])):
            transfer = transfer or transfer_to_a_person(request.tools)
        return [Call(*transfer)] if transfer else []

    def _answered(self, conversation: Conversation) -> list[Step]:
        asked = self._questions.asked_in(conversation.prompt())
        chosen = self._questions.chosen(conversation.turn(), asked) if asked else None
        if chosen is None:
            return []
        request = conversation.turn(ago=1)
        if self._questions.adds_detail(conversation.turn()):
            request = f"{request} {conversation.turn()}"
        return [self._call(tool, request) for tool in chosen] or [self._phrases.decline[0]]

    def _follow_up(self, reading: Reading, conversation: Conversation) -> list[Step]:
        """A fragment such as "and my savings?" or "no, Friday" is about the tool last used."""
        tool, (part, *others) = conversation.last_tool(), reading.parts
        if tool not in self._tools or tool is None or others or not reading.asks:
            return []
        words = words_of(conversation.turn())
        corrects = self._lexicon.correction.occur_in(tokens_of(conversation.turn()))
        short = len(words_of(part.request).split()) <= MAX_FOLLOW_UP_WORDS
        if not (corrects or (short and self._cues.follow_up.search(words))):
            return []
        scorer = self._reader.scorer
        if part.guess.sure and part.guess.tool != tool:
            scores = scorer.scores(part.request)
            fits = max(scores.values()) - scores[Label("tool", tool)] < STILL_FITS
            if not (part.guess.tool and fits) or self._cues.whole_request.search(words):
                return []
        return [] if scorer.is_off_topic(part.request) else [self._call(tool, conversation.turn())]

    def _respond(self, part: Part, reading: Reading) -> list[Step]:
        labels = part.guess.labels
        tools = [each.name for each in labels if each.kind == "tool" and each.name in self._tools]
        if part.guess.sure and tools:
            return [self._call(tools[0], part.request)]
        if reading.refused and not (tools or part.guess.sure):
            return [self._phrases.decline[0]]
        if tools:
            return [self._questions.about(tools)]
        reply = reply_for(part.guess, self._speaker.replies)
        if reply and reply.end_call:
            return [reply.say, Call("end_call", {})] if len(reading.parts) == 1 else []
        return [reply.say] if reply else self._chat(part, reading)

    def _chat(self, part: Part, reading: Reading) -> list[Step]:
        guess, words = part.guess, tokens_of(part.request)
        if guess.score >= TALK_BAR and guess.labels[0].kind == "talk":
            return self._small_talk(guess.labels[0].name)
        if self._lexicon.thanks.occur_in(words) and not self._lexicon.request.occur_in(words):
            return [self._phrases.welcome[0]]
        if not reading.asks:
            return [self._phrases.go_on[0]]
        return [self._phrases.cannot_help[0], *self._offer()]

    def _small_talk(self, kind: str) -> list[Step]:
        phrases = self._phrases
        if kind == "abilities":
            return self._offer() or [phrases.go_on[0]]
        if kind == "person":
            return [phrases.cannot_help[0], *self._offer()]
        return [{"hello": phrases.hello, "thanks": phrases.welcome}.get(kind, phrases.identity)[0]]

    def _offer(self) -> list[Step]:
        topics = list(dict.fromkeys(self._topics.values()))
        if not 0 < len(topics) <= MAX_OFFERED:
            return []
        listed = f", {self._cues.alternative} ".join(
            filter(None, (", ".join(topics[:-1]), topics[-1]))
        )
        return [self._phrases.offer[0].replace("{topics}", listed)]

    def _call(self, name: str, request: str) -> Call:
        takes_words = "request" in self._tools[name].parameters.get("properties", {})
        return Call(name, {"request": request} if takes_words else {})


def _needs_only_words(tool: Tool) -> bool:
    """This front cannot fill in typed arguments."""
    return set(tool.parameters.get("required", ())) <= {"request"}


def _topic(speaker: Speaker, tool: Tool) -> str:
    manners = speaker.manners.get(tool.name)
    if manners and manners.topic:
        return manners.topic
    first = tool.description.partition(". ")[0].strip().rstrip(".")
    if not first or len(first.split()) > 8:
        return tool.name.removeprefix("ask_").replace("_", " ")
    return first if first[1:2].isupper() else first[0].lower() + first[1:]
