"""One turn of the caller's: how it reads, and what has been said in answer to it."""

from dataclasses import dataclass, field

from gateway.delegation.events import Match
from gateway.delegation.utterance import Utterance
from holdless.language.turns import Act

AGREEING = (Act.YES, Act.BACKCHANNEL)
ASKING_FOR_MORE = (Act.QUESTION, Act.REQUEST)
CHANGING = (Act.CORRECTION, Act.WITHDRAWAL)


@dataclass(frozen=True, eq=False, slots=True)
class Turn:
    text: str
    act: Act
    subject: tuple[str, ...]
    """The stems of the words that say what it is about, in order."""
    matches: tuple[Match, ...]
    spoke_until: float
    again: bool = False
    """It asks for an action to be done another time."""
    follows_question: bool = False
    follows_reply: bool = False
    """The last thing of substance that the caller heard was the front's own."""
    owed_to: str | None = None
    """The job whose open question it may answer."""
    continues: "Turn | None" = None
    """The turn just before, if this one may be the rest of the same sentence."""
    handovers: int = 0
    as_said: str | None = None
    """The caller's own words, if a guardrail has replaced them."""
    is_greeting: bool = False
    """It stands for the caller's arrival, to which the front replies with its greeting."""
    because: tuple[int, ...] = ()
    """The ids of its events: the words, and their sure matches."""
    said: list[Utterance] = field(default_factory=list)

    def note(self, answer: Utterance) -> None:
        self.said.append(answer)

    @property
    def empty(self) -> bool:
        """It asks for nothing, and answers nothing."""
        if self.act in (*AGREEING, Act.NO):
            return not self.follows_question
        return self.act.bare and self.act not in (Act.CANCEL, Act.REPEAT)

    @property
    def is_request(self) -> bool:
        return self.act in ASKING_FOR_MORE or bool(self.matches)

    @property
    def objects(self) -> bool:
        """It is a bare "no" that no question asked for."""
        return self.act is Act.NO and not self.follows_question

    @property
    def acknowledged(self) -> bool:
        return any(each.is_filler or each.job is not None for each in self.said)

    @property
    def fronts_words(self) -> list[Utterance]:
        return [each for each in self.said if each.reply is not None]

    @property
    def replied(self) -> bool:
        return any(not each.is_filler for each in self.fronts_words)

    @property
    def asked_back(self) -> bool:
        return any(each.is_question for each in self.fronts_words)

    def surely_asks_for(self, tool: str) -> bool:
        return any(match.tool == tool for match in self.matches)
