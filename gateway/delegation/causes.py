"""Which events led to what the state machine is doing."""

from collections.abc import Iterable

MAX_CAUSES = 32


class Causes:
    """Ids of events. An intervention counts only for the next thing said, which replaces it."""

    def __init__(self, ids: Iterable[int] = ()) -> None:
        self.ids = merged(ids)
        self._interventions: tuple[int, ...] = ()

    def add(self, *ids: int) -> None:
        self.ids = merged(self.ids, ids)

    def intervened(self, event: int) -> None:
        self._interventions = merged(self._interventions, [event])

    def for_speech(self) -> tuple[int, ...]:
        interventions, self._interventions = self._interventions, ()
        return merged(self.ids, interventions)


def merged(*groups: Iterable[int]) -> tuple[int, ...]:
    """Of too many, the first and the latest are kept."""
    ids = sorted({each for group in groups for each in group})
    return tuple(ids if len(ids) <= MAX_CAUSES else ids[:1] + ids[1 - MAX_CAUSES :])
