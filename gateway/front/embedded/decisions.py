"""What the embedded front does about a turn."""

from collections.abc import Mapping, Sequence

from gateway.delegation.actions import TurnFacts
from gateway.delegation.events import Matched
from gateway.delegation.role import CANCEL_JOB, END_CALL
from gateway.delegation.turn import ASKING_FOR_MORE, CHANGING
from gateway.front.embedded.candidates import Candidates
from gateway.front.embedded.conversation import (
    last_exchange,
    last_request,
    last_words,
    tools_used,
    unserved_wish,
)
from gateway.front.embedded.follow_ups import FollowUps
from gateway.front.embedded.niceties import is_finished, nicety_in, only_remarks
from gateway.front.embedded.questions import Questions
from gateway.front.embedded.read_out import read_out
from gateway.front.embedded.reasons import matches_of
from gateway.front.embedded.transfers import named_transfer, transfer_to_a_person
from gateway.front.matcher import reply_for
from gateway.front.matcher.reader import MAX_CHARACTERS, Part, Reader, Reading
from gateway.front.matcher.scores import TALK_BAR, Label
from gateway.service.types import Speaker
from holdless.language.clauses import asks_for_a_person, only_inquires, replaces_the_task
from holdless.language.cues import cues_for
from holdless.language.phrases import phrases_for
from holdless.language.turns import Act
from subagents.catalog import Tool
from subagents.chat.types import ChatRequest, ToolCall
from subagents.documents.search import Search
from subagents.grounding.references import references

MAX_OFFERED = 4
A_PLAIN_REFUSAL = 3
"""The most words of substance that only name what is not wanted."""
PLAINLY_MEANT = 0.55
"""A match this close is a request even where a statement or a courtesy was expected."""

_A_WHOLE_QUESTION = 6

Step = str | ToolCall


