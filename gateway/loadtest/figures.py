"""A run's results as figures, in the shape of the JSON report."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from gateway.loadtest.generator import GeneratorLag
from gateway.loadtest.judge import BREACHES, CallResult, TurnResult
from gateway.loadtest.resources import Sample

FORMAT = 1
TIMES = ("first_sound", "answer", "barge_in_stop", "longest_silence", "audio_gaps")
COMPARED = ("first_sound", "answer")
PERCENTILES = {"p50": 0.5, "p95": 0.95, "p99": 0.99, "max": 1.0}
MOST_LATENESS = 0.02
MOST_CPU_SHARE = 0.9

Figures = dict[str, Any]


@dataclass(slots=True)
class Observations:
    start: float
    end: float = 0.0
    dialled: int = 0
    turns: list[TurnResult] = field(default_factory=list)
    """As each ended, for progress. The calls hold the final judgement."""
    calls: list[CallResult] = field(default_factory=list)
    efforts: list[GeneratorLag] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    stages: dict[str, list[float]] = field(default_factory=dict)

    @property
    def live(self) -> int:
        return self.dialled - len(self.calls)


def spread(values: Iterable[float | None]) -> Figures:
    """Nearest-rank percentiles. None ranks above every time, and is None where it is reached."""
    ranked = sorted(math.inf if value is None else value for value in values)
    figures: Figures = {"count": len(ranked), "missing": ranked.count(math.inf)}
    for name, share in PERCENTILES.items():
        value = ranked[math.ceil(share * len(ranked) - 1e-9) - 1] if ranked else math.inf
        figures[name] = None if value == math.inf else round(value, 4)
    return figures


def summarise(seen: Observations) -> Figures:
    turns = sorted((turn for call in seen.calls for turn in call.turns), key=lambda t: t.asked)
    waited = [turn for turn in turns if turn.outcome != "abandoned" and not turn.untimed]
    states, outcomes = Counter(c.state for c in seen.calls), Counter(t.outcome for t in turns)
    breaches = Counter(breach for turn in turns for breach in turn.breaches)
    live = _live_calls(seen)
    return {
        "format": FORMAT,
        "seconds": round(seen.end - seen.start, 1),
        "calls": {
            "placed": len(seen.calls),
            "admitted": states["completed"] + states["dropped"],
            "most_at_once": max((count for _, count in live), default=0),
            "completed": states["completed"],
            "refused": states["refused"] + states["unreachable"],
            "dropped": states["dropped"],
            "reasons": dict(Counter(call.reason for call in seen.calls if call.reason)),
        },
        "turns": {
            "taken": len(turns),
            "answered": outcomes["answered"],
            "failed": outcomes["apology"] + outcomes["unanswered"],
            "apologies": outcomes["apology"],
            "unanswered": outcomes["unanswered"],
            "abandoned": outcomes["abandoned"],
            "untimed": sum(turn.untimed for turn in turns),
        },
        "first_sound": spread(
            t.first_sound for t in turns if t.outcome != "abandoned" or t.first_sound
        ),
        "answer": spread(turn.answer for turn in waited),
        "barge_in_stop": spread(t.barge_in_stop for t in turns if t.barge_in_stop is not None),
        "longest_silence": spread(turn.longest_silence for turn in waited),
        "audio_gaps": spread(gap for turn in turns for gap in turn.gaps),
        "broken_promises": {"total": breaches.total(), **{b: breaches[b] for b in BREACHES}},
        "gateway": _costs(seen) if seen.samples else None,
        "stages": {stage: spread(times) for stage, times in seen.stages.items()},
        "generator": _effort(seen.efforts),
        "series": _series(seen, turns, live),
    }


def compared(figures: Figures, baseline: Figures) -> Figures:
    """The figures, with each p95 as a multiple of that of an easier run."""
    easier = {name: baseline[name]["p95"] for name in COMPARED}
    slowdown = {
        name: round(figures[name]["p95"] / p95, 2) if p95 and figures[name]["p95"] else None
        for name, p95 in easier.items()
    }
    calls = baseline["calls"]["admitted"]
    return figures | {"baseline": {"calls": calls, "p95": easier}, "slowdown": slowdown}


def _costs(seen: Observations) -> Figures:
    first, last = seen.samples[0], seen.samples[-1]
    call_seconds = sum(call.end - call.start for call in seen.calls)
    cpu, peak = last.cpu_seconds - first.cpu_seconds, max(s.megabytes for s in seen.samples)
    most_calls = max(1, *(sample.calls for sample in seen.samples))
    return {
        "cpu_ms_per_call_second": round(1000 * cpu / call_seconds, 2) if call_seconds else None,
        "cpu_cores": round(cpu / (last.time - first.time), 2),
        "mb_before": round(first.megabytes, 1),
        "mb_peak": round(peak, 1),
        "mb_per_call": round((peak - first.megabytes) / most_calls, 2),
    }


def _effort(efforts: Sequence[GeneratorLag]) -> Figures:
    lateness = max((_p99(effort.lateness) / 1000 for effort in efforts), default=0.0)
    cpu_share = max((effort.cpu_share for effort in efforts), default=0.0)
    return {
        "lagged": lateness > MOST_LATENESS or cpu_share > MOST_CPU_SHARE,
        "lateness_p99": lateness,
        "cpu_share": round(cpu_share, 2),
    }


def _p99(counts: Counter[int]) -> int:
    above = 0.01 * counts.total()
    for value in sorted(counts, reverse=True):
        above -= counts[value]
        if above < 0:
            return value
    return 0


def _live_calls(seen: Observations) -> list[tuple[float, int]]:
    connected = [call for call in seen.calls if call.end > call.start]
    changes = sorted([(c.start, 1) for c in connected] + [(c.end, -1) for c in connected])
    steps, count = [], 0
    for time, change in changes:
        count += change
        steps.append((round(time - seen.start, 2), count))
    return steps


def _series(seen: Observations, turns: list[TurnResult], live: list[tuple[float, int]]) -> Figures:
    def rounded(value: float | None) -> float | None:
        return None if value is None else round(value, 4)

    return {
        "live_calls": live,
        "turns": [
            {
                "t": round(turn.asked - seen.start, 2),
                "outcome": turn.outcome,
                "first_sound": rounded(turn.first_sound),
                "answer": rounded(turn.answer),
                "untimed": turn.untimed,
                "broken_promises": list(turn.breaches),
            }
            for turn in turns
        ],
        "gateway": [
            {
                "t": round(sample.time - seen.start, 2),
                "cpu_seconds": round(sample.cpu_seconds - seen.samples[0].cpu_seconds, 2),
                "mb": round(sample.megabytes, 1),
            }
            for sample in seen.samples
        ],
    }
