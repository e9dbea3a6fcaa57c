"""What every part of the state machine shares: the time, the speaker and the outbox."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from gateway.delegation.actions import Action
from gateway.delegation.reports import CallEvent, EventType
from gateway.delegation.role import Role
from gateway.gate.stream import result_sentences
from gateway.service.templates import fill
from gateway.service.types import GuardName
from holdless.clock import date_sentence, moment_in
from holdless.language import Language, language_for
from subagents.chat.types import Usage


@dataclass(slots=True)
class Context:
    call_id: str
    roles: Mapping[str, Role]
    role: Role
    variables: dict[str, Any]
    now: float = 0.0
    _actions: list[Action] = field(default_factory=list)
    _notices: set[str] = field(default_factory=set)
    _left: set[str] = field(default_factory=set)
    _counts: Counter[object] = field(default_factory=Counter)

    @property
    def language(self) -> Language:
        return language_for(self.role.language)

    def advance(self, now: float) -> None:
        self.now = now

    def hand_over(self, speaker: str) -> None:
        self._left.add(self.role.key)
        self.role = self.roles[speaker]
        self.report("transfer", speaker, outcome="agent")

    def do(self, action: Action) -> None:
        self._actions.append(action)

    def take_actions(self) -> list[Action]:
        actions, self._actions = self._actions, []
        return actions

    def report(
        self,
        type: EventType,
        text: str | None = None,
        *,
        tool: str | None = None,
        job: str | None = None,
        reason: str | None = None,
        **data: Any,
    ) -> None:
        self.do(CallEvent(self.now, type, text, tool, job, reason, data))

    def intervene(
        self, what: str, reason: str, text: str | None = None, *, tool: str | None = None
    ) -> None:
        self.report("intervention", text, tool=tool, reason=reason, what=what)

    def enforces(self, guard: GuardName) -> bool:
        return self.role.guards.get(guard, "enforce") == "enforce"

    def guard(
        self, guard: GuardName, what: str, reason: str, text: str | None, *, tool: str | None = None
    ) -> bool:
        """Report that a guard would step in. Returns whether it may."""
        mode = self.role.guards.get(guard, "enforce")
        if mode != "off":
            data: dict[str, Any] = {"observed": True} if mode == "observe" else {}
            self.report(
                "intervention", text, tool=tool, reason=reason, what=what, guard=guard, **data
            )
        return mode == "enforce"

    def report_usage(self, usage: Usage) -> None:
        tokens = asdict(usage)
        if fault := tokens.pop("fault"):
            self.intervene("model_failed", fault)
        else:
            self.report("usage", **tokens)

    def instructions(self) -> str:
        """With the date, which the front is told as well and so may state."""
        today = date_sentence(moment_in(self.variables))
        return f"{self.role.instructions.render(self.variables).strip()}\n{today}".strip()

    def take_notice(self) -> list[str]:
        """The speaker's notice, unless the call has had it."""
        notice = self.role.notice
        if not notice or notice in self._notices:
            return []
        self._notices.add(notice)
        return result_sentences(notice, self.role.language)

    def greeting(self) -> list[str]:
        """The speaker's greeting, unless the caller is coming back to it."""
        greeting = None if self.role.key in self._left else self.role.greeting
        return self.filled(greeting or "")

    def filled(self, template: str) -> list[str]:
        return result_sentences(fill(template, self.variables), self.role.language)

    def number(self, series: object) -> int:
        """The next in a series, from 1."""
        self._counts[series] += 1
        return self._counts[series]

    def rotate(self, alternatives: tuple[str, ...]) -> str:
        return alternatives[(self.number(alternatives) - 1) % len(alternatives)]
