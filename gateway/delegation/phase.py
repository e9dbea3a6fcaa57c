"""Where the call is on its way to an end, which comes only once its last words have been heard."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

from gateway.delegation.actions import DropTransfer, End, Transfer, Warm
from gateway.delegation.context import Context
from gateway.delegation.events import Consulting
from gateway.delegation.floor import Floor
from gateway.delegation.history import History
from gateway.delegation.job import Job, Stage
from gateway.delegation.jobs import Jobs
from gateway.delegation.opening_hours import reopens
from gateway.delegation.recap import recap_of
from gateway.delegation.reports import HUNG_UP, TransferOutcome
from gateway.delegation.utterance import Utterance
from gateway.service.transfer_settings import TransferSettings

GRACE_SECONDS = 3.0
"""After a farewell with no `end_call`, the caller has this long to go on."""


class Phase(Enum):
    TALKING = auto()
    LINGERING = auto()
    """A farewell has been said, and nobody has asked to hang up."""
    PARTING = auto()
    ANNOUNCING_TRANSFER = auto()
    DIVERTING = auto()
    """A guardrail is announcing its transfer, which no turn, job or result holds up."""
    TRANSFERRING = auto()
    DISMISSED = auto()
    """Nothing that the caller says can keep the call open."""
    ENDED = auto()


LISTENING = (Phase.TALKING, Phase.LINGERING, Phase.PARTING, Phase.ANNOUNCING_TRANSFER)
"""In these a turn is heard, and takes the call back to `TALKING`."""
PUTTING_THROUGH = (Phase.DIVERTING, Phase.TRANSFERRING)
"""In these only a turn that trips a declared guardrail is heard."""
_LEAVING = (Phase.DISMISSED, Phase.ENDED)
_NOT_FREE = ("busy", "unanswered", "declined", "voicemail")

NEXT_PHASES: Mapping[Phase, tuple[Phase, ...]] = {
    Phase.TALKING: (*LISTENING, Phase.DIVERTING, *_LEAVING),
    Phase.LINGERING: (*LISTENING, Phase.DIVERTING, *_LEAVING),
    Phase.PARTING: (*LISTENING, Phase.DIVERTING, *_LEAVING),
    Phase.ANNOUNCING_TRANSFER: (Phase.TALKING, Phase.DIVERTING, Phase.TRANSFERRING, *_LEAVING),
    Phase.DIVERTING: (Phase.TALKING, Phase.TRANSFERRING, *_LEAVING),
    Phase.TRANSFERRING: (Phase.TALKING, *_LEAVING),
    Phase.DISMISSED: (Phase.ENDED,),
    Phase.ENDED: (),
}


class Closing:
    def __init__(self, context: Context, history: History, floor: Floor, jobs: Jobs) -> None:
        self._context = context
        self._history = history
        self._floor = floor
        self._jobs = jobs
        self.phase = Phase.TALKING
        self._reason = ""
        """For hanging up."""
        self.destination = self._address = ""
        self._diverted = False
        """The transfer is a guardrail's."""
        self._warm: TransferSettings | None = None
        self._consulting: Consulting | None = None
        self._farewell: Utterance | None = None
        self._awaited: list[Job] = []
        self._otherwise: Utterance | None = None
        self._because: tuple[int, ...] = ()

    def linger(self, farewell: Utterance) -> None:
        self._part(Phase.LINGERING, "goodbye", farewell)

    def hang_up(self, reason: str, farewell: Utterance | None = None) -> None:
        """End the call after `farewell`, or after a goodbye if something else is said last."""
        self._part(Phase.PARTING, reason, farewell)

    def dismiss(self, reason: str, *sentences: str) -> None:
        role = self._context.role
        sentences = sentences or (self._context.rotate(role.phrases.goodbye),)
        last_words = Utterance("reply", sentences, role.key, interruptible=False, reason=reason)
        self.dismiss_with(reason, last_words)

    def dismiss_with(self, reason: str, last_words: Utterance | None) -> None:
        self._drop_transfer()
        if self._enter(Phase.DISMISSED, reason):
            self._floor.clear()
            if last_words is not None:
                self._floor.offer(last_words)

    def transfer(self, name: str, *, announce: bool) -> None:
        if not self._enter(Phase.ANNOUNCING_TRANSFER):
            return
        self._diverted, self._otherwise = False, None
        if why_not := self._aim_at(name):
            self._floor.say("reply", *why_not)
        # The front's own words may not have said why the line is about to ring.
        elif announce or self._warm:
            self._floor.say_phrase("reply", self._context.role.phrases.transferring)

    def divert(self, name: str, words: Utterance | None, otherwise: Utterance | None) -> None:
        """If nobody can be rung, `otherwise` takes the place of `words`."""
        if not self._enter(Phase.DIVERTING):
            return
        context, role = self._context, self._context.role
        context.causes.add(*context.causes.for_speech())
        self._diverted, self._otherwise, why_not = True, otherwise, self._aim_at(name)
        phrase = (context.rotate(role.phrases.transferring),)
        plain = Utterance("reply", why_not or phrase, role.key, interruptible=False, cleared=True)
        if not why_not:
            self._floor.say_first(words or plain, alone=True)
            return
        for each in filter(None, (otherwise,) if otherwise else (plain, words)):
            self._floor.say_first(each)

    def _aim_at(self, name: str) -> tuple[str, ...]:
        """If nobody can be rung, call the transfer off and return what to say of it."""
        context, role = self._context, self._context.role
        if closed := reopens(context, name):
            opens, sentence = closed
            self.call_off()
            context.report("transfer", name, outcome="closed", opens=f"{opens:%Y-%m-%dT%H:%M}")
            return context.rotate(role.phrases.transfer_closed), sentence
        self.destination, settings = name, role.transfer_settings.get(name)
        self._address, self._because = role.destinations[name], context.causes.ids
        self._warm = settings if settings and settings.warm else None
        if not role.can_transfer:
            self.call_off()
            context.causes.add(self._report_transfer("unsupported", None))
            return (context.rotate(role.phrases.cannot_transfer),)
        return ()

    def adopt_transfer(self, otherwise: Utterance | None) -> None:
        """A guardrail wants the very transfer that is under way."""
        self._diverted, self._otherwise = True, self._otherwise or otherwise

    def recall(self) -> bool:
        """Take the caller back from a warm transfer, unless it is a guardrail's. Says if it did."""
        if self._diverted or self._consulting is None:
            return False
        self._drop_transfer()
        self.call_off()
        return True

    def consulting(self, consulting: Consulting) -> None:
        if self.phase is Phase.TRANSFERRING:
            self._consulting = consulting

    def transfer_ended(self, outcome: TransferOutcome, reason: str | None = None) -> None:
        phrases = self._context.role.phrases
        not_free = self._consulting and outcome in _NOT_FREE
        self._context.causes.add(self._report_transfer(outcome, reason))
        if outcome in ("connected", "abandoned"):
            self.end("transferred" if outcome == "connected" else HUNG_UP)
        elif self._enter(Phase.TALKING):
            apology = phrases.transfer_unavailable if not_free else phrases.transfer_failed
            if self._otherwise is None:
                self._floor.say_phrase("apology", apology)
            else:
                self._floor.say_first(self._otherwise)
                self._floor.put_off_deliveries()

    def call_off(self) -> None:
        self._enter(Phase.TALKING)

    def end(self, reason: str) -> None:
        self._drop_transfer()
        self._enter(Phase.ENDED)
        self._floor.clear()
        self._jobs.hang_up()
        self._context.do(End(reason))

    def deadline(self) -> float | None:
        return self._floor.quiet_since + GRACE_SECONDS if self.phase is Phase.LINGERING else None

    def when_quiet(self) -> None:
        """Take the next step towards the end, if the caller is owed nothing more."""
        if self.phase is Phase.DISMISSED:
            self.end(self._reason)
        elif self.phase is Phase.DIVERTING:
            self._ring()
        elif self._floor.deliveries or self._jobs.at(Stage.REWORDING):
            return
        elif self.phase is Phase.ANNOUNCING_TRANSFER:
            self._ring()
        elif self.phase in (Phase.LINGERING, Phase.PARTING):
            self._say_goodbye()

    def _ring(self) -> None:
        """After a guardrail, the person who is briefed also learns the words that it stopped."""
        self._enter(Phase.TRANSFERRING)
        warm = None
        if self._warm:
            recap = recap_of(self._history.conversation(in_full=self._diverted), self._jobs.all)
            warm = Warm(recap, self._warm.ring_seconds)
        self._context.do(Transfer(self._address, warm))

    def _drop_transfer(self) -> None:
        if self._consulting:
            self._context.do(DropTransfer())
            self._report_transfer("abandoned", None)

    def _report_transfer(self, outcome: TransferOutcome, reason: str | None) -> int:
        consulting, self._consulting = self._consulting, None
        data: dict[str, Any] = {"warm": consulting is not None} if self._warm else {}
        if consulting and consulting.briefing is not None:
            data |= {"briefing": consulting.briefing, "written_from": consulting.written_from}
        data["because"] = self._because
        return self._context.report(
            "transfer", self.destination, reason=reason, outcome=outcome, **data
        )

    def _say_goodbye(self) -> None:
        farewell, working = self._farewell, self._jobs.at(Stage.WORKING, Stage.STOPPING)
        if any(job.stage is Stage.ASKING for job in self._awaited):
            self.call_off()  # The caller said goodbye before knowing that an answer was needed.
        elif not all(job.outlives_call for job in working):
            return
        elif farewell is None or (self._floor.last is not farewell and farewell.heard):
            goodbye = self._context.role.phrases.goodbye
            self.hang_up(self._reason, self._floor.say_phrase("reply", goodbye, "the call ends"))
        elif self._context.now >= (self.deadline() or 0.0):
            self.end(self._reason)

    def _part(self, phase: Phase, reason: str, farewell: Utterance | None) -> None:
        if self._enter(phase, reason):
            self._farewell, self._awaited = farewell, self._jobs.at(Stage.WORKING, Stage.QUEUED)

    def _enter(self, phase: Phase, reason: str = "") -> bool:
        allowed = phase in NEXT_PHASES[self.phase]
        if allowed:
            self.phase, self._reason = phase, reason
        return allowed
