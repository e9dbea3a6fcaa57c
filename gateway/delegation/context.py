"""What every part of the state machine shares: the time, the speaker and the outbox."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from gateway.delegation.actions import Action
from gateway.delegation.causes import Causes
from gateway.delegation.events import Matched
from gateway.delegation.reports import CallEvent, EventType
from gateway.delegation.role import Role
from gateway.gate.stream import result_sentences
from gateway.service.templates import GOOD_DAY, fill
from gateway.service.types import GuardName
from holdless.clock import date_sentence, moment_in
from holdless.language import Language, language_for
from subagents.chat.types import Usage

_REPLACE_NOTHING = ("acknowledgement_skipped", "head_start_discarded", "model_failed")


@dataclass(slots=True)
class Context:
    call_id: str
    roles: Mapping[str, Role]
    role: Role
    variables: dict[str, Any]
    ids: Iterator[int] = field(default_factory=lambda: count(1))
    now: float = 0.0
    causes: Causes = field(default_factory=Causes)
    """Of whatever is reported or queued to be said just now."""
    _actions: list[Action] = field(default_factory=list)
    _notices: set[str] = field(default_factory=set)
    _left: set[str] = field(default_factory=set)
    _counts: Counter[object] = field(default_factory=Counter)

    @property
    def language(self) -> Language:
        return language_for(self.role.language)

    def advance(self, now: float) -> None:
        self.now, self.causes = now, Causes()

    @contextmanager
    def following(self, causes: Causes) -> Iterator[None]:
        outer, self.causes = self.causes, causes
        try:
            yield
        finally:
            self.causes = outer

    def hand_over(self, speaker: str) -> None:
        self._left.add(self.role.key)
        self.role = self.roles[speaker]
        self.causes.add(self.report("transfer", speaker, outcome="agent"))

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
        id: int | None = None,
        because: tuple[int, ...] | None = None,
        **data: Any,
    ) -> int:
        """Returns the event's id."""
        id, because = id or next(self.ids), self.causes.ids if because is None else because
        self.do(CallEvent(self.now, type, text, tool, job, reason, data, id, because))
        return id

    def intervene(self, what: str, reason: str, text: str | None = None, **data: Any) -> None:
        event = self.report("intervention", text, reason=reason, what=what, **data)
        if what not in _REPLACE_NOTHING and not data.get("observed"):
            self.causes.intervened(event)

    def enforces(self, guard: GuardName) -> bool:
        return self.role.guards.get(guard, "enforce") == "enforce"

    def guard(
        self, guard: GuardName, what: str, reason: str, text: str | None, *, tool: str | None = None
    ) -> bool:
        """Report that a guard would step in. Returns whether it may."""
        mode = self.role.guards.get(guard, "enforce")
        if mode != "off":
            data: dict[str, Any] = {"observed": True} if mode == "observe" else {}
            self.intervene(what, reason, text, tool=tool, guard=guard, **data)
        return mode == "enforce"

    def report_usage(self, usage: Usage, job: str | None = None) -> None:
        if usage.fault:
            self.intervene("model_failed", usage.fault, job=job)
        else:
            self.report("usage", job=job, **usage.counts())

    def report_match(self, match: Matched) -> int:
        data: dict[str, Any] = {"kind": match.kind or "none", "sure": match.sure}
        data |= {} if match.score is None else {"score": round(match.score, 3)}
        data |= {key: text for key in ("name", "example") if (text := getattr(match, key))}
        tool = match.name if match.kind == "tool" else None
        return self.report("match", match.text or None, tool=tool, reason=match.reason, **data)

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
        moment = moment_in(self.variables)
        variables = {GOOD_DAY: self.role.phrases.good_day(moment.hour if moment else 12)}
        return result_sentences(fill(template, variables | self.variables), self.role.language)

    def number(self, series: object) -> int:
        """The next in a series, from 1."""
        self._counts[series] += 1
        return self._counts[series]

    def rotate(self, alternatives: tuple[str, ...]) -> str:
        return alternatives[(self.number(alternatives) - 1) % len(alternatives)]
