"""What a driver tells the state machine."""

from dataclasses import dataclass

from gateway.delegation.reports import TransferOutcome
from gateway.service.guardrails import Replace, Stop
from subagents.chat.types import TextDelta, ToolCall, ToolNamed, Usage
from subagents.runs.types import RunEvent


@dataclass(frozen=True, slots=True)
class Match:
    """A tool whose `examples` fit the caller's words, or one part of them."""

    tool: str
    request: str
    score: float
    example: str = ""
    """The nearest of them."""


@dataclass(frozen=True, slots=True)
class Matched:
    """Why a front that asks no model does what follows. With no `kind`, nothing fits `text`."""

    kind: str | None
    name: str = ""
    score: float | None = None
    sure: bool = False
    example: str = ""
    text: str = ""
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class Ruling:
    """What one guardrail or hook made of some words. A near miss has a `match` and no `action`."""

    by: str
    action: Replace | Stop | None = None
    match: Matched | None = None
    failure: str | None = None
    blocks: bool = False
    """Its failure holds the words back."""
    speaker: str | None = None
    observed: bool = False


@dataclass(frozen=True, slots=True)
class Greet:
    pass


@dataclass(frozen=True, slots=True)
class VoiceBegan:
    """The caller started or went on speaking, `ago` seconds back."""

    ago: float = 0.0


@dataclass(frozen=True, slots=True)
class VoiceStopped:
    """A pause, which may or may not end the turn."""


@dataclass(frozen=True, slots=True)
class VoiceGlimpsed:
    """An early guess at how the caller's words begin."""

    text: str


@dataclass(frozen=True, slots=True)
class TurnDrafted:
    text: str
    matches: tuple[Match, ...] = ()
    cleared: bool = True
    """If not, a guardrail may stop the turn, and no model may have it yet."""


@dataclass(frozen=True, slots=True)
class TurnTaken:
    text: str
    matches: tuple[Match, ...] = ()
    silence: float = 0.0
    keyed: bool = False
    rulings: tuple[Ruling, ...] = ()


@dataclass(frozen=True, slots=True)
class NoTurn:
    """`seconds` of voice gave no words. With a `failure`, the recogniser was at fault."""

    seconds: float = 0.0
    failure: str | None = None


@dataclass(frozen=True, slots=True)
class Typing:
    """The caller is there, and has not sent anything yet."""


@dataclass(frozen=True, slots=True)
class Interrupted:
    """The caller's client asked for silence."""


@dataclass(frozen=True, slots=True)
class Configured:
    """Words that no model wrote. They are cleaned, and never judged."""

    text: str


@dataclass(frozen=True, slots=True)
class FrontEnded:
    failure: str | None = None


FrontOutput = TextDelta | Configured | Matched | ToolNamed | ToolCall | Usage | FrontEnded


@dataclass(frozen=True, slots=True)
class FromFront:
    reply: int
    output: FrontOutput


@dataclass(frozen=True, slots=True)
class FromRun:
    job: str
    event: RunEvent


@dataclass(frozen=True, slots=True)
class SpeechChecked:
    check: int
    rulings: tuple[tuple[Ruling, ...], ...]
    """For each sentence."""


@dataclass(frozen=True, slots=True)
class SpeechStarted:
    speech: int


@dataclass(frozen=True, slots=True)
class SpeechMeasured:
    """All of a sentence's audio exists, and lasts `seconds`."""

    speech: int
    seconds: float


@dataclass(frozen=True, slots=True)
class SpeechEnded:
    """The sentence played to its end, unless the voice had a `failure`."""

    speech: int
    failure: str | None = None


@dataclass(frozen=True, slots=True)
class Held:
    held: bool


@dataclass(frozen=True, slots=True)
class Consulting:
    """The transfer is a warm one. Sent again once the briefing is written."""

    briefing: str | None = None
    written_from: str | None = None


@dataclass(frozen=True, slots=True)
class ModelUsed:
    """The tokens that writing a warm transfer's briefing took."""

    usage: Usage


@dataclass(frozen=True, slots=True)
class TransferEnded:
    outcome: TransferOutcome
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class Dismiss:
    """End the call after `text`, which may be empty, or a goodbye, whatever the caller says."""

    reason: str
    text: str | None = None


@dataclass(frozen=True, slots=True)
class Screening:
    """While it is not known that a person has picked up, the agent is silent."""

    on: bool


@dataclass(frozen=True, slots=True)
class LeaveMessage:
    """Say `template` from its start, and end the call."""

    reason: str
    template: str


@dataclass(frozen=True, slots=True)
class HungUp:
    reason: str


@dataclass(frozen=True, slots=True)
class StopWaiting:
    """For the endings of the jobs that outlast the call."""


@dataclass(frozen=True, slots=True)
class TimePassed:
    pass


@dataclass(frozen=True, slots=True)
class ClockTurned:
    """The call variables that tell the time, a minute ago and now."""

    before: dict[str, str]
    after: dict[str, str]


Event = (
    Greet
    | VoiceBegan
    | VoiceStopped
    | VoiceGlimpsed
    | TurnDrafted
    | TurnTaken
    | NoTurn
    | Typing
    | Interrupted
    | FromFront
    | FromRun
    | SpeechChecked
    | SpeechStarted
    | SpeechMeasured
    | SpeechEnded
    | Held
    | Consulting
    | ModelUsed
    | TransferEnded
    | Dismiss
    | Screening
    | LeaveMessage
    | HungUp
    | StopWaiting
    | TimePassed
    | ClockTurned
)
