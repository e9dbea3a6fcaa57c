"""Puts turns and sentences to the guardrails of the speaking agent and of the root."""

import asyncio
import logging
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from gateway.call.resources import Resources
from gateway.delegation.actions import CheckSpeech
from gateway.delegation.events import Ruling, SpeechChecked
from gateway.delegation.guardrails import Verdict
from gateway.front.tripwires import Trip
from gateway.service.faults import redact
from gateway.service.guardrail_schema import LONGEST_HOOK_SECONDS
from gateway.service.guardrails import (
    AgentSentence,
    CallerTurn,
    EndCall,
    Replace,
    Say,
    Stop,
    Transfer,
)
from gateway.service.hooks import CallInfo
from gateway.service.types import Hook, Speaker
from holdless.credentials import message_of
from subagents.tools.threads import result_of

logger = logging.getLogger(__name__)

MATCH_SECONDS = 1.0
"""After this, only an example said word for word trips its guardrail."""
CHECKS_AT_ONCE = 8
MAX_CHARACTERS = 8000


@dataclass(frozen=True, slots=True)
class CallView:
    """What a hook is told of the call, read when it is needed."""

    info: CallInfo
    speaker: Callable[[], str]
    variables: Callable[[], dict[str, Any]]
    conversation: Callable[[], tuple[tuple[str, str], ...]]


class _Unusable(Exception):
    """A hook returned something that cannot be carried out."""


class Guardrails:
    def __init__(self, resources: Resources, call: CallView) -> None:
        self._resources = resources
        self._call = call
        self._checks = asyncio.Semaphore(CHECKS_AT_ONCE)

    @property
    def read_turns(self) -> bool:
        return any(each.guardrails or each.on_turn for each in self._speakers())

    @property
    def has_turn_hook(self) -> bool:
        return any(each.on_turn and not _observes(each) for each in self._speakers())

    async def declared(self, *texts: str) -> list[Ruling]:
        """On the words as they were said, since a secret's placeholder may hide a cry for help.

        `texts` are a turn, and the same with the turn before if it may be the rest of that.
        """
        rulings: list[Ruling] = []
        for speaker in self._speakers():
            if (tripwires := self._resources.kits[speaker.key].tripwires) is None:
                continue
            ruling = partial(Ruling, speaker=speaker.key, observed=_observes(speaker))
            trips: list[Trip | None]
            try:
                async with asyncio.timeout(MATCH_SECONDS):
                    trips = [await tripwires.check(text) for text in texts]
            except Exception as fault:
                logger.warning("A turn went unmatched by guardrails: %s", type(fault).__name__)
                trips = [tripwires.word_for_word(text) for text in texts]
                if not any(trips):
                    rulings.append(ruling("the matcher", failure="was slow or failed"))
            if trip := max(filter(None, trips), key=lambda each: each.match.sure, default=None):
                stop = trip.guardrail.stop if trip.match.sure else None
                rulings.append(ruling(trip.guardrail.name, stop, trip.match))
            if Verdict.of("", rulings).stop:
                break
        return rulings

    async def on_turn(self, text: str, *, keyed: bool) -> list[Ruling]:
        hooks = [(each, each.on_turn) for each in self._speakers() if each.on_turn]
        if not hooks:
            return []
        return await self._ask_each(hooks, CallerTurn(text, keyed=keyed, **self._facts()))

    async def on_sentences(self, check: CheckSpeech) -> SpeechChecked:
        hooks = [(each, each.on_sentence) for each in self._speakers() if each.on_sentence]
        facts: dict[str, Any] = {
            "kind": check.kind,
            "tool": check.tool,
            "read_back": check.read_back,
        }
        facts |= self._facts()
        settled = False

        async def ask(text: str) -> tuple[Ruling, ...]:
            nonlocal settled
            async with self._checks:
                if settled:  # An earlier sentence has stopped the whole.
                    return ()
                rulings = await self._ask_each(hooks, AgentSentence(text, **facts))
                verdict = Verdict.of(text, rulings)
                settled |= verdict.blocked or verdict.stop is not None
                return tuple(rulings)

        return SpeechChecked(check.check, tuple(await asyncio.gather(*map(ask, check.sentences))))

    def _speakers(self) -> list[Speaker]:
        service = self._resources.service
        speakers = (
            service.speakers[k] for k in dict.fromkeys((self._call.speaker(), service.root))
        )
        return [each for each in speakers if each.guards.get("guardrails") != "off"]

    def _facts(self) -> dict[str, Any]:
        call = self._call
        return {
            "call": call.info,
            "agent": self._resources.service.catalog.agents[call.speaker()].name,
            "variables": call.variables(),
            "conversation": call.conversation(),
        }

    async def _ask_each(
        self, hooks: list[tuple[Speaker, Hook]], words: CallerTurn | AgentSentence
    ) -> list[Ruling]:
        rulings: list[Ruling] = []
        left = LONGEST_HOOK_SECONDS  # For all of them, so that the caller's wait stays bounded.
        for speaker, hook in hooks:
            hook, began = replace(hook, timeout=min(hook.timeout, left)), time.monotonic()
            ruling = await self._ask(hook, words)
            left = max(0.0, round(left - (time.monotonic() - began), 2))
            if ruling:
                rulings.append(replace(ruling, speaker=speaker.key, observed=_observes(speaker)))
            verdict = Verdict.of(words.text, rulings)
            if verdict.blocked or verdict.stop or not verdict.text:
                break
            words = replace(words, text=verdict.text)
        return rulings

    async def _ask(self, hook: Hook, words: CallerTurn | AgentSentence) -> Ruling | None:
        message = ""
        try:
            async with asyncio.timeout(hook.timeout) as patience:
                action = self._usable(await result_of(partial(hook.function, words)))
        except _Unusable as fault:
            failure = str(fault)
        except (Exception, SystemExit) as fault:
            if patience.expired():
                failure = f"took longer than {hook.timeout:g} s"
            else:
                failure, message = _raised(fault), message_of(fault, words.variables)
        else:
            return None if action in (None, Replace(words.text)) else Ruling(hook.name, action)
        logger.warning("Call %s: %s %s.", self._call.info.id, hook.name, failure)
        if message:  # It may quote the caller, whose words the log does not hold.
            failure += f" ({redact(message, self._resources.service.secrets)})"
        return Ruling(hook.name, failure=failure, blocks=hook.blocks_on_failure)

    def _usable(self, answer: object) -> Replace | Stop | None:
        action = Replace(answer) if isinstance(answer, str) else answer
        if action is None:
            return None
        if not isinstance(action, Replace | Say | Transfer | EndCall):
            wanted = "None, a str, Replace, Say, Transfer or EndCall"
            raise _Unusable(f"returned a {type(action).__name__}, not {wanted}")
        texts = (getattr(action, name) for name in action.__slots__)
        if not all(isinstance(text, str) and len(text) <= MAX_CHARACTERS for text in texts):
            kind = type(action).__name__
            raise _Unusable(f"gave {kind} something other than text of {MAX_CHARACTERS} characters")
        destinations = self._resources.service.settings.transfers
        if isinstance(action, Transfer) and action.destination not in destinations:
            raise _Unusable(f"named {action.destination[:64]!r}, which is not under `transfers`")
        return Replace(action.text.strip()) if isinstance(action, Replace) else action


def _observes(speaker: Speaker) -> bool:
    return speaker.guards.get("guardrails") == "observe"


def _raised(fault: BaseException) -> str:
    frame = traceback.extract_tb(fault.__traceback__)[-1]
    return f"raised {type(fault).__name__} at {Path(frame.filename).name}:{frame.lineno}"
