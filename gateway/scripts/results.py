"""How one call of a script went, and how all of its calls did."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Literal

from gateway.call.events import CallEvent
from gateway.scripts.files import Script
from gateway.service.faults import Fault
from gateway.service.node import Node

Status = Literal["pass", "fail", "error"]
"""An error is a failure of the test's own models. It is no pass, and no fault of the service."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """A model's opinion of an expectation."""

    statement: str
    where: Node
    model: str
    status: Status
    reason: str

    def __str__(self) -> str:
        said = "no verdict" if self.status == "error" else self.status
        place = f"{self.where.file}:{self.where.line}"
        return f'{place}: [model {self.model}: {said}] "{self.statement}" {self.reason}'


@dataclass(slots=True)
class Attempt:
    events: Sequence[CallEvent]
    faults: list[Fault] = field(default_factory=list)
    errors: list[Fault] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    seconds: float = 0.0
    cost: float | None = None
    has_unpriced_tokens: bool = False

    @property
    def status(self) -> Status:
        judged = {verdict.status for verdict in self.verdicts}
        if self.faults or "fail" in judged:
            return "fail"
        return "error" if self.errors or "error" in judged else "pass"

    def problems(self) -> list[str]:
        doubts = (verdict for verdict in self.verdicts if verdict.status != "pass")
        return [str(each) for each in (*self.faults, *self.errors, *doubts)]


@dataclass(frozen=True, slots=True)
class ScriptResult:
    script: Script
    attempts: Sequence[Attempt]
    least_rate: float = 1.0

    def count(self, status: Status) -> int:
        return sum(attempt.status == status for attempt in self.attempts)

    @property
    def rate(self) -> float:
        return self.count("pass") / len(self.attempts)

    @property
    def status(self) -> Status:
        """An error, if the rate would have been reached had the errors been passes."""
        if self.rate >= self.least_rate:
            return "pass"
        at_best = (self.count("pass") + self.count("error")) / len(self.attempts)
        return "error" if at_best >= self.least_rate else "fail"

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for attempt in self.attempts for verdict in attempt.verdicts]

    @property
    def seconds(self) -> float:
        return sum(attempt.seconds for attempt in self.attempts)

    @property
    def answer_seconds(self) -> float | None:
        """The median wait from the end of a turn to the start of its answer."""
        timings = (e.data for each in self.attempts for e in each.events if e.type == "timing")
        waits = [timing["seconds"] for timing in timings if timing["stage"] == "answer"]
        return round(median(waits), 3) if waits else None

    @property
    def tokens(self) -> int:
        """Those that the service's models read and wrote in a call, on average."""
        usages = (e.data for each in self.attempts for e in each.events if e.type == "usage")
        total = sum(each.get("input_tokens", 0) + each.get("output_tokens", 0) for each in usages)
        return round(float(total) / len(self.attempts))

    @property
    def cost(self) -> float | None:
        costs = [attempt.cost for attempt in self.attempts if attempt.cost is not None]
        return sum(costs) / len(costs) if costs else None
