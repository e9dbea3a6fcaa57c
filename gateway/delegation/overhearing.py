"""What a caller says while being put through, of which only declared guardrails take notice."""

from gateway.delegation.causes import Causes
from gateway.delegation.events import TurnTaken
from gateway.delegation.guardrails import Verdict, to_be_heard
from gateway.delegation.phase import Phase
from gateway.delegation.state import CallState
from gateway.delegation.turns import Turns
from gateway.service.guardrails import Say, Transfer


class Overhearing:
    def __init__(self, state: CallState, turns: Turns) -> None:
        self._state = state
        self._turns = turns
        self._kept: TurnTaken | None = None
        """A turn that could not stop the transfer, to be answered if that fails."""

    def overheard(self, event: TurnTaken) -> None:
        """A hook, or a guardrail that would hang up, keeps nobody from reaching a person."""
        closing = self._state.closing
        verdict = Verdict.of(event.text, [each for each in event.rulings if each.match])
        match verdict.stop:
            case Transfer(destination, _, otherwise) if destination == closing.destination:
                closing.adopt_transfer(to_be_heard(self._state.context, verdict.speaker, otherwise))
            case Say() | Transfer():
                if closing.recall():
                    self._turns.taken(event)
                else:
                    self._kept = self._kept or event

    def resume(self) -> None:
        """Once the caller has heard that the transfer failed."""
        state, kept = self._state, self._kept
        if kept is None or state.closing.phase is not Phase.TALKING:
            return
        if not (state.floor.busy or self._turns.stretch):
            self._kept = None
            with state.context.following(Causes()):
                self._turns.taken(kept)
