"""What the state machine asks its driver to do. A `CallEvent` is to be published."""

from dataclasses import dataclass

from gateway.call.events import CallEvent
from subagents.chat.types import ChatRequest
from subagents.runs.types import Answer, RunRequest


@dataclass(frozen=True, slots=True)
class Cue:
    """One sentence. `thought` names the front reply that it came from, which may have audio."""

    text: str
    speaker: str
    thought: int | None = None


@dataclass(frozen=True, slots=True)
class Play:
    """Report back with `SpeechStarted`, `SpeechMeasured` and `SpeechEnded`."""

    speech: int
    cue: Cue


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
class AskFront:
    """Report back with `FromFront`, ending in `FrontEnded`. It replaces any earlier request."""

    thought: int
    speaker: str
    request: ChatRequest


@dataclass(frozen=True, slots=True)
class DropFront:
    pass


@dataclass(frozen=True, slots=True)
class StartRun:
    """Report back with `FromRun`."""

    job: str
    request: RunRequest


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
class Transfer:
    """Report back with `TransferEnded`."""

    destination: str


@dataclass(frozen=True, slots=True)
class End:
    reason: str


RunAction = StartRun | AnswerRun | CorrectRun | ShareVariables | CancelRun | DetachRun

Action = Play | Pause | Resume | Cut | AskFront | DropFront | RunAction | Transfer | End | CallEvent
