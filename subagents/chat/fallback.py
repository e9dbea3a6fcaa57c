"""A model and its fallbacks as one model, with deadlines and bounded retries."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from subagents.chat import history
from subagents.chat.faults import BadReply, BadRequest, ContextOverflow, PassingFault
from subagents.chat.opening import Opening
from subagents.chat.ration import rationed
from subagents.chat.resume import Resumer
from subagents.chat.types import (
    ChatEvent,
    ChatModel,
    ChatRequest,
    TextDelta,
    ToolCall,
    Usage,
    Warmable,
)
from subagents.errors import ModelError, SubagentError

logger = logging.getLogger(__name__)

DEFAULT_FIRST_OUTPUT_SECONDS = 120.0
REST_SECONDS = 20.0
"""How long a model that has failed goes to the back of the list."""
MISSES_BEFORE_REST = 3
"""One slow reply says little about a model. This many in a row count as a failure."""
_RETRY_SECONDS = 0.1
_RETRIES = 2
_ANSWER_SHARE = 0.1


class _Late(ModelError):
    pass


@dataclass(slots=True)
class Candidate:
    name: str
    model: ChatModel
    context_tokens: int
    rests_until: float = 0.0
    misses: int = 0

    @property
    def resting(self) -> bool:
        return self.rests_until > time.monotonic()


@dataclass(slots=True)
class _Attempt:
    choice: Candidate
    max_tokens: int
    retries: int = _RETRIES
    not_before: float = 0.0
    useful: bool = False
    alive: bool = False


class FallbackModel:
    def __init__(self, choices: Sequence[Candidate]) -> None:
        self._choices = choices

    async def start(self) -> None:
        """Succeeds if any of the models can be used."""
        await _unless_all_fail(self._choices, lambda model: model.start())

    async def warm(self, request: ChatRequest) -> None:
        async def read(model: ChatModel) -> None:
            if isinstance(model, Warmable):
                await model.warm(request)

        await _unless_all_fail([choice for choice in self._choices if not choice.resting], read)

    async def stream(self, request: ChatRequest) -> AsyncGenerator[ChatEvent, None]:
        patience = request.first_output_seconds or DEFAULT_FIRST_OUTPUT_SECONDS
        deadline = time.monotonic() + patience
        queue = self._in_order(request)
        resumer = Resumer()
        faults: dict[str, str] = {}
        while queue and (now := time.monotonic()) < deadline:
            attempt = queue.pop(0)
            if attempt.not_before > now:
                await asyncio.sleep(attempt.not_before - now)
            untried = [other.choice for other in queue if other.retries == _RETRIES]
            rivals = sum(attempt.choice.resting or not choice.resting for choice in untried)
            share = (deadline - time.monotonic()) / (1 + rivals)
            resumer.begin_attempt()
            try:
                async with aclosing(_ask(attempt, request, share, patience)) as events:
                    async for event in events:
                        for admitted in resumer.admit(event):
                            yield admitted
            except ModelError as error:
                faults[str(error)] = attempt.choice.name
                if attempt.alive:
                    deadline = max(deadline, time.monotonic() + patience / 2)
                queue += _after_fault(attempt, request, error, deadline)
                logger.warning("%s%s", error, " Trying again." if queue else "")
                continue
            attempt.choice.rests_until, attempt.choice.misses = 0.0, 0
            if attempt.useful or not untried:
                for fault, name in faults.items():
                    yield Usage(name, 0, 0, fault=fault)
                return
        if faults:
            raise ModelError(" ".join(faults))

    async def aclose(self) -> None:
        await asyncio.gather(*(choice.model.aclose() for choice in self._choices))

    def _in_order(self, request: ChatRequest) -> list[_Attempt]:
        tools = history.count_tokens(str(request.tools))
        return [
            _Attempt(choice, int(choice.context_tokens * (1 - _ANSWER_SHARE)) - tools)
            for choice in sorted(self._choices, key=lambda choice: choice.resting)
        ]


async def _unless_all_fail(
    choices: Sequence[Candidate], step: Callable[[ChatModel], Awaitable[None]]
) -> None:
    """Rest each model that fails the step, and raise if none is left."""

    async def take(choice: Candidate) -> SubagentError | None:
        try:
            await step(choice.model)
        except SubagentError as error:
            choice.rests_until = time.monotonic() + REST_SECONDS
            return error
        choice.rests_until = 0.0
        return None

    faults = [fault for fault in await asyncio.gather(*map(take, choices)) if fault]
    if faults and len(faults) == len(choices):
        raise faults[0]
    for fault in faults:
        logger.warning("%s", fault)


async def _ask(
    attempt: _Attempt, request: ChatRequest, first_seconds: float, next_seconds: float
) -> AsyncGenerator[ChatEvent, None]:
    """One attempt. Tool calls are held to its end, so that no retry can repeat one."""
    messages = history.trim(request.messages, attempt.max_tokens)
    fitted = replace(request, messages=messages, first_output_seconds=first_seconds)
    held: list[ChatEvent] = []
    opening = Opening(request.on_opening)
    attempt.useful = attempt.alive = False
    deadline = time.monotonic() + first_seconds
    async with aclosing(
        rationed(attempt.choice.model.stream(fitted), attempt.choice.name)
    ) as events:
        while event := await _next(events, deadline, attempt.choice.name):
            blank = isinstance(event, TextDelta) and not event.text.strip()
            useful, at_work = not (blank or isinstance(event, Usage)), event == TextDelta("")
            attempt.useful |= useful
            if isinstance(event, TextDelta):
                opening.add(event.text)
            if not (request.whole or isinstance(event, ToolCall | Usage)):
                yield event
            elif not at_work:
                held.append(event)
            if useful or at_work:
                attempt.alive, deadline = True, time.monotonic() + next_seconds
    for event in held:
        yield event


async def _next(
    events: AsyncGenerator[ChatEvent, None], deadline: float, name: str
) -> ChatEvent | None:
    try:
        async with asyncio.timeout(deadline - time.monotonic()):
            return await anext(events, None)
    except TimeoutError:
        raise _Late(f"The model {name} did not answer in time.") from None
    except ModelError:
        raise
    except Exception as error:
        cause = error if isinstance(error, SubagentError) else f"{type(error).__name__}."
        raise ModelError(f"The model {name} failed: {cause}") from error


def _after_fault(
    attempt: _Attempt, request: ChatRequest, error: ModelError, deadline: float
) -> list[_Attempt]:
    """Rest the model if it is unwell, and return its next attempt if it deserves one."""
    now = time.monotonic()
    wait = error.wait if isinstance(error, PassingFault) else math.inf
    attempt.choice.misses += isinstance(error, _Late)
    merely_slow = isinstance(error, _Late) and attempt.choice.misses < MISSES_BEFORE_REST
    if not (merely_slow or isinstance(error, BadReply | BadRequest)):
        attempt.choice.rests_until = now + REST_SECONDS
    if wait is None:
        wait = _RETRY_SECONDS * 3 ** (_RETRIES - attempt.retries)
    if attempt.retries == 0 or now + wait >= deadline:
        return []
    if isinstance(error, ContextOverflow):
        attempt.max_tokens = min(attempt.max_tokens, history.size(request.messages)) // 2
    elif isinstance(error, BadReply):
        return [replace(attempt, retries=0)]
    return [replace(attempt, retries=attempt.retries - 1, not_before=now + wait)]
