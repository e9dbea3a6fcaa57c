"""What the state machine asks its driver to do. A `CallEvent` is to be published."""

from dataclasses import dataclass

from gateway.delegation.recap import Recap
from gateway.delegation.reports import CallEvent, SpeechKind
from holdless.language.turns import Act
from subagents.chat.types import ChatRequest
from subagents.runs.types import Answer, Finished, RunRequest


@dataclass(frozen=True, eq=False, slots=True)
class Passage:
    """A job's result or question, whole. Never a read-back, which no model may voice."""

    job: str
    sentences: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Cue:
    """One sentence. `reply` numbers the front's reply that it came from, which may have audio."""

    text: str
    speaker: str
    reply: int | None = None
    passage: Passage | None = None
    read_back: bool = False
    """A job's question: an answer to it can allow a write, so it must be heard word for word."""


@dataclass(frozen=True, slots=True)
class Play:
    """Report back with `SpeechStarted`, `SpeechMeasured` and `SpeechEnded`."""

    speech: int
    cue: Cue


@dataclass(frozen=True, slots=True)
class CheckSpeech:
    """Report back with `SpeechChecked`, within the hooks' deadlines."""

    check: int
    sentences: tuple[str, ...]
    kind: SpeechKind
    tool: str | None
    read_back: bool


@dataclass(frozen=True, slots=True)
class Pause:
    pass


@dataclass(frozen=True, slots=True)
class Resume:
    pass


@dataclass(frozen=True, slots=True)
class Cut:
    """Abandon the sentence in play."""


@dataclass(frozen=True, slots=True)
class TurnFacts:
    """What a request's messages were written from, for a front that cannot read messages."""

    text: str
    act: Act
    begins_with: str = ""
    """The turn just before, if this may be the rest of it and no job came of it."""
    completes: str | None = None
    """The tool of the live job whose request this may be the rest of."""
    meant: tuple[str, ...] = ()
    """The tools of the live jobs that the turn is about, if it is about any."""
    run_asked: bool = False
    follows_a_write: bool = False
    results: tuple[Finished, ...] = ()
    """To be put into words."""


@dataclass(frozen=True, slots=True)
class AskFront:
    """Report back with `FromFront`, ending in `FrontEnded`. It replaces any earlier request."""

    reply: int
    speaker: str
    request: ChatRequest
    facts: TurnFacts


@dataclass(frozen=True, slots=True)
class DropFront:
    pass


@dataclass(frozen=True, slots=True)
class StartRun:
    """Report back with `FromRun`."""

    job: str
    request: RunRequest


@dataclass(frozen=True, slots=True)
class AdoptRun:
    """A tentative run has become a job."""

    job: str


@dataclass(frozen=True, slots=True)
class AnswerRun:
    job: str
    answer: Answer


@dataclass(frozen=True, slots=True)
class CorrectRun:
    job: str
    text: str


@dataclass(frozen=True, slots=True)
class ShareVariables:
    job: str
    variables: dict[str, object]


@dataclass(frozen=True, slots=True)
class CancelRun:
    job: str


@dataclass(frozen=True, slots=True)
class DetachRun:
    job: str


@dataclass(frozen=True, slots=True)
class Warm:
    recap: Recap
    ring_seconds: float


@dataclass(frozen=True, slots=True)
class Transfer:
    """Report back with `TransferEnded`."""

    destination: str
    warm: Warm | None = None
    """A line that cannot consult the person makes a plain transfer."""


@dataclass(frozen=True, slots=True)
class DropTransfer:
    """Stop a warm transfer, and hang up on the person."""


@dataclass(frozen=True, slots=True)
class End:
    reason: str


RunAction = StartRun | AdoptRun | AnswerRun | CorrectRun | ShareVariables | CancelRun | DetachRun

Action = (
    Play
    | CheckSpeech
    | Pause
    | Resume
    | Cut
    | AskFront
    | DropFront
    | RunAction
    | Transfer
    | DropTransfer
    | End
    | CallEvent
)
