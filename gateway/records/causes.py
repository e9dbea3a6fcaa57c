"""Following a record's events back to what led to them, or on to what they led to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from gateway.call.events import AGENT_SPEECH
from gateway.records.lines import Json

TURNS = ("caller", "keys")


def causes_of(line: Json, events: Sequence[Json]) -> list[Json]:
    """All that led to the line, and any guard that would have stopped it."""
    by_id = {event["id"]: event for event in events if "id" in event}
    found, waiting = set(), list(_because(line))
    while waiting:
        if (cause := waiting.pop()) in by_id and cause not in found:
            found.add(cause)
            waiting += _because(by_id[cause])
    observed = (each for each in events if each.get("observed") and _after(each, found))
    found |= {each["id"] for each in observed if each.get("text") == line.get("text")}
    return _causes_first([event for event in events if event.get("id") in found])


def effects_of(turn: Json, events: Sequence[Json]) -> list[Json]:
    """All that followed from a caller's turn."""
    led_to: defaultdict[object, list[int]] = defaultdict(list)
    for event in events:
        for cause in _because(event) if "id" in event else ():
            led_to[cause].append(event["id"])
    found, waiting = set(), list(led_to[turn.get("id")])
    while waiting:
        if (effect := waiting.pop()) not in found:
            found.add(effect)
            waiting += led_to[effect]
    return _causes_first([event for event in events if event.get("id") in found])


def lacks_causes(events: Iterable[Json]) -> bool:
    return not any(isinstance(event.get("id"), int) for event in events)


def with_inferred_causes(events: Iterable[Json]) -> list[Json]:
    """Give `id` and `because` to the events of a record that has none, by their jobs and order."""
    inference, linked = _Inference(), []
    for number, event in enumerate(events, 1):
        linked.append(event | {"id": number, "because": inference.causes(number, event)})
    return linked


class _Inference:
    def __init__(self) -> None:
        self._turn: list[int] = []
        self._interventions: list[int] = []
        self._speech: list[int] = []
        self._jobs: dict[str, list[int]] = {}
        self._tools: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._asking: list[int] | None = None

    def causes(self, number: int, event: Json) -> list[int]:
        kind, job = event["type"], str(event.get("job"))
        steps = self._jobs.get(job, [])
        if kind in TURNS:
            self._turn, self._interventions = [number], []
            if self._asking is not None:
                self._asking.append(number)
                self._asking = None
        elif kind in AGENT_SPEECH:
            return self._spoken(number, event, steps)
        elif kind == "intervention":
            if not event.get("observed"):
                self._interventions.append(number)
            return self._turn
        elif kind == "job_started":
            self._jobs[job] = [number]
            return self._turn
        elif kind == "tool_started":
            self._tools[job, str(event.get("tool"))].append(number)
            return steps[:1]
        elif kind in ("tool_ended", "job_ended"):
            begun = self._tools[job, str(event.get("tool"))] if kind == "tool_ended" else []
            steps.append(number)
            return [begun.pop(0)] if begun else steps[:-1]
        return []

    def _spoken(self, number: int, event: Json, steps: list[int]) -> list[int]:
        if not event.get("sentence"):
            self._speech = (steps or self._turn) + self._interventions
            self._interventions = []
        if event["type"] == "question":
            steps.append(number)
            self._asking = steps
        return self._speech


def _causes_first(events: list[Json]) -> list[Json]:
    """A model's exchange is recorded when its reply is complete, but numbered when it began."""
    return sorted(events, key=lambda event: event["id"])


def _because(event: Json) -> list[int]:
    because = event.get("because")
    return [each for each in because if isinstance(each, int)] if isinstance(because, list) else []


def _after(event: Json, causes: set[int]) -> bool:
    return not causes.isdisjoint(_because(event))
