"""The speech gate: everything that a model writes passes here before it is spoken."""

import json
import re
from collections.abc import Callable, Collection
from dataclasses import replace

from gateway.gate.claims import honest_opening, is_thought, judge_claims, names_a_tool
from gateway.gate.markup import plain
from gateway.gate.recovery import recover_calls
from gateway.gate.splitter import Hidden, Piece, Prose, Splitter
from gateway.gate.types import Dropped, Sentence, Situation, Stalling, Verdict
from gateway.language import base_language

_DIRECTION = re.compile(
    r"\s*(\[[^\]]*\](?!\()|\*[a-z]+(?:s|ing)\b[^*]*\*|\([a-z]+(?:s|ing)\b[^)]*\))"
)
_ANSWER_KEYS = ("answer", "response", "reply", "message", "result", "text", "content")


class SpeechGate:
    """Judges one reply of the front as it streams. Call `finish()` when the reply ends."""

    def __init__(
        self, language: str, tools: Collection[str], situation: Callable[[], Situation]
    ) -> None:
        self._language = base_language(language)
        self._tools = tools
        self._situation = situation
        self._splitter = Splitter(tools)
        self._named = ""

    def push(self, text: str) -> list[Verdict]:
        return self._judge(self._splitter.push(text))

    def flush(self) -> list[Verdict]:
        """Release a sentence that has its full stop, when the model pauses or turns to a tool."""
        return self._judge(self._splitter.flush())

    def finish(self) -> list[Verdict]:
        return self._judge(self._splitter.finish())

    def _judge(self, pieces: list[Piece]) -> list[Verdict]:
        verdicts: list[Verdict] = []
        for piece in pieces:
            verdicts += self._prose(piece) if isinstance(piece, Prose) else self._hidden(piece)
        return verdicts

    def _hidden(self, piece: Hidden) -> list[Verdict]:
        if piece.kind == "reasoning":
            return [Dropped(piece.text, "reasoning")]
        dropped = Dropped(piece.text.strip(), "machinery")
        lead, self._named = f"{self._named} {piece.lead}", ""
        if piece.kind == "machinery":
            return [dropped]
        return [dropped, *recover_calls(piece.text, lead, self._tools)]

    def _prose(self, piece: Prose) -> list[Verdict]:
        verdicts: list[Verdict] = []
        text = piece.text
        if (direction := _DIRECTION.match(text)) and not text[direction.end() :].lstrip()[
            :1
        ].islower():
            verdicts.append(Dropped(direction[1], "machinery"))
            text = text[direction.end() :]
        if sentence := plain(text):
            if names_a_tool(sentence, self._tools):
                self._named = sentence
            verdicts += self._sentence(sentence, broken=piece.broken)
        return verdicts

    def _sentence(self, sentence: str, *, broken: bool) -> list[Verdict]:
        situation = self._situation()
        verdict = judge_claims(sentence, self._language, self._tools, situation)
        if isinstance(verdict, Sentence):
            return [Dropped(sentence, "machinery") if broken else verdict]
        if not (parts := honest_opening(sentence, self._language, situation)):
            return [verdict]
        opening = judge_claims(parts[0], self._language, self._tools, situation)
        return [opening, replace(verdict, text=parts[1])]


def judge(sentence: str, language: str, tools: Collection[str], situation: Situation) -> Verdict:
    """Judge text that is spoken whole or not at all, such as a transcript of ready audio."""
    gate = SpeechGate(language, tools, lambda: situation)
    verdicts = gate.push(sentence) + gate.finish()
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
    return Sentence(text)


def result_sentences(text: str, language: str, tools: Collection[str] = ()) -> list[str]:
    """Clean and split a result, a question or a configured text. What it claims is not judged."""
    splitter = Splitter(tools)
    # Some chat templates open the reasoning themselves, so that only its end is in the text.
    unopened = re.match(r"(?is)(?:(?!<think).)*?</think(?:ing)?>", text)
    pieces = splitter.push(text[unopened.end() :] if unopened else text) + splitter.finish()
    sentences = [
        sentence
        for piece in pieces
        if isinstance(piece, Prose)
        and (sentence := plain(piece.text).replace("[", "").replace("]", ""))
        and not (piece.broken and len(sentence.split()) < 4)
        and not (names_a_tool(sentence, tools) or is_thought(sentence, base_language(language)))
    ]
    if sentences:
        return sentences
    answer = next(filter(None, map(_wrapped_answer, pieces)), None)
    return result_sentences(answer, language, tools) if answer else []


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
