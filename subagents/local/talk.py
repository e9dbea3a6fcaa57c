"""Free text from a small model: open talk, and a tool's data put into words."""

import json
import re
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing
from typing import Any

from holdless.language.figures import unsupported
from subagents.chat.types import Brief, Message
from subagents.grounding.records import MOST_ALOUD, described, in_words
from subagents.local.answers import MAX_HEARD
from subagents.local.llama import Llama, Tally
from subagents.local.steps import Returned
from subagents.runs.wording import spaced, wording_for

_REPLY_TOKENS = 80
_JSON_TOKENS = 300
_MAX_SYSTEM = 3000
_MAX_HISTORY = 1600
_MAX_DATA = 700
_MAX_FIELDS_ALOUD = 6
_BESIDE_A_LIST = 2
_SENTENCE = re.compile(r".+?[.!?]+(?=\s|$)", re.DOTALL)
_ONE_WORD = re.compile(r"[^\W\d_]+[.!]")
_REPORTING = (
    {"role": "system", "content": "Answer the caller in one short sentence, from the data alone."},
    {"role": "user", "content": 'Caller: Where is my parcel?\nData: {"at": "Leeds", "days": 2}'},
    {"role": "assistant", "content": "Your parcel is in Leeds and will arrive in 2 days."},
)


async def talk(
    llama: Llama, messages: Sequence[Message], tally: Tally
) -> AsyncGenerator[str, None]:
    """Stream a reply to a conversation. It stops at the end of a sentence if it can."""
    pieces = llama.write(plain_turns(messages), tally, limit=_REPLY_TOKENS)
    async with aclosing(pieces):
        count, ended = 0, False
        async for piece in pieces:
            if ended and piece[0].isspace() and count > _REPLY_TOKENS // 2:
                return
            count, ended = count + 1, piece.rstrip().endswith((".", "!", "?"))
            yield piece


def plain_turns(messages: Sequence[Message]) -> list[Message]:
    """The latest turns, alternating, with tool results as text: small templates know no tools."""
    turns: list[Message] = []
    for message in messages:
        text, role = text_of(message), message["role"]
        if role == "tool":
            text, role = f"Result: {text[:_MAX_DATA]}", "user"
        if not text or role == "system":
            continue
        if turns and turns[-1]["role"] == role:
            text = f"{turns.pop()['content']}\n{text}"
        turns.append({"role": role, "content": text[-_MAX_HISTORY:]})
    while len(turns) > 1 and sum(len(turn["content"]) for turn in turns) > _MAX_HISTORY:
        del turns[: len(turns) // 2]  # By halves, since each cut costs the cached prompt.
    if not turns or turns[0]["role"] != "user":
        turns.insert(0, {"role": "user", "content": "Hello."})
    if turns[-1]["role"] != "user":
        turns.append({"role": "user", "content": "Go on."})
    system = system_of(messages)
    return [{"role": "system", "content": system}, *turns] if system else turns


def system_of(messages: Sequence[Message]) -> str:
    return "\n".join(text_of(each) for each in messages if each["role"] == "system")[:_MAX_SYSTEM]


def text_of(message: Message) -> str:
    content = message.get("content") or ""
    if isinstance(content, list):
        content = " ".join(part.get("text", "") for part in content)
    return str(content).strip()


async def answer(llama: Llama, brief: Brief, tally: Tally) -> str:
    """For an agent with no tools, from its instructions. Empty if it only made figures up."""
    asked = " ".join([brief.request, *brief.corrections])[-MAX_HEARD:]
    messages = [
        {"role": "system", "content": brief.instructions},
        {"role": "user", "content": asked},
    ]
    text = "".join([piece async for piece in talk(llama, messages, tally)])
    sentences = [each.strip() for each in _SENTENCE.findall(text)]
    return " ".join(each for each in sentences if _is_sourced(each, brief, ()))


async def report(llama: Llama, brief: Brief, result: Returned, tally: Tally) -> str:
    """A result in words. The model puts a record into a sentence, unless it gets a figure wrong."""
    if plain := _told_plainly(result, brief.language):
        return plain
    messages = _reporting(brief, [result])
    text = "".join([piece async for piece in llama.write(messages, tally, limit=_REPLY_TOKENS)])
    sentence = next(iter(_SENTENCE.findall(text)), "").strip()
    if sentence and _is_sourced(sentence, brief, [result]):
        return sentence
    fields = list(_fields(spaced(result.tool), result.value, brief.language))
    return f"{', '.join(fields[:_MAX_FIELDS_ALOUD])[:_MAX_DATA]}."


def _told_plainly(result: Returned, language: str) -> str:
    """A sentence, a list, or data that holds one of them, which a small model would only garble."""
    wording, value = wording_for(language), result.value
    if result.is_sentence:
        return result.text.strip()
    if isinstance(value, str) and " " in value.strip() and len(value) < _MAX_DATA:
        return f"{value.strip()}."
    if isinstance(value, str) and _ONE_WORD.fullmatch(value.strip()):
        return value.strip()
    if isinstance(value, dict):
        news = [each for each in value.values() if each not in result.arguments.values()]
        lists = [each for each in news if isinstance(each, list)]
        sentences = [each for each in news if Returned("", {}, str(each)).is_sentence]
        if (
            len(sentences) == 1
            and not lists
            and all(isinstance(e, bool) or e in sentences for e in news)
        ):
            return str(sentences[0])
        value = lists[0] if len(lists) == 1 and len(news) <= _BESIDE_A_LIST + 1 else value
    if value in ([], None):
        return wording.none_found
    items = described(value[:MOST_ALOUD], language) if isinstance(value, list) else []
    return wording.found.format(items=wording.listed(items)) if items else ""


async def typed_answer(
    llama: Llama, brief: Brief, data: Sequence[Returned], tally: Tally
) -> str | None:
    """JSON that fits `brief.returns`, or None if it holds a figure from nowhere."""
    system = f"{brief.instructions[:_MAX_SYSTEM]}\nReply in JSON: {json.dumps(brief.returns)}"
    messages = [{"role": "system", "content": system}, _reporting(brief, data)[-1]]
    pieces = llama.write(messages, tally, limit=_JSON_TOKENS, schema=brief.returns)
    text = "".join([piece async for piece in pieces])
    return text if _is_sourced(text, brief, data) else None


def _reporting(brief: Brief, data: Sequence[Returned]) -> list[Message]:
    facts = " ".join(each.text for each in data)[:_MAX_DATA]
    asked = " ".join([brief.request, *brief.corrections])[-MAX_HEARD:]
    return [*_REPORTING, {"role": "user", "content": f"Caller: {asked}\nData: {facts}"}]


def _is_sourced(text: str, brief: Brief, data: Sequence[Returned]) -> bool:
    sources = [brief.instructions, brief.request, *brief.corrections]
    sources += [line for speaker, line in brief.conversation if speaker == "caller"]
    sources += [f"{each.text[: 4 * _MAX_DATA]} {json.dumps(each.arguments)}" for each in data]
    return not unsupported(text, sources, brief.language)


def _fields(name: str, value: Any, language: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _fields(spaced(key), item, language)
    elif isinstance(value, list) and value:
        for item in value:
            yield from _fields(name, item, language)
    else:
        told = "none" if value in (None, [], "") else " ".join(in_words(value, language))
        yield f"{name}: {told}"
