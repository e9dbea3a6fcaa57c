"""The two short questions that a small model is asked: which of these, and which words."""

import json
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from subagents.chat.types import Message
from subagents.local.llama import Llama, Tally

T = TypeVar("T")

_REMEMBERED = 512
_WORTH_TELLING_APART = 0.1
_LONGEST_QUOTE = 40
_NOTHING = "not said"
_READING = (
    "Find a detail in what a caller said. Reply with the caller's own words for it, or with "
    f'"{_NOTHING}".'
)
_READING_EXAMPLES = (
    ("Book a table in Lisbon for 4 people.", "city", "Lisbon"),
    ("I want to send a parcel.", "recipient name", _NOTHING),
    ("We are 2 adults staying 5 nights.", "nights", "5"),
    ("What is the weather like?", "city", _NOTHING),
    ("Hello, it's Ruth Amsel here.", "name", "Ruth Amsel"),
    ("I have a question about my order.", "order id", _NOTHING),
    ("I need 3 tickets.", "age", _NOTHING),
    ("Leave out the onions.", "with onions (yes or no)", "no"),
)


class Memory:
    """Recent answers. Each step of a run goes over its earlier steps, which must cost nothing."""

    def __init__(self) -> None:
        self._answers: OrderedDict[int, Any] = OrderedDict()

    async def recall(self, question: object, ask: Callable[[], Awaitable[T]]) -> T:
        key = hash(json.dumps(question))
        answer: T = self._answers[key] if key in self._answers else await ask()
        self._answers[key] = answer
        self._answers.move_to_end(key)
        if len(self._answers) > _REMEMBERED:
            self._answers.popitem(last=False)
        return answer


class Oracle:
    def __init__(self, llama: Llama, memory: Memory, tally: Tally) -> None:
        self._llama = llama
        self._memory = memory
        self._tally = tally

    async def odds(self, messages: Sequence[Message], labels: Sequence[str]) -> list[float]:
        """How likely the reply is to be each label. It takes one token a word that they share."""
        return await self._odds(messages, [[*label.split(), ""] for label in labels], [])

    async def quote(self, text: str, detail: str) -> str | None:
        """A run of the caller's words. The grammar lets the model write nothing else."""
        words = [word for each in text.split() if (word := each.strip('.,!?;:"¿¡'))]
        rules = [
            f'w{at} ::= {_literal(word)} (" " w{at + 1})?' for at, word in enumerate(words[:-1])
        ]
        rules += [f"w{len(words) - 1} ::= {_literal(word)}" for word in words[-1:]]
        return await self._read(text, detail, [f"w{at}" for at in range(len(words))], rules)

    async def pick(self, text: str, detail: str, candidates: Sequence[str]) -> str | None:
        return await self._read(text, detail, [_literal(each) for each in candidates], [])

    async def _read(
        self, text: str, detail: str, branches: list[str], rules: list[str]
    ) -> str | None:
        grammar = "\n".join([f"root ::= {' | '.join([_literal(_NOTHING), *branches])}", *rules])
        messages = reading_prompt(text, detail)

        async def ask() -> str:
            pieces = self._llama.write(messages, self._tally, limit=_LONGEST_QUOTE, grammar=grammar)
            return "".join([piece async for piece in pieces])

        answer = await self._memory.recall([messages[-1], grammar], ask)
        return None if answer == _NOTHING else answer

    async def _odds(
        self, messages: Sequence[Message], labels: list[list[str]], begun: list[str]
    ) -> list[float]:
        prompt = (
            [*messages, {"role": "assistant", "content": " ".join(begun)}] if begun else messages
        )
        tokens = await self._memory.recall(
            prompt, lambda: self._llama.next_tokens(prompt, self._tally)
        )
        odds = [0.0] * len(labels)
        for word in dict.fromkeys(label[len(begun)] for label in labels):
            sharing = [at for at, label in enumerate(labels) if label[len(begun)] == word]
            chance = sum(p for token, p in tokens.items() if _begins(word, token))
            shares = [1.0] * len(sharing)
            if len(sharing) > 1 and word and chance > _WORTH_TELLING_APART:
                shares = await self._odds(messages, [labels[at] for at in sharing], [*begun, word])
            for at, share in zip(sharing, shares, strict=True):
                odds[at] = chance * share / (sum(shares) or 1.0)
        return odds


def reading_prompt(text: str, detail: str) -> list[Message]:
    messages = [{"role": "system", "content": _READING}]
    for said, wanted, answer in _READING_EXAMPLES:
        messages += [_reading(said, wanted), {"role": "assistant", "content": answer}]
    return [*messages, _reading(text, detail)]


def _begins(word: str, token: str) -> bool:
    token = token.strip().lower()
    return word.startswith(token) if token else not word


def _reading(text: str, detail: str) -> dict[str, str]:
    return {"role": "user", "content": f"Caller: {text}\nDetail: {detail}"}


def _literal(text: str) -> str:
    return json.dumps("".join(filter(str.isprintable, text)), ensure_ascii=False)
