"""What a call gives to, and learns from, the listener on its line.

One stretch of speech yields `VoiceStarted`, then `VoicePaused`, `Draft` and `VoiceResumed` any
number of times, and closes with exactly one `TurnEnded`, `NothingHeard` or `HearingFailed`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from audio.reports import Report, unreported
from audio.sound import Samples, Sound
from holdless.language.awaited import Awaited

REST_SECONDS = 0.06
"""A voice takes this long to prove itself, so silence need not be looked at more often."""


@dataclass(frozen=True, slots=True)
class VoiceStarted:
    """The caller, not an echo or a noise, began to speak `ago` seconds before this event."""

    ago: float = 0.0


@dataclass(frozen=True, slots=True)
class VoicePaused:
    """The first 100 ms or so of silence. The turn may yet go on."""


@dataclass(frozen=True, slots=True)
class VoiceResumed:
    """The caller went on, so any draft is void."""

    ago: float = 0.0


@dataclass(frozen=True, slots=True)
class Glimpse:
    """The first word or so of speech over the agent, while it goes on. It may well be wrong."""

    text: str


@dataclass(frozen=True, slots=True)
class Draft:
    """The whole turn so far, transcribed in a pause or by a streaming recogniser."""

    text: str


@dataclass(frozen=True, slots=True)
class TurnEnded:
    """The caller finished. `silence` is the time since the last speech sample."""

    text: str
    silence: float = 0.0
    sound: Sound | None = None


@dataclass(frozen=True, slots=True)
class NothingHeard:
    """`seconds` of voice held no words: a cough, a mumble, music."""

    seconds: float = 0.0


@dataclass(frozen=True, slots=True)
class HearingFailed:
    """Every recogniser failed or stalled, within `timeout` of the pause: 3 s if hosted."""

    reason: str


HearingEvent = (
    VoiceStarted
    | VoicePaused
    | VoiceResumed
    | Glimpse
    | Draft
    | TurnEnded
    | NothingHeard
    | HearingFailed
)


class Listener(Protocol):
    """One call's ear. Every method but `aclose` returns at once; events come on the event loop."""

    def hear(self, samples: Samples) -> None:
        """Take the caller's audio, in chunks of any size. If it stops coming, that is silence."""

    def playing(self, sound: Sound) -> None:
        """Note the agent's audio, to tell its echo. It starts now, or after what still plays."""

    def playback_cleared(self) -> None:
        """Note that the agent's audio stopped now."""

    def expect(self, awaited: Awaited) -> None:
        """Note what the agent asked for, which tells when an answer is whole."""

    def watch_pace(self, on_pace: Callable[[bool], None]) -> None:
        """Be told after audio whether the next could come `REST_SECONDS` late, delaying nothing."""

    def end_turn(self) -> None:
        """Close the current turn now, with one closing event even if nothing was said."""

    def discard(self) -> None:
        """Forget the current turn, with no closing event."""

    async def aclose(self) -> None: ...


class Hearing(Protocol):
    """A service's recognisers and voice detection, shared by its calls."""

    async def start(self) -> None:
        """Load and warm the models, or raise `AudioError`. May be called again after a failure."""

    async def try_out(self) -> None:
        """After `start`, have each server transcribe a moment of silence, or raise `AudioError`."""

    def listen(
        self,
        rate: int,
        on_event: Callable[[HearingEvent], None],
        *,
        manual_turns: bool = False,
        report: Report = unreported,
    ) -> Listener:
        """Open an ear. With `manual_turns`, only `end_turn` closes a turn."""

    async def aclose(self) -> None: ...