class Decider:
    """Blocks for a few milliseconds a turn. Where it gives no step, the runtime fills the gap."""

    def __init__(
        self,
        speaker: Speaker,
        tools: Sequence[Tool],
        reader: Reader,
        searches: Mapping[str, Search],
    ) -> None:
        self._speaker = speaker
        self._reader = reader
        self._tools = {tool.name: tool for tool in tools if _needs_only_words(tool)}
        self._topics = {name: _topic(speaker, tool) for name, tool in self._tools.items()}
        self._documents = list(searches)
        self._phrases = phrases_for(speaker.language, speaker.phrases)
        self._cues = cues_for(speaker.language)
        self._questions = Questions(self._topics, self._phrases, self._cues, reader)
        self._candidates = Candidates(self._cues, reader.scorer, self._tools, searches)
        self._follow_ups = FollowUps(self._cues, reader.scorer, self._tools, self._documents)

    def decide(self, request: ChatRequest, facts: TurnFacts) -> list[Matched | Step]:
        """What the turn matched, and then what is done about it."""
        if facts.results:
            texts = (read_out(r.text) if r.structured else r.text for r in facts.results)
            return [text or self._phrases.dismissed[0] for text in texts]
        text = f"{facts.begins_with} {facts.text}".strip()
        reading = self._reader.read(text)
        steps, reason = self._steps(text, reading, request, facts)
        names = (CANCEL_JOB, *(tool.name for tool in request.tools))
        offered = names if request.tool_choice != "none" else ()
        return [
            *matches_of(reading, self._reader.scorer, reason),
            *(step for step in steps if isinstance(step, str) or step.name in offered),
        ]

    def _steps(
        self, text: str, reading: Reading, request: ChatRequest, facts: TurnFacts
    ) -> tuple[list[Step], str | None]:
        """With the reason, if it is not the match."""
        if steps := self._transfer(reading, request, facts):
            return steps, "it asks to be put through"
        if steps := self._answered(request, facts):
            return steps, "it answers the front's question"
        if steps := self._nicety(reading, request, facts):
            return steps, "it is only a courtesy"
        if (steering := self._steer(reading, facts, request)) is not None:
            return steering, "it is about the call or a job"
        led_to = self._follow_ups.tool_for(text, reading, facts, request.messages)
        if led_to and not self._is_for_the_documents(reading):
            return [self._call(led_to, text)], "it follows on from the tool last used"
        if tools := self._behind_a_refusal(text, reading):
            return [self._questions.about(tools)], None
        steps = [s for part in reading.parts for s in self._respond(part, reading, facts.act)]
        return self._in_context(self._recovered(steps, request, facts), facts), None

    def _is_for_the_documents(self, reading: Reading) -> bool:
        """A whole question stands on its own, though it opens with "and"."""
        part, cues = reading.parts[0], self._cues
        words = cues.words(part.request)
        if len(words.split()) < _A_WHOLE_QUESTION or cues.change.search(words):
            return False
        if not (only_inquires(part.request, cues) and self._candidates.is_answered(part.request)):
            return False
        return not set(self._candidates.rank(part, asks=True).tools).isdisjoint(self._documents)

    def _in_context(self, steps: list[Step], facts: TurnFacts) -> list[Step]:
        """During a job, a bare "How much is it?" asks the documents about that job's topic."""
        topic = self._topics.get(facts.meant[-1]) if facts.run_asked and facts.meant else None
        tool = steps[0].name if len(steps) == 1 and isinstance(steps[0], ToolCall) else ""
        if topic and tool in self._documents and self._follow_ups.asks_its_price(facts.text):
            whole = f"{facts.text} ({topic})"
            return [self._call(tool, whole)] if self._candidates.is_answered(whole) else steps
        return steps

    def _behind_a_refusal(self, text: str, reading: Reading) -> list[str]:
        """A caller who explains what they do not want most likely wants it called off."""
        explains = len(self._cues.language.subject(text)) > A_PLAIN_REFUSAL
        is_lost = reading.refused and not reading.parts[0].guess.sure
        return self._candidates.likeliest(text).tools if is_lost and explains else []

    def _steer(self, reading: Reading, facts: TurnFacts, request: ChatRequest) -> list[Step] | None:
        """For a turn about the call or a job. None if it is about something else."""
        act, sure = facts.act, [part for part in reading.parts if part.guess.sure]
        others = [part for part in sure if part.guess.tool not in facts.meant]
        if act is Act.FAREWELL:
            return [ToolCall("", END_CALL, {})]
        if act is Act.WITHDRAWAL and facts.meant and self._backs_out(facts.text):
            cancels = [ToolCall("", CANCEL_JOB, {"tool": tool}) for tool in facts.meant]
            return [*cancels, *(s for part in others for s in self._respond(part, reading, act))]
        if act in (Act.WAIT, Act.STOP, Act.ENOUGH, Act.DISMISS) or (
            facts.meant and act is Act.NUDGE
        ):
            return []
        said = last_words(request.messages)
        if facts.run_asked and facts.meant and not self._is_aside(reading, facts, others, said):
            return [] if act.bare else self._pass_on(facts.meant[-1], facts)
        if others:
            return None
        if facts.completes:
            return self._pass_on(facts.completes, facts)
        if act is Act.CANCEL:
            last = next(tools_used(request.messages), None)
            return [] if facts.follows_a_write else self._pass_on(last, facts)
        about_a_job = facts.meant and act in CHANGING
        answers_a_run = facts.run_asked and not (sure or act is Act.QUESTION)
        is_near = any(label.kind == "tool" for label in reading.parts[0].guess.labels[:1])
        backs_out = act is Act.WITHDRAWAL and not reading.refused
        backs_out &= not is_near or self._backs_out(facts.text)
        backs_out &= not references(facts.text[-MAX_CHARACTERS:], self._cues.language.code)
        return [] if about_a_job or answers_a_run or backs_out else None

    def _is_aside(
        self, reading: Reading, facts: TurnFacts, others: Sequence[Part], question: str
    ) -> bool:
        """Whether a turn after a run's question is for someone else. In doubt the run gets it."""
        is_a_word_or_two = len(facts.text.split()) <= 2 and "?" not in facts.text
        if self._follow_ups.is_fragment(facts.text) or (
            is_a_word_or_two and facts.act is Act.QUESTION
        ):
            return False
        asks = facts.act in ASKING_FOR_MORE or self._cues.wish.search(self._cues.words(facts.text))
        if others and self._questions.offers_tasks(question):
            return True
        subject = self._cues.language.subject
        if "?" not in facts.text and set(subject(facts.text)) <= set(subject(question)):
            return False  # It picks one of the question's own options.
        if others:
            return (
                bool(asks) or facts.act is Act.WITHDRAWAL or others[0].guess.score >= PLAINLY_MEANT
            )
        if facts.act is not Act.QUESTION:
            return False
        tools, settled = self._candidates.rank(reading.parts[0], asks=True)
        if not (settled and tools[0] in self._documents):
            return False
        return self._candidates.is_answered(facts.text) or not self._follow_ups.may_change(
            facts.text
        )

    def _recovered(self, steps: list[Step], request: ChatRequest, facts: TurnFacts) -> list[Step]:
        """After a wrong guess, the first request is kept and the job that was guessed ends."""
        tool = steps[0].name if len(steps) == 1 and isinstance(steps[0], ToolCall) else ""
        if tool not in self._tools or tool in (*self._documents, *facts.meant):
            return steps
        wish, ends = self._wish(request), replaces_the_task(facts.text, self._cues)
        if facts.run_asked and self._questions.offers_tasks(last_words(request.messages)):
            wish, ends = last_request(request.messages), True
        guessed = facts.meant if facts.run_asked and ends else ()
        return [
            *(ToolCall("", CANCEL_JOB, {"tool": each}) for each in guessed),
            self._answering(tool, wish, facts) if wish else steps[0],
        ]

    def _wish(self, request: ChatRequest) -> str:
        return unserved_wish(request.messages, lambda said: bool(self._questions.asked_in(said)))

    def _answering(self, tool: str, wish: str, facts: TurnFacts) -> ToolCall:
        adds = self._questions.adds_detail(facts.text, facts.act, tool, wish)
        return self._call(tool, f"{wish} {facts.text}" if adds else wish)

    def _nicety(self, reading: Reading, request: ChatRequest, facts: TurnFacts) -> list[Step]:
        """An empty text tells the runtime that silence is the answer."""
        cues, scorer, guess = self._cues, self._reader.scorer, reading.parts[0].guess
        is_awaited = facts.run_asked or facts.completes
        if is_awaited or len(reading.parts) > 1 or facts.act is Act.FAREWELL:
            return []
        was_asked = last_words(request.messages).endswith("?")
        is_served = not (was_asked or facts.meant) and any(tools_used(request.messages))
        if is_served and is_finished(facts.text, cues, scorer):
            return self._parting()
        if facts.act.bare and facts.act is not Act.BACKCHANNEL:
            return []
        act = nicety_in(facts.text, cues, scorer)
        plans = cues.plans.search(cues.words(facts.text))
        if act is Act.FAREWELL and (plans or not guess.tool or guess.score < PLAINLY_MEANT):
            return self._parting(aloud=guess.tool is not None or bool(plans))
        if guess.tool or reply_for(guess, self._speaker.replies):
            return []
        if act is Act.THANKS:
            return [self._phrases.welcome[0]]
        remarks = is_served and only_remarks(facts.text, guess, cues)
        remarks = remarks and not self._follow_ups.is_fragment(facts.text)
        return [""] if remarks or (act and not was_asked) else []

    def _parting(self, *, aloud: bool = False) -> list[Step]:
        """After words that match a tool, the runtime hangs up only on a goodbye that is said."""
        partings = [each.say for each in self._speaker.replies if each.end_call]
        partings += self._phrases.goodbye[:aloud]
        return [*partings[:1], ToolCall("", END_CALL, {})]

    def _backs_out(self, text: str) -> bool:
        """Cancelling takes a word of its own. Without one, the run is told instead."""
        language = self._cues.language
        backing_out = language.listed("consent", "backing_out").occur_in(language.words(text))
        return backing_out or language.negates(text)

    def _pass_on(self, tool: str | None, facts: TurnFacts) -> list[Step]:
        return [self._call(tool, facts.text)] if tool and tool in self._tools else []

    def _transfer(self, reading: Reading, request: ChatRequest, facts: TurnFacts) -> list[Step]:
        part, language = reading.parts[-1], self._cues.language
        words = self._cues.words(" ".join(each.request for each in reading.parts))
        person = part.guess.sure and part.guess.labels[0] == Label("talk", "person")
        asks = self._cues.connect.search(words)
        transfer = None
        if asks or (len(words.split()) <= 2 and not part.guess.tool):
            transfer = named_transfer(words[asks.end() if asks else 0 :], request.tools, language)
        somebody = self._cues.somebody.search(words[asks.end() if asks else 0 :])
        if person or (
            somebody and asks_for_a_person(words, self._cues) and (asks or not part.guess.tool)
        ):
            transfer = transfer or transfer_to_a_person(request.tools, language)
            if transfer is None and facts.run_asked:
                return [self._phrases.cannot_help[0]]
        return [transfer] if transfer else []

    def _answered(self, request: ChatRequest, facts: TurnFacts) -> list[Step]:
        asked = self._questions.asked_in(last_exchange(request.messages)[1])
        if asked and nicety_in(facts.text, self._cues, self._reader.scorer) is Act.FAREWELL:
            return []
        if len(asked) > 1 and facts.act is Act.YES:
            return [self._questions.about(asked[:1])]
        chosen = self._questions.chosen(facts.text, facts.act, asked) if asked else None
        if chosen is None:
            return []
        calls: list[Step] = [self._answering(tool, self._wish(request), facts) for tool in chosen]
        return calls or [self._phrases.decline[0]]

    def _respond(self, part: Part, reading: Reading, act: Act) -> list[Step]:
        guess, phrases = part.guess, self._phrases
        if reply := reply_for(guess, self._speaker.replies):
            parting: list[Step] = [reply.say, ToolCall("", END_CALL, {})]
            return [reply.say] if not reply.end_call else parting * (len(reading.parts) == 1)
        if not any(label.kind == "tool" and label.name in self._tools for label in guess.labels):
            if reading.refused and not guess.sure:
                return [phrases.decline[0]]
            if guess.score >= TALK_BAR and guess.labels[0].kind == "talk":
                return self._small_talk(guess.labels[0].name)
            if act is Act.THANKS:
                return [phrases.welcome[0]]
            if act.bare or not reading.asks:
                return [phrases.go_on[0]]
        tools, settled = self._candidates.rank(part, asks=act is Act.QUESTION)
        if settled and (guess.sure or not reading.refused):
            return [self._call(tools[0], part.request)]
        return [self._questions.about(tools)] if tools else [phrases.cannot_help[0], *self._offer()]

    def _small_talk(self, kind: str) -> list[Step]:
        phrases = self._phrases
        if kind == "abilities":
            return self._offer() or [phrases.go_on[0]]
        if kind in ("farewell", "remark"):
            return [phrases.go_on[0]]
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

    def _call(self, name: str, request: str) -> ToolCall:
        takes_words = "request" in self._tools[name].parameters.get("properties", {})
        return ToolCall("", name, {"request": request} if takes_words else {})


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
