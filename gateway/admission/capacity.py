"""How many calls a resource can carry, judged by how busy they keep it. No I/O and no clock."""

import math
from collections import deque
from dataclasses import dataclass
from statistics import median_low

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
FILLING_SECONDS, BURST, LONGEST_RING = 10.0, 12.0, 8.0
"""So many calls may begin at once, and the rest at the pace that fills the limit in this time."""
CROWD_RING, CROWD_SHARE = 3.0, 0.9
"""A crowd that rings for this long will go on speaking in waves, so it gets only this much room."""


@dataclass(frozen=True, slots=True)
class Sample:
    load: float
    """The calls that were held, each by its weight."""
    use: float
    """The share of the time that the resource was busy."""
    lag: float = 0.0


class Capacity:
    """`limit` starts at `expected`, and moves as far as it must to agree with what is measured.

    It is the load that would keep the resource busy for the `target` share of its time. A call
    costs little until it speaks, so for `settling` seconds it vouches for no further calls.
    """

    def __init__(self, target: float, expected: float, least: float, settling: float) -> None:
        self._target = target
        self._expected, self._least, self._settling = max(expected, least), least, settling
        self._estimate = self._expected
        self._samples: deque[Sample] = deque(maxlen=SAMPLES)
        self._loads: deque[tuple[float, float]] = deque()
        self._fell_behind: tuple[float, float] | None = None
        self.limit = self._estimate

    def observe(self, sample: Sample, now: float) -> None:
        elapsed = now - self._loads[-1][0] if self._loads else 0.0
        settled, peak = self._recent_loads(sample.load, now)
        self._samples.append(sample)
        if len(self._samples) < SAMPLES:
            return
        use = median_low(each.use for each in self._samples)
        room, most = self._target / max(use, 1e-3), math.inf
        if use < TELLING:
            kept = math.exp(-elapsed / FORGETTING_SECONDS)
            self._estimate = kept * self._estimate + (1 - kept) * self._expected
        elif peak >= self._least:
            most = peak * max(room, room ** (1 / ECONOMY))
            # New calls are all in their first turn, and so cost more than they will later.
            if room < 1 or settled >= RESUME_AT * peak:
                self._estimate = min(self._estimate, most)
            if median_low(each.lag for each in self._samples) > LATE_SECONDS:
                self._fell_behind = now, min(RESUME_AT * peak, self._ceiling(now))
        self._estimate = max(self._estimate, settled * min(room, BOLDEST))
        self.limit = max(self._least, min(self._estimate, most, self._ceiling(now)))

    def _recent_loads(self, load: float, now: float) -> tuple[float, float]:
        """The least and the most in the time that a call takes to settle."""
        self._loads.append((now, load))
        while len(self._loads) > 1 and self._loads[1][0] <= now - self._settling:
            self._loads.popleft()
        loads = [load for _, load in self._loads]
        return min(loads) if self._loads[0][0] <= now - self._settling else 0.0, max(loads)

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
        self._busy_until = self._crowded_until = -math.inf

    def share(self, now: float) -> float:
        """How much of the limit may be filled."""
        return CROWD_SHARE if now < self._crowded_until else 1.0

    def wait(self, weight: float, limit: float, now: float) -> float | None:
        """How long a call is to ring, or None if that would be too long."""
        each = FILLING_SECONDS / limit
        busy_until = max(self._busy_until, now) + weight * each
        wait = max(0.0, busy_until - now - BURST * each)
        if wait > LONGEST_RING:
            return None
        self._busy_until = busy_until
        if wait > CROWD_RING:
            self._crowded_until = busy_until + FILLING_SECONDS
        return wait
