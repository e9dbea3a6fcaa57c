"""How a call ends: only once its last words have been heard."""

from gateway.call.events import TransferOutcome
from gateway.delegation.actions import Transfer
from gateway.delegation.context import Context
from gateway.delegation.floor import Floor
from gateway.delegation.job import Job, Stage
from gateway.delegation.jobs import Jobs
from gateway.delegation.utterance import Utterance


class Closing:
    def __init__(self, context: Context, floor: Floor, jobs: Jobs) -> None:
        self._context = context
        self._floor = floor
        self._jobs = jobs
        self._reason: str | None = None
        self._farewell: Utterance | None = None
        self._destination: tuple[str, str] | None = None
        self._awaited: list[Job] = []
        self.final = False
        """Nothing that the caller says can keep the call open."""
        self.transferring: str | None = None

    @property
    def under_way(self) -> bool:
        return self._reason is not None

    @property
    def about_to_transfer(self) -> bool:
        return self._destination is not None

    def hang_up(self, reason: str, farewell: Utterance | None = None) -> None:
        """End the call after `farewell`, or after a goodbye if something else is said last."""
        self._reason, self._farewell = reason, farewell
        self._awaited = self._jobs.at(Stage.WORKING, Stage.QUEUED)

    def dismiss(self, reason: str, *sentences: str) -> None:
        self._floor.clear()
        sentences = sentences or (self._context.rotate(self._context.role.phrases.goodbye),)
        farewell = self._floor.say("reply", *sentences)
        farewell.interruptible = False
        self._reason, self._farewell, self._destination, self.final = reason, farewell, None, True

    def transfer(self, name: str, address: str, *, announce: bool) -> None:
        if announce:
            self._floor.say_phrase("reply", self._context.role.phrases.transferring)
        self._destination = name, address

    def transfer_ended(self, outcome: TransferOutcome) -> None:
        self._context.report("transfer", self.transferring, outcome=outcome)
        self.transferring = None
        if outcome != "connected":
            self._floor.say_phrase("apology", self._context.role.phrases.transfer_failed)

    def call_off(self) -> bool:
        """Returns whether the call was about to end."""
        was_closing = self.under_way or self.about_to_transfer
        self._reason = self._farewell = self._destination = None
        return was_closing

    def when_quiet(self) -> str | None:
        """Take the next step. Returns the reason for ending the call, once it is time to."""
        if self.final:
            return self._reason
        if self._floor.deliveries or self._jobs.at(Stage.REWORDING):
            return None
        if self._destination is not None:
            (self.transferring, address), self._destination = self._destination, None
            self._context.do(Transfer(address))
            return None
        if self.under_way and any(job.stage is Stage.ASKING for job in self._awaited):
            self.call_off()  # The caller said goodbye before knowing that an answer was needed.
        working = self._jobs.at(Stage.WORKING, Stage.STOPPING)
        if self._reason is None or any(not job.outlives_call for job in working):
            return None
        farewell = self._farewell
        if farewell is not None and (self._floor.last is farewell or not farewell.heard):
            return self._reason
        self._farewell = self._floor.say_phrase("reply", self._context.role.phrases.goodbye)
        return None
