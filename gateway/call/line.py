"""The seam between a transport and a call."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from audio.hearing.types import REST_SECONDS
from audio.sound import Samples, Sound
from gateway.call.events import HUNG_UP, CallEvent, TransferOutcome
from gateway.call.transfers.types import Ending, WarmTransfer
from gateway.service.hooks import CallInfo

__all__ = ["REST_SECONDS", "CallControl", "Line", "LineListener", "Placed", "TransferOutcome"]


@dataclass(frozen=True, slots=True)
class Placed:
    """How a call that the gateway placed is to begin. The texts may hold variables."""

    greeting: str | None
    voicemail: str | None
    hello_seconds: float
    on_event: Callable[[CallEvent], None]


class Line(ABC):
    """What a transport gives a call. The synchronous methods must return at once.

    The call sends one sentence at a time, faster than it plays. The line, or the far end, buffers
    it and plays it in real time.
    """

    info: CallInfo
    input_rate: int = 8000
    output_rate: int = 8000
    confirms_playout: bool = False
    """Whether `mark` is answered by `CallControl.played`. If not, the call goes by the clock."""
    greets: bool = True
    """Whether the agent speaks first. If not, it greets on `CallControl.respond`."""
    placed: Placed | None = None
    """If set, the agent first waits to hear who has picked up."""
    consults: bool = False
    """Whether it can make a warm transfer."""
    manual_turns: bool = False
    text_only: bool = False
    """If set, nothing is synthesised, and a sentence counts as heard once its event is sent."""

    @property
    def can_transfer(self) -> bool:
        """If not, the caller is told so, and no transfer is announced or tried."""
        return self.consults or type(self).transfer is not Line.transfer

    @abstractmethod
    def send(self, sound: Sound) -> None:
        """Queue audio at `output_rate`. A phrase is always one and the same `Sound` object."""

    @abstractmethod
    def clear(self) -> None:
        """Drop the audio that has not played. The call ignores marks that it sent before."""

    def mark(self, name: str) -> None:  # noqa: B027
        """Report `name` once everything sent so far has played."""

    def rest(self, resting: bool) -> None:  # noqa: B027
        """Told after audio is heard: whether the next may wait `REST_SECONDS` and delay nothing."""

    async def transfer(self, destination: str) -> TransferOutcome:
        """Hand the caller to a configured number or SIP address, within a deadline of your own."""
        return "unsupported"

    async def transfer_warmly(self, transfer: WarmTransfer) -> Ending:
        """Ring the person, run a `Consultation` on their line, and join the two if they accept.

        Asked only if `consults`. On any other ending, or when cancelled, hang up on the person.
        """
        return Ending("unsupported")


class LineListener(Protocol):
    """What a line with no conversation reports to."""

    def hear(self, samples: Samples) -> None: ...

    def press(self, key: str) -> None: ...

    def played(self, mark: str) -> None: ...

    def hold(self, held: bool) -> None: ...


class CallControl(Protocol):
    """What a call gives a transport. Only `run` and `settled` wait, and nothing raises.

    Subscribe, then await `run`. When it returns, hang up the line.
    """

    async def run(self) -> str:
        """Hold the conversation, and return the reason for its end."""

    async def settled(self) -> None:
        """Wait until `run` has returned and each job has had its `job_ended`, the last events.

        That is at most a minute more, and the `timeout` of a job with `on_hangup: finish`.
        """

    def stop_waiting(self) -> None:
        """After the call's end, report the jobs that have not ended as `detached`, and settle."""

    @property
    def variables(self) -> dict[str, Any]:
        """The call's variables now, as JSON values, with placeholders for secrets."""

    @property
    def awaits_secret(self) -> bool:
        """Whether the caller has been asked for a secret detail, which a screen should mask."""

    def subscribe(self, on_event: Callable[[CallEvent], None]) -> None:
        """A sentence's event comes just before its first `Line.send`, `speech_ended` after it."""

    def tap(self, on_audio: Callable[[Literal["caller", "agent"], float, Sound], None]) -> None:
        """Receive both sides' audio as heard, each piece with its start time in the call."""

    def hear(self, samples: Samples) -> None:
        """The caller's audio, at `Line.input_rate`."""

    def type_text(self, text: str) -> None:
        """A whole turn, typed."""

    def typing(self) -> None:
        """The caller is writing a turn, and so is not idle."""

    def press(self, key: str) -> None: ...

    def played(self, mark: str) -> None: ...

    def hold(self, held: bool) -> None: ...

    def commit_turn(self) -> None:
        """End the caller's turn now."""

    def discard_turn(self) -> None: ...

    def respond(self) -> None:
        """Speak unprompted: the greeting, if nothing has been said yet."""

    def interrupt(self) -> None:
        """Stop speaking, as if the caller had cut in."""

    def hang_up(self, reason: str = HUNG_UP) -> None: ...
