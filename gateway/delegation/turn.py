"""One turn of the caller's, and what has been done about it."""

from dataclasses import dataclass

from gateway.delegation.reading import Reading
from gateway.delegation.utterance import Utterance
from gateway.front.types import Match


@dataclass(eq=False, slots=True)
class Turn:
    text: str
    reading: Reading
    matches: tuple[Match, ...]
    spoke_until: float
    continues: "Turn | None" = None
    """The turn just before, if this one may be the rest of the same sentence."""
    over_speech: bool = False
    """It began before the agent had finished saying something of substance."""
    answers_front: bool = False
    """It follows a question of the front's own, while a run's question is open too."""
    approves: bool = False
    acknowledgement: Utterance | None = None
    acknowledged: bool = False
    """No further acknowledgement may play, because one has or an answer made it needless."""
    replied: bool = False
    delegated: bool = False
    promised: bool = False
    """The front said that it would do something."""
    last_said: Utterance | None = None
    """The front's latest sentence in this turn."""
    ends_call: bool = False
    next_speaker: str | None = None
    tool_calls: int = 0
    handovers: int = 0
    owes_answer_to: str | None = None
    """The job whose question this turn answers, unless the front takes it for something else."""

    @property
    def acted_on(self) -> bool:
        return self.replied or self.delegated

    def surely_asks_for(self, tool: str) -> bool:
        return any(match.tool == tool for match in self.matches)
