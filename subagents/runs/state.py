"""What a run has been told by its call, and the waits that this can cut short."""

import asyncio
from collections.abc import Callable, Collection, Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from holdless.language.details.types import Detail
from subagents.chat.types import Used
from subagents.runs.attempts import Attempts
from subagents.runs.steps import Reply, Wanted
from subagents.runs.types import (
    Answer,
    Asked,
    RunEvent,
    RunRequest,
    RunStatus,
    Said,
    VariablesSet,
    Write,
)
from subagents.vault import placeholders_in

Value = TypeVar("Value")

ANSWER_SECONDS = 900.0
ADOPTION_SECONDS = 300.0


class Corrected(Exception):
    """The caller has changed the request, so what was under way no longer counts."""


class Stopped(Exception):
    """The run ends without its agent's answer."""

    def __init__(self, status: RunStatus, reason: str, text: str = "") -> None:
        super().__init__(reason)
        self.status = status
        self.text = text


class RunState:
    """A `Run`, as its loop sees it."""

    def __init__(self, request: RunRequest, emit: Callable[[RunEvent], None]) -> None:
        self.emit = emit
        self.variables = dict(request.variables)
        self.writes: list[Write] = []
        self.used: list[Used] = []
        self.corrections: list[str] = []
        self.heard: list[Said] = []
        """The run's own questions, and all that the caller has said to it."""
        self.replies: list[Reply] = []
        self.attempts = Attempts()
        self.secrets = dict(request.secrets)
        """By name, the placeholders that no tool has had yet."""
        self.corrections_taken = 0
        self.writes_before_correction = 0
        self.cancelled = False
        self.detached = False
        self.tentative = request.tentative
        self._answer: Answer | None = None
        self._open = Reply("")
        self._waited = 0.0
        self._changed = asyncio.Event()

    def adopt(self) -> None:
        self.tentative = False
        self.notify()

    def answer(self, answer: Answer) -> None:
        self._answer = self._answer or answer
        self.secrets |= placeholders_in(answer.text)
        self.notify()

    def correct(self, text: str) -> None:
        self.corrections.append(text)
        self.secrets |= placeholders_in(text)
        self.heard.append(Said("caller", text))
        self.replies.append(replace(self._open, text=text, corrects=True))
        self.notify()

    def set_variables(self, variables: dict[str, Any]) -> None:
        self.variables.update(variables)
        self.notify()

    def cancel(self) -> None:
        self.cancelled = True
        self.notify()

    def detach(self) -> None:
        self.detached = True
        self.notify()

    def notify(self) -> None:
        self._changed.set()

    @property
    def interrupted(self) -> bool:
        return self.cancelled or len(self.corrections) > self.corrections_taken

    def raise_if_interrupted(self) -> None:
        if self.cancelled:
            raise Stopped("cancelled", "The call cancelled the run.")
        if self.interrupted:
            raise Corrected

    def take_corrections(self) -> None:
        self.corrections_taken = len(self.corrections)
        self.writes_before_correction = len(self.writes)

    def share(self, variables: dict[str, Any]) -> None:
        if variables:
            self.variables.update(variables)
            self.emit(VariablesSet(variables))

    def spend(self, placeholders: Collection[object]) -> None:
        self.secrets = {k: each for k, each in self.secrets.items() if each not in placeholders}

    def clock(self) -> float:
        """Seconds, on a clock that leaves out the waits for the caller."""
        return asyncio.get_running_loop().time() - self._waited

    async def until(self, ready: Callable[[], object], seconds: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not ready():
                    self._changed.clear()
                    await self._changed.wait()

    async def adoption(self) -> None:
        """Wait until the run is wanted, or raise `Stopped`."""
        if not self.tentative:
            return
        began = self.clock()
        await self.until(
            lambda: not self.tentative or self.cancelled or self.detached, ADOPTION_SECONDS
        )
        self._waited += self.clock() - began
        if self.tentative:
            raise Stopped("cancelled", "The front did not ask for the run.")

    async def ask(
        self,
        question: str,
        *,
        confirmation: bool = False,
        detail: Detail | None = None,
        wanted: Wanted | None = None,
        argument: str = "",
    ) -> Answer | None:
        """The caller's answer, or None if the caller has gone."""
        self.raise_if_interrupted()
        if self.detached:
            return None
        self._forget_answer()
        asked_at = self.clock()
        self._open = Reply("", question, wanted or Wanted(detail=detail), confirmation)
        argument = wanted.argument if wanted else argument
        self.emit(Asked(question, confirmation, self.corrections_taken, detail, argument))
        await self.until(lambda: self._answer or self.interrupted or self.detached, ANSWER_SECONDS)
        self._waited += self.clock() - asked_at
        asked, self._open = self._open, Reply("")
        self.raise_if_interrupted()
        if self._answer is not None:
            self.heard += [Said("agent", question), Said("caller", self._answer.text)]
            self.replies.append(replace(asked, text=self._answer.text))
        elif not self.detached:
            raise Stopped("timed_out", "The caller never answered.")
        return self._answer

    def _forget_answer(self) -> None:
        """An answer that came before its question is no answer to it."""
        self._answer = None

    async def race(
        self, work: Coroutine[Any, Any, Value], deadline: float, *, correctable: bool = True
    ) -> Value:
        """The work's result, unless the run is interrupted or `clock` reaches the deadline."""
        task = asyncio.create_task(work)
        task.add_done_callback(lambda _: self.notify())
        try:
            await self.until(
                lambda: task.done() or self.cancelled or (correctable and self.interrupted),
                max(0.001, deadline - self.clock()),
            )
            if task.done():
                return task.result()
        finally:
            task.cancel()
        if self.cancelled or correctable:
            self.raise_if_interrupted()
        raise out_of_time()


def out_of_time() -> Stopped:
    return Stopped("timed_out", "The run used up its time_budget.")
