"""Whether the caller has the floor."""

from dataclasses import dataclass

from gateway.delegation.utterance import Utterance

PAUSE_AFTER = 0.45
"""Voice that lasts this long pauses the agent, before any transcript says what it is."""
BACKCHANNEL_SECONDS = 1.0
"""Voice that begins like a backchannel is talked over for this long."""
TRANSCRIPT_PATIENCE = 1.3
"""After this much silence with no transcript, the agent may speak."""
SLOW_HEARING_SECONDS = 3.5


@dataclass(slots=True)
class Stretch:
    """One stretch of the caller's speech, until the listener closes it."""

    onset: float
    over_agent: bool
    typed: bool = False
    tolerated: float = PAUSE_AFTER
    silent_since: float | None = None
    drafted: bool = False
    aside: bool = False
    """Its draft is only a backchannel."""
    request: str | None = None
    """Its draft, if that surely asks for a tool."""
    cover: Utterance | None = None
    """The phrase that played while its transcript was overdue."""

    @property
    def voiced(self) -> bool:
        return self.silent_since is None

    def go_on(self) -> None:
        self.silent_since, self.drafted, self.aside = None, False, False

    def pause(self, now: float) -> None:
        self.silent_since = now

    def draft(self, *, aside: bool, request: str | None = None) -> None:
        self.drafted, self.aside, self.request = True, aside, request

    def cover_with(self, phrase: Utterance) -> None:
        self.cover = phrase

    def glimpse(self, *, backchannel: bool) -> None:
        self.tolerated = BACKCHANNEL_SECONDS if backchannel else 0.0

    def pauses_agent_at(self) -> float | None:
        return self.onset + self.tolerated if self.voiced else None

    def interrupts(self, now: float) -> bool:
        if self.drafted:
            return not self.aside
        return self.tolerated == 0 or (self.voiced and now >= self.onset + self.tolerated)

    def yields_at(self) -> float | None:
        if self.silent_since is None or (self.drafted and not self.aside):
            return None
        return self.silent_since + (0.0 if self.aside else TRANSCRIPT_PATIENCE)

    def overdue_at(self) -> float | None:
        if self.silent_since is None or self.drafted or self.cover is not None:
            return None
        return self.silent_since + SLOW_HEARING_SECONDS

    def holds_floor(self, now: float) -> bool:
        yields_at = self.yields_at()
        return yields_at is None or now < yields_at
