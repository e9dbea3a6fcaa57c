"""Why a placed call was not connected."""

from typing import Literal

from gateway.errors import GatewayError

Outcome = Literal["busy", "no_answer", "refused", "failed"]


class CallFailed(GatewayError):
    """`status` and `reason` are the carrier's own. With no status, `reason` is our account."""

    def __init__(self, outcome: Outcome, reason: str, status: int | None = None) -> None:
        said = f"the other side answered {status} {reason}" if status else reason
        super().__init__(f"The call was not connected: {said.rstrip('.')}.")
        self.outcome, self.reason, self.status = outcome, reason, status
