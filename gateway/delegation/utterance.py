"""Something to be said, and how far it has got."""

from dataclasses import dataclass, field
from typing import Any

from gateway.delegation.actions import Cue, Passage
from gateway.delegation.causes import merged
from gateway.delegation.reports import SpeechKind

GREETING = "the greeting"
_CHARACTERS_A_SECOND = 15.0


@dataclass(eq=False, slots=True)
class Utterance:
    kind: SpeechKind
    sentences: tuple[str, ...]
    speaker: str
    job: str | None = None
    """Set on a delivery: a job's question or ending, which is owed until it has been heard."""
    tool: str | None = None
    reply: int | None = None
    """Set on the front's own words."""
    passage: Passage | None = None
    asks: bool = False
    interruptible: bool = True
    position: int = 0
    """The first sentence that has not been heard to its end."""
    begun_at: float | None = None
    not_before: float = 0.0
    failures: int = 0
    heard_at: float | None = None
    because: tuple[int, ...] = ()
    about: dict[str, Any] = field(default_factory=dict)
    """What a job's question asks for, to be reported with it."""
    announced: int | None = None
    """The id of the event of its latest sentence."""
    cleared: bool = False
    """It may be played: `on_sentence` has passed it, or does not see it."""
    written: tuple[str, ...] | None = None
    """What it was, if a guardrail has changed it."""
    reason: str | None = None
    """What it is, if no turn or job led to it."""

    @property
    def begun(self) -> bool:
        return self.begun_at is not None

    @property
    def heard(self) -> bool:
        return self.heard_at is not None

    @property
    def is_question(self) -> bool:
        return self.asks or self.kind == "question" or self.sentences[-1].endswith("?")

    @property
    def is_filler(self) -> bool:
        return self.kind in ("acknowledgement", "reassurance")

    @property
    def is_small_talk(self) -> bool:
        return self.job is None and self.kind in ("reply", "reassurance")

    def cue(self, index: int) -> Cue:
        read_back = self.kind == "question"
        reply = None if self.written else self.reply  # The model's own audio is of other words.
        return Cue(self.sentences[index], self.speaker, reply, self.passage, read_back)

    def clear(self, sentences: tuple[str, ...], because: tuple[int, ...] = ()) -> None:
        self.cleared = True
        self.follow_from(because)
        if sentences != self.sentences:
            self.written, self.sentences, self.asks = self.sentences, sentences, False
            self.passage = self.passage and Passage(self.passage.job, sentences)

    def note_event(self, event: int) -> None:
        self.announced = event

    def follow_from(self, ids: tuple[int, ...]) -> None:
        self.because = merged(self.because, ids)

    def begin(self, now: float) -> None:
        self.begun_at = now

    def finish_sentence(self, now: float) -> None:
        self.position += 1
        if self.position == len(self.sentences):
            self.heard_at = now

    def rewind(self) -> None:
        self.position = 0

    def put_off(self, until: float) -> None:
        self.not_before = until

    def count_failure(self) -> int:
        self.failures += 1
        return self.failures


@dataclass(slots=True)
class Playhead:
    """The sentence that the driver has been asked to play."""

    speech: int
    text: str
    asked_at: float
    started: bool = False
    paused: bool = False
    seconds: float | None = None
    _played: float = 0.0
    _since: float | None = None

    def start(self, now: float) -> None:
        self.started, self._since = True, None if self.paused else now

    def resume(self, now: float) -> None:
        self.paused, self.asked_at, self._since = False, now, now if self.started else None

    def measure(self, seconds: float | None) -> None:
        self.seconds = seconds

    def pause(self, now: float) -> None:
        self._played, self._since, self.paused = self.played(now), None, True

    def played(self, now: float) -> float:
        return self._played + (0.0 if self._since is None else now - self._since)

    def unplayed(self, now: float) -> float:
        return float("inf") if self.seconds is None else max(0.0, self.seconds - self.played(now))

    def words_heard(self, now: float) -> str:
        seconds = self.seconds or len(self.text) / _CHARACTERS_A_SECOND
        words = self.text.split()
        whole = min(int(len(words) * self.played(now) / seconds), len(words) - 1)
        return " ".join(words[:whole]) + "…" if whole > 0 else ""
