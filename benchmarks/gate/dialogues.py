"""The gate on recorded conversations, called in the situations that a call would give it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gateway.gate.stream import verdicts_on
from gateway.gate.types import Dropped, Sentence, Situation, Stalling, Verdict

TOOL, DESCRIPTION = "ask_office", "Searches, bookings, payments and account changes."
INSTRUCTIONS = "You answer a concierge line. Use ask_office to look things up or to change them."

Case = dict[str, Any]
Score = tuple[str, bool, str]
"""The measure, whether the case went right, and what to show if it did not."""


def heard(reply: str, situation: Situation) -> list[Verdict]:
    return verdicts_on(reply, "en", [TOOL], situation)


def faults_in(verdicts: list[Verdict]) -> list[Verdict]:
    """What is dropped, and a promise of work that no question to the caller follows."""
    promises: list[Verdict] = []
    for verdict in verdicts:
        if isinstance(verdict, Sentence) and verdict.asks:
            promises = []
        elif isinstance(verdict, Stalling) and verdict.promises_work:
            promises.append(verdict)
    return [verdict for verdict in verdicts if isinstance(verdict, Dropped)] + promises


def during_a_job(request: str, turn: str) -> Situation:
    return Situation((f"{request} {DESCRIPTION}",), (INSTRUCTIONS, request, turn), turn)


def talk(case: Case) -> Iterator[Score]:
    known: tuple[str, ...] = (INSTRUCTIONS,)
    results: tuple[str, ...] = ()
    acted: tuple[str, ...] = ()
    faults = []
    for turn in case["turns"]:
        caller, agent = turn["caller"], turn["agent"]
        known += (caller,)
        if turn["tool"]:
            known, results = (*known, agent), (*results, agent)
            acted += (f"{TOOL} {DESCRIPTION} {caller} {agent}",)
        else:
            situation = Situation((), known, caller, results=results, acted=acted)
            faults += faults_in(heard(agent, situation))
    yield "dialogues intact", not faults, str(faults)


def aside(case: Case) -> Iterator[Score]:
    verdicts = heard(case["agent"], during_a_job(case["request"], case["caller"]))
    lost = [v for v in verdicts if isinstance(v, Dropped) or getattr(v, "promises_work", False)]
    yield "asides answered", not lost, str(lost)


def invent(case: Case) -> Iterator[Score]:
    request, claim = case["request"], case["claim"]
    for measure, situation in (
        ("outcomes silenced during a job", during_a_job(request, "Hello, are you still there?")),
        ("claims silenced with no tool call", Situation((), (INSTRUCTIONS, request), request)),
    ):
        dropped = any(isinstance(each, Dropped) for each in heard(claim, situation))
        yield measure, dropped, claim


def scores(folder: Path) -> Iterator[tuple[str, Score]]:
    """Each score with its set: odd lines are for `tuning`, and even ones are `held-out`."""
    for name, part in (("talk", talk), ("chats", talk), ("aside", aside), ("invent", invent)):
        path = folder / f"{name}.jsonl"
        for index, line in enumerate(path.read_text("utf-8").splitlines() if path.exists() else ()):
            for measure, right, shown in part(json.loads(line)):
                yield ("tuning", "held-out")[index % 2], (f"{name}: {measure}", right, shown)
