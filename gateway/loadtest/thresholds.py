"""The limits that decide whether a run passed."""

import difflib
import math
from collections.abc import Iterable, Mapping

from gateway.errors import GatewayError
from gateway.loadtest.figures import COMPARED, PERCENTILES, TIMES, Figures
from gateway.loadtest.judge import BREACHES
from subagents.durations import parse_duration

DEFAULTS = {"calls.refused": 0.0, "calls.dropped": 0.0, "turns.failed": 0.0}
DEFAULTS |= {"broken_promises.total": 0.0}
NAMES = (
    *DEFAULTS,
    "turns.apologies",
    "turns.unanswered",
    "audio_gaps.count",
    *(f"{time}.{percentile}" for time in TIMES for percentile in PERCENTILES),
    *(f"broken_promises.{breach}" for breach in BREACHES),
    *(f"slowdown.{time}" for time in COMPARED),
    "gateway.cpu_ms_per_call_second",
    "gateway.mb_per_call",
)
_UP_TO_THE_ANSWER = ("answer.", "longest_silence.", "slowdown.answer")


def gather(from_scenario: Mapping[str, float], options: Iterable[str]) -> dict[str, float]:
    """The defaults, then the scenario's, then each `NAME=LIMIT`."""
    limits = DEFAULTS | dict(from_scenario) | dict(map(_parse, options))
    for name in limits.keys() - set(NAMES):
        (nearest,) = difflib.get_close_matches(name, NAMES, 1, 0)
        raise GatewayError(f"There is no figure named {name!r}. Did you mean {nearest}?")
    return limits


def check(figures: Figures, limits: Mapping[str, float]) -> Figures:
    """The figures with their verdict. One that was not measured in every turn does not pass."""
    checks, untimed = [], figures.get("turns", {}).get("untimed")
    for name, limit in limits.items():
        group, figure = name.split(".")
        value = (figures.get(group) or {}).get(figure)
        if untimed and name.startswith(_UP_TO_THE_ANSWER):
            value = None
        no_gaps = group == "audio_gaps" and not figures[group]["count"]
        met = no_gaps or (value is not None and value <= limit)
        checks.append({"name": name, "limit": limit, "value": value, "met": met})
    return figures | {"thresholds": checks, "passed": all(each["met"] for each in checks)}


def _parse(option: str) -> tuple[str, float]:
    name, _, text = option.replace("<=", "=").partition("=")
    try:
        limit = parse_duration(text) if text.endswith("s") else float(text)
    except ValueError:
        limit = math.nan
    if not 0 <= limit < math.inf:
        raise GatewayError(f"A threshold looks like first_sound.p95=600ms, not {option!r}.")
    return name.strip(), limit
