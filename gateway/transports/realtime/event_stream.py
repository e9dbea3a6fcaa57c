"""A call's events for a client that is connected only until the call ends."""

from gateway.call.events import CallEvent


class EventStream:
    """`call_ended` is the last, and each job has ended before it: as `detached`, if it goes on."""

    def __init__(self) -> None:
        self._open: dict[str | None, str | None] = {}
        self._ended = False

    def told(self, event: CallEvent) -> list[CallEvent]:
        if self._ended:
            return []
        if event.type == "job_started":
            self._open[event.job] = event.tool
        elif event.type == "job_ended":
            self._open.pop(event.job, None)
        elif event.type == "call_ended":
            self._ended = True
            return [*(_detached(event.t, *each) for each in self._open.items()), event]
        return [event]


def _detached(t: float, job: str | None, tool: str | None) -> CallEvent:
    return CallEvent(t, "job_ended", None, tool, job, "the call ended", {"status": "detached"})
