"""How many calls a resource can carry, judged by how busy they keep it. No I/O and no clock."""

import math
from collections import deque
from dataclasses import dataclass
from statistics import median_low

TARGET = 0.85
"""The share of its time that a resource may be busy."""
ECONOMY = 0.5
"""Calls share work, so at best their cost grows as this power of their number."""
TELLING = 0.3
"""Less use than this shows no limit: it is mostly overhead, and any lag is another program's."""
LATE_SECONDS = 0.02
SAMPLES = 7
"""Each judgement is the median of this many, so that a stall or a spike decides nothing."""
BOLDEST = 1.5
"""Callers who are quiet now may all speak next, so no load vouches for more than this times it."""
FORGETTING_SECONDS = 120.0
CAUTION_SECONDS = 10.0
"""After falling behind, the limit stays down this long, and then rises by a tenth in as long."""
RESUME_AT = 0.9
SHORTEST_REFUSAL = 2.0
FILLING_SECONDS, SMALLEST_BURST, LONGEST_RING = 8.0, 20.0, 6.5
"""A fifth of the limit may begin at once, and the rest at the pace that fills it in this time."""


@dataclass(frozen=True, slots=True)
class Sample:
    load: float
    """The calls that were held, each by its weight."""
    use: float
    """The share of the time that the resource was busy."""
    lag: float = 0.0


class Capacity:
    """`limit` starts at `expected`, and moves as far as it must to agree with what is measured.

    A call costs little until it speaks, so for `settling` seconds it vouches for no further calls.
    """

    def __init__(self, expected: float, least: float, settling: float) -> None:
        self._expected, self._least, self._settling = max(expected, least), least, settling
        self._estimate = self._expected
        self._samples: deque[tuple[Sample, float, float]] = deque(maxlen=SAMPLES)
        self._loads: deque[tuple[float, float]] = deque()
        self._fell_behind: tuple[float, float] | None = None
        self.limit = self._estimate

    def observe(self, sample: Sample, now: float) -> None:
        elapsed = now - self._loads[-1][0] if self._loads else 0.0
        self._samples.append((sample, *self._bounds(sample, now)))
        if len(self._samples) < SAMPLES:
            return
        samples, lowest, highest = zip(*self._samples, strict=True)
        if median_low(each.use for each in samples) < TELLING:
            kept = math.exp(-elapsed / FORGETTING_SECONDS)
            self._estimate = kept * self._estimate + (1 - kept) * self._expected
        elif median_low(each.lag for each in samples) > LATE_SECONDS:
            self._note_lag(sample.load, now)
        self._estimate = min(max(self._estimate, median_low(lowest)), median_low(highest))
        self.limit = max(self._least, min(self._estimate, self._ceiling(now)))

    def _bounds(self, sample: Sample, now: float) -> tuple[float, float]:
        """The least and the most that the limit can be, going by this sample."""
        self._loads.append((now, sample.load))
        while len(self._loads) > 1 and self._loads[1][0] <= now - self._settling:
            self._loads.popleft()
        loads = [load for _, load in self._loads]
        settled = min(loads) if self._loads[0][0] <= now - self._settling else 0.0
        room = TARGET / max(sample.use, 1e-3)
        lowest = settled * min(room, BOLDEST)
        if sample.use < TELLING or max(loads) < self._least:
            return lowest, math.inf
        return lowest, max(loads) * max(room, room ** (1 / ECONOMY))

    def _note_lag(self, load: float, now: float) -> None:
        if load >= self._least:
            self._fell_behind = now, min(RESUME_AT * load, self._ceiling(now))

    def _ceiling(self, now: float) -> float:
        if self._fell_behind is None:
            return math.inf
        when, ceiling = self._fell_behind
        rises = max(0.0, (now - when) / CAUTION_SECONDS - 1)
        return ceiling * math.pow(1.1, min(rises, 100))


class Latch:
    """Once a call does not fit, none is taken until a tenth of the room is free again."""

    def __init__(self) -> None:
        self.closed = False
        self._weight = self._until = 0.0

    def admits(self, weight: float, load: float, limit: float, now: float) -> bool:
        """With no weight, it only looks at the load."""
        if self.closed and now >= self._until:
            self.closed = load > min(RESUME_AT * limit, limit - self._weight)
        if not self.closed and load + weight > limit + 1e-6:
            self.closed, self._weight, self._until = True, weight, now + SHORTEST_REFUSAL
        return not self.closed


class Spacing:
    """Calls that begin together speak together, so those of a burst ring until their turn."""

    def __init__(self) -> None:
        self._busy_until = -math.inf

    def wait(self, weight: float, limit: float, now: float) -> float | None:
        """How long a call is to ring, or None if that would be too long."""
        each = FILLING_SECONDS / limit
        busy_until = max(self._busy_until, now) + weight * each
        wait = max(0.0, busy_until - now - max(limit / 5, SMALLEST_BURST) * each)
        if wait > LONGEST_RING:
            return None
        self._busy_until = busy_until
        return wait
