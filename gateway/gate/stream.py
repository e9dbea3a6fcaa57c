"""The speech gate: everything that a model writes passes here before it is spoken."""

import json
import logging
import re
from collections.abc import Collection

from gateway.gate.claims import THOUGHT, judge_sentence, names_a_tool
from gateway.gate.markup import plain
from gateway.gate.splitter import Hidden, Piece, Prose, Splitter
from gateway.gate.types import Dropped, RecoveredCall, Sentence, Situation, Stalling, Verdict
from holdless.language import language_for
from subagents.chat.written import recover_calls

_DIRECTION = re.compile(
    r"\s*(\[[^\]]*\](?!\()|\*[a-z]+(?:s|ing)\b[^*]*\*|\([a-z]+(?:s|ing)\b[^)]*\))"
)
_ANSWER_KEYS = ("answer", "response", "reply", "message", "result", "text", "content")

SINGLE_SENTENCES, MOST_PIECES = 60, 400
"""A long text goes on in paragraphs, and in the end is cut, since every other call waits for it."""
_MOST_STEPS = 10_000
_STRETCH = 200

logger = logging.getLogger(__name__)

Part = str | Dropped | RecoveredCall


class ReplyStream:
    """Splits and cleans one reply as it streams. A `str` is a sentence, not yet judged."""

    def __init__(self, language: str, tools: Collection[str]) -> None:
        self._tools = tools
        self._splitter = Splitter(language_for(language), tools)
        self._named = ""

    def push(self, text: str) -> list[Part]:
        return self._clean(self._splitter.push(text))

    def flush(self) -> list[Part]:
        """Release a sentence that has its full stop, when the model pauses or turns to a tool."""
        return self._clean(self._splitter.flush())

    def finish(self) -> list[Part]:
        """Call this when the reply ends."""
        return self._clean(self._splitter.finish())

    def _clean(self, pieces: list[Piece]) -> list[Part]:
        cleaned = (self._prose(p) if isinstance(p, Prose) else self._hidden(p) for p in pieces)
        return [part for parts in cleaned for part in parts]

    def _hidden(self, piece: Hidden) -> list[Part]:
        if piece.kind == "reasoning":
            return [Dropped(piece.text, "reasoning")]
        dropped = Dropped(piece.text.strip(), "machinery")
        lead, self._named = f"{self._named} {piece.lead}", ""
        if piece.kind == "machinery":
            return [dropped]
        return [dropped, *recover_calls(piece.text, lead, self._tools)]

    def _prose(self, piece: Prose) -> list[Part]:
        parts: list[Part] = []
        text = piece.text
        direction = _DIRECTION.match(text)
        if direction and not text[direction.end() :].lstrip()[:1].islower():
            parts.append(Dropped(direction[1], "machinery"))
            text = text[direction.end() :]
        if sentence := plain(text):
            if names_a_tool(sentence, self._tools):
                self._named = sentence
            parts.append(Dropped(sentence, "machinery") if piece.broken else sentence)
        return parts


def verdicts_on(
    reply: str, language: str, tools: Collection[str], situation: Situation
) -> list[Verdict]:
    """Split, clean and judge a whole reply."""
    stream = ReplyStream(language, tools)
    return [
        judge_sentence(part, language, tools, situation) if isinstance(part, str) else part
        for part in stream.push(reply) + stream.finish()
    ]


def judge(sentence: str, language: str, tools: Collection[str], situation: Situation) -> Verdict:
    """Judge text that is spoken whole or not at all, such as a transcript of ready audio."""
    verdicts = verdicts_on(sentence, language, tools, situation)
    for verdict in verdicts:
        if isinstance(verdict, Dropped):
            return Dropped(sentence, verdict.reason)
    spoken = [verdict for verdict in verdicts if isinstance(verdict, Sentence | Stalling)]
    text = " ".join(verdict.text for verdict in spoken)
    if not spoken:
        return Dropped(sentence, "machinery")
    stalls = [verdict for verdict in spoken if isinstance(verdict, Stalling)]
    promises = any(stall.promises_work for stall in stalls)
    if len(stalls) == len(spoken) or (promises and isinstance(spoken[-1], Stalling)):
        return Stalling(text, promises)
    return Sentence(text, any(isinstance(each, Sentence) and each.asks for each in spoken))


def result_sentences(text: str, language: str, tools: Collection[str] = ()) -> list[str]:
    """Clean and split a result, a question or a configured text. What it claims is not judged."""
    # Some chat templates open the reasoning themselves, so that only its end is in the text.
    unopened = re.match(r"(?is)(?:(?!<think).)*?</think(?:ing)?>", text)
    pieces = _split_whole(text[unopened.end() :] if unopened else text, language, tools)
    sentences = [
        sentence
        for piece in pieces
        if isinstance(piece, Prose)
        and (sentence := plain(piece.text).replace("[", "").replace("]", ""))
        and not (piece.broken and len(sentence.split()) < 4)
        and not (names_a_tool(sentence, tools) or THOUGHT.match(sentence))
    ]
    if sentences:
        return sentences
    answer = next(filter(None, map(_wrapped_answer, pieces)), None)
    return result_sentences(answer, language, tools) if answer else []


def _split_whole(text: str, language: str, tools: Collection[str]) -> list[Piece]:
    splitter = Splitter(language_for(language), tools)
    pieces: list[Piece] = []
    for at in range(0, len(text), _STRETCH):
        if len(pieces) > MOST_PIECES or splitter.steps > _MOST_STEPS:
            logger.warning("A text of %d characters was cut after %d.", len(text), at)
            return pieces
        splitter.in_paragraphs = len(pieces) > SINGLE_SENTENCES
        pieces += splitter.push(text[at : at + _STRETCH])
    return pieces + splitter.finish()


def _wrapped_answer(piece: Piece) -> str | None:
    """The words of a model that answered with `{"answer": "..."}`."""
    if isinstance(piece, Prose) or piece.kind == "reasoning":
        return None
    try:
        value = json.loads(piece.text.strip("` \n").removeprefix("json"))
    except (ValueError, RecursionError):
        return None
    found = (value.get(key) for key in _ANSWER_KEYS) if isinstance(value, dict) else ()
    return next((text for text in found if isinstance(text, str)), None)
